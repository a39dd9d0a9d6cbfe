// What a card has to do with other tasks.

import { GitCompareArrows, Layers2 } from "lucide-react";
import { useCarriers, useSubtasks } from "@/api/live";
import type { Task } from "@/api/types";
import { rivalName } from "@/parts/race";
import { lookOf } from "@/parts/task-state";
import { Line } from "./card-line";

const mostNamed = 3;

function few(all: string[]): string {
  const names = [...new Set(all)];
  const more = names.length > mostNamed ? ` and ${names.length - mostNamed} more` : "";
  return names.slice(0, mostNamed).join(", ") + more;
}

export function CardTies({ task }: { task: Task }) {
  const carrier = useCarriers(task).at(-1);
  const subtasks = useSubtasks(task);
  // A batch's card stands for its tasks. Of a race only one lands, so its own do not count.
  const own = new Set(task.race ? subtasks.map(({ id }) => id) : []);
  const conflicts = (task.batch ? subtasks : [task])
    .flatMap(({ conflicts, run }) =>
      conflicts.map(({ task, files }) => ({ name: task?.id ?? run?.target ?? "", files })),
    )
    .filter(({ name }) => !own.has(name));
  return (
    <>
      {carrier && (
        <Line icon={Layers2} tone="muted">
          Built on {carrier.id}
        </Line>
      )}
      {conflicts.length > 0 && (
        <Line icon={GitCompareArrows} tone={task.conflicts.some((it) => !it.task) ? "bad" : "muted"}>
          Will conflict with {few(conflicts.map(({ name }) => name))} in{" "}
          <span className="sentence">{few(conflicts.flatMap(({ files }) => files))}</span>
        </Line>
      )}
    </>
  );
}

export function Rivals({ race }: { race: Task }) {
  return (
    <ul className="card-chips plain-list row wrap" aria-label="Rivals">
      {useSubtasks(race).map((rival) => {
        const { icon: Icon, tone } = lookOf(rival);
        return (
          <li
            key={rival.id}
            className="rival-chip chip row"
            data-phase={rival.run?.phase}
            title={rival.reason}
          >
            <Icon className={tone} role="img" aria-label={rival.reason} />
            <span className="truncate">{rivalName(rival)}</span>
          </li>
        );
      })}
    </ul>
  );
}
