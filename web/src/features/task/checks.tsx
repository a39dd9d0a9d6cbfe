import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ListChecks } from "lucide-react";
import { api, ofTask, ok } from "@/api/client";
import { useProject } from "@/api/live";
import { useMay } from "@/api/may";
import { taskQuery } from "@/api/queries";
import type { Run, Task } from "@/api/types";
import type { Finding } from "@/parts/task-state";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { Output } from "@/ui/output";
import { checkFinding, FindingText, mergeCheckFinding } from "./evidence";

export function Checks({ task, run }: { task: Task; run: Run }) {
  const project = useProject(task.project);
  const isLatest = run.id === task.run?.id;
  const { data, error } = useQuery({
    queryKey: taskQuery(task, "output"),
    queryFn: () => ok(api.GET("/api/projects/{project}/tasks/{id}/output", { params: ofTask(task) })),
    enabled: isLatest,
    // A command's output is not pushed.
    refetchInterval: ["preparing", "checking", "landing"].includes(run.phase) ? 1000 : false,
  });
  const latest = isLatest && data?.text;
  const may = useMay();
  const merging = mergeCheckFinding(run);
  // The daemon gives the whole output of the last command only.
  const isOfMerge = !!merging && run.check?.result !== "running" && run.phase !== "preparing";
  const text = (!isOfMerge && latest) || run.check?.output;

  if (!run.check && !text && !merging) {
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
        {may("admin") && (
          <Link className="button" to="/settings" search={{ project: task.project }}>
            Set a check
          </Link>
        )}
      </Empty>
    );
  }
  return (
    <div className="checks task-section">
      <ErrorText error={error} />
      {merging && (
        <Result
          finding={merging}
          label="Output of the merge check"
          text={(run.phase === "landing" && latest) || run.mergeCheck?.output}
        />
      )}
      {(run.check || text) && (
        <Result finding={run.check && checkFinding(run.check)} label="Output" text={text} />
      )}
      {run.generated.length > 0 && (
        <p className="sentence small muted">
          Made by set-up or the check, and not committed: {run.generated.join(", ")}
        </p>
      )}
    </div>
  );
}

/** Without a finding it is the set-up command's. */
function Result({ finding, label, text }: { finding?: Finding | null; label: string; text?: string }) {
  return (
    <>
      {finding ? (
        <p className={`task-reason ${finding.tone}`}>
          <finding.icon />
          <FindingText finding={finding} />
        </p>
      ) : (
        <h2>Set-up</h2>
      )}
      {text ? <Output label={label} text={text} /> : <p className="muted">It has printed nothing.</p>}
    </>
  );
}
