// What a card has to do with other tasks.

import { GitCompareArrows, Layers2 } from "lucide-react";
import { useCarriers, useSubtasks } from "@/api/live";
import type { Task } from "@/api/types";
import { entrantName } from "@/parts/race";
import { lookOf } from "@/parts/task-state";
import { Line } from "./card-line";

const mostNamed = 3;

export function CardTies({ task }: { task: Task }) {
  const carrier = useCarriers(task).at(-1);
  const subtasks = useSubtasks(task);
  // A batch's card stands for its tasks. Of a race only one lands, so its own do not count.
  const own = new Set(task.race ? subtasks.map(({ id }) => id) : []);
  const names = (task.batch ? subtasks : [task]).flatMap(({ conflicts, run }) =>
    conflicts.flatMap((conflict) => conflict.task?.id ?? run?.target ?? []),
  );
  const others = [...new Set(names)].filter((name) => !own.has(name));
  return (
    <>
      {carrier && (
        <Line icon={Layers2} tone="muted">
          Built on {carrier.id}
        </Line>
      )}
      {others.length > 0 && (
        <Line icon={GitCompareArrows} tone={task.conflicts.some((it) => !it.task) ? "bad" : "muted"}>
          Will conflict with {others.slice(0, mostNamed).join(", ")}
          {others.length > mostNamed && ` and ${others.length - mostNamed} more`}
        </Line>
      )}
    </>
  );
}

export function Entrants({ race }: { race: Task }) {
  return (
    <ul className="card-chips plain-list row wrap" aria-label="Entrants">
      {useSubtasks(race).map((entrant) => {
        const { icon: Icon, tone } = lookOf(entrant);
        return (
          <li key={entrant.id} className="entrant-chip chip row" data-phase={entrant.run?.phase}>
            <Icon className={tone} role="img" aria-label={entrant.reason} />
            <span className="truncate">{entrantName(entrant)}</span>
          </li>
        );
      })}
    </ul>
  );
}
