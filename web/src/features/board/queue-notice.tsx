import { CircleAlert, CirclePause } from "lucide-react";
import { useMay } from "@/api/may";
import { usePauseCommand, useQueue, useRetryFailedCommand } from "@/parts/queue-calls";
import { Button } from "@/ui/button";
import { Sentence } from "@/ui/error-text";

/** Why the queue stands still, and the way on when several tasks have failed. */
export function QueueNotice() {
  const { reason, paused: isPaused } = useQueue() ?? {};
  const may = useMay();
  const resume = usePauseCommand();
  const retry = useRetryFailedCommand();
  return (
    <div className="queue-notices" role="status" aria-label="Queue">
      {reason && (
        <p className="panel row">
          <CirclePause className="muted" />
          <span className="grow">
            <Sentence text={reason} />
          </span>
          {isPaused && may("admin") && (
            <Button icon={resume.icon} onPress={resume.run}>
              {resume.title}
            </Button>
          )}
        </p>
      )}
      {retry.failed > 1 && (
        <p className="panel row">
          <CircleAlert className="bad" />
          <span className="grow">{retry.failed} tasks have failed.</span>
          <Button icon={retry.icon} onPress={retry.run}>
            {retry.title}
          </Button>
        </p>
      )}
    </div>
  );
}
