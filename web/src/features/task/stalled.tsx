import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { RotateCw, Square, SquareTerminal } from "lucide-react";
import { useMay } from "@/api/may";
import type { Task } from "@/api/types";
import { taskPage, useScope } from "@/parts/scope";
import { restart } from "@/parts/session-commands";
import { post } from "@/parts/task-calls";
import { useCommands } from "@/ui/commands";
import { DecisionButton, useHasSettled } from "@/ui/decision";
import { shortcuts } from "@/ui/shortcuts";
import { toastError } from "@/ui/toast";

/** What to do about an agent that shows no progress. */
export function Stalled({ task, session }: { task: Task; session: string }) {
  const page = taskPage(task, useScope());
  const call = useMutation({ mutationFn: (act: () => Promise<unknown>) => act(), onError: toastError });
  const may = useMay();
  const isInert = !useHasSettled(session) || call.isPending;
  const startAgain = () => call.mutate(() => restart(session));
  useCommands([may("sessions:control") && { title: "Restart the agent", icon: RotateCw, run: startAgain }]);
  return (
    <div className="row wrap">
      {/* On the task's own page, which stays when the run moves on and leaves the inbox. */}
      <Link className="button" {...page} search={{ ...page.search, tab: "terminal" }}>
        <SquareTerminal />
        {may("sessions:control") ? "Open terminal" : "Show its output"}
      </Link>
      {may("sessions:control") && (
        <DecisionButton
          icon={RotateCw}
          tip="Start its agent again, and tell it to carry on"
          isPending={isInert}
          onPress={startAgain}
        >
          Restart
        </DecisionButton>
      )}
      {may("tasks:control") && (
        <DecisionButton
          icon={Square}
          keys={shortcuts.Task.stop.keys}
          isPending={isInert}
          onPress={() => call.mutate(() => post(task, "stop"))}
        >
          Stop
        </DecisionButton>
      )}
    </div>
  );
}
