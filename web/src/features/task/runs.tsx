import { useQuery } from "@tanstack/react-query";
import { api, ofTask, ok } from "@/api/client";
import { taskQuery } from "@/api/queries";
import type { Run, Task } from "@/api/types";
import { agentAndAccount } from "@/parts/accounts";
import { LineCounts, WorkedTime } from "@/parts/task-state";
import { Button } from "@/ui/button";
import { capitalised, Sentence } from "@/ui/error-text";
import { Ago } from "@/ui/time";
import type { View } from "./task-page";

/** Newest first. */
export function useRuns(task: Task): Run[] {
  const { data } = useQuery({
    queryKey: taskQuery(task, "runs"),
    queryFn: () => ok(api.GET("/api/projects/{project}/tasks/{id}/runs", { params: ofTask(task) })),
    enabled: !!task.run,
  });
  return data ?? [];
}

/** The run on show, unless that is the latest. */
export function useEarlierRun(task: Task, view: View): Run | undefined {
  return useRuns(task).find(({ id }) => id === view.run && id !== task.run?.id);
}

export function Runs({ runs, onView }: { runs: Run[]; onView: (view: View) => void }) {
  return (
    <ul className="task-section plain-list">
      {runs.map((run) => (
        <li key={run.id} className="panel row">
          <div className="grow">
            <p className="row wrap">
              <strong>Run {run.number}</strong>
              <span className={run.phase === "failed" ? "chip bad" : "chip"}>{capitalised(run.phase)}</span>
              <span className="small muted">
                {agentAndAccount(run)} · <Ago at={run.created} /> · <WorkedTime run={run} /> of work
              </span>
              {!!run.changedFiles && <LineCounts run={run} />}
            </p>
            <p className="muted">
              <Sentence text={run.summary ?? run.reason} />
            </p>
          </div>
          <Button
            aria-label={`Show run ${run.number}`}
            onPress={() =>
              onView({ run: run.id, tab: run.changedFiles ? "changes" : run.session ? "terminal" : "checks" })
            }
          >
            Show
          </Button>
        </li>
      ))}
    </ul>
  );
}
