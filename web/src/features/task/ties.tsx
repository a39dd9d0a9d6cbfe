import { Link } from "@tanstack/react-router";
import { GitCompareArrows, Layers2, Trophy } from "lucide-react";
import { useCarriers, useTask } from "@/api/live";
import type { Task, TaskName } from "@/api/types";
import { useRaceOf } from "@/parts/race";
import { taskPage, useScope } from "@/parts/scope";
import { useConflicts } from "./conflicts";

const mostFiles = 5;

/** What the work has to do with other tasks: its race, what it is built on, and the forecast. */
export function Ties({ task }: { task: Task }) {
  const scope = useScope();
  const race = useRaceOf(task);
  const carrier = useCarriers(task).at(-1);
  // The evidence has the target's, once the work is finished.
  const isTargetKnown = !!useConflicts(task);
  const conflicts = task.conflicts.filter((conflict) => conflict.task || !isTargetKnown);
  if (!race && !carrier && conflicts.length === 0) return null;
  return (
    <ul className="ties plain-list small muted" aria-label="Other work">
      {race && (
        <li className="task-reason">
          <Trophy />
          <span>
            A rival in a race.{" "}
            <Link className="link" {...taskPage(race, scope)}>
              Compare it with the others
            </Link>
          </span>
        </li>
      )}
      {carrier && (
        <li className="task-reason">
          <Layers2 />
          <span>
            Built on <TaskLink name={carrier} />, which lands first.
          </span>
        </li>
      )}
      {conflicts.map(({ task: other, files }) => (
        <li key={`${other?.project}/${other?.id}`} className={other ? "task-reason" : "task-reason bad"}>
          <GitCompareArrows />
          <div className="sentence">
            Will conflict with {other ? <TaskLink name={other} /> : task.run?.target} in{" "}
            <span className="mono">{files.slice(0, mostFiles).join(", ")}</span>
            {files.length > mostFiles && (
              <details className="fold">
                <summary>{files.length - mostFiles} more</summary>
                <p className="mono">{files.slice(mostFiles).join(", ")}</p>
              </details>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

function TaskLink({ name }: { name: TaskName }) {
  const title = useTask(name)?.title;
  const scope = useScope();
  return (
    <Link className="task-link link truncate" title={title} {...taskPage(name, scope)}>
      {name.id} {title}
    </Link>
  );
}
