import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ListChecks } from "lucide-react";
import { api, ofTask, ok } from "@/api/client";
import { useProject } from "@/api/live";
import { taskQuery } from "@/api/queries";
import type { Run, Task } from "@/api/types";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { Output } from "@/ui/output";
import { checkFinding } from "./evidence";

export function Checks({ task, run }: { task: Task; run: Run }) {
  const project = useProject(task.project);
  const isLatest = run.id === task.run?.id;
  const { data, error } = useQuery({
    queryKey: taskQuery(task, "output"),
    queryFn: () => ok(api.GET("/api/projects/{project}/tasks/{id}/output", { params: ofTask(task) })),
    enabled: isLatest,
    // A command's output is not pushed.
    refetchInterval: run.phase === "checking" || run.phase === "preparing" ? 1000 : false,
  });
  const text = (isLatest && data?.text) || run.check?.output;

  if (!run.check && !text) {
    if (project?.check) {
      return (
        <Empty
          icon={ListChecks}
          title="Not checked yet"
          text={
            <>
              <code>{project.check}</code> runs when the agent has finished.
            </>
          }
        />
      );
    }
    return (
      <Empty
        icon={ListChecks}
        title="This project has no check"
        text="With one, work is tested before you see it, and failures go back to the agent."
      >
        <Link className="button" to="/settings" search={{ project: task.project }}>
          Set a check
        </Link>
      </Empty>
    );
  }
  const finding = run.check && checkFinding(run.check);
  return (
    <div className="checks task-section">
      {finding ? (
        <p className={`task-reason ${finding.tone}`}>
          <finding.icon />
          <span className="sentence">{finding.text}</span>
        </p>
      ) : (
        <h2>Set-up</h2>
      )}
      <ErrorText error={error} />
      {text ? <Output label="Output" text={text} /> : <p className="muted">It has printed nothing.</p>}
      {run.generated.length > 0 && (
        <p className="sentence small muted">
          Made by set-up or the check, and not committed: {run.generated.join(", ")}
        </p>
      )}
    </div>
  );
}
