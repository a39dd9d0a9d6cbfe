import { useEffect, useState } from "react";
import { useHand } from "./hand";
import type { Lane } from "./use-lanes";

const columnOf = (status: string) => document.querySelector(`.column[data-status="${CSS.escape(status)}"]`);

function show(status: string) {
  columnOf(status)?.scrollIntoView({ inline: "start", block: "nearest" });
}

/** A phone shows one column at a time. A tab goes to its column, and takes a card that is dropped on it. */
export function ColumnTabs({ lanes }: { lanes: Lane[] }) {
  const [firstFilled] = useState(lanes.find(({ tasks }) => tasks.length > 0)?.status ?? "");
  useEffect(() => {
    // Coming back from a task, its card has the focus and is already on show.
    if (!document.activeElement?.matches(".card-link")) show(firstFilled);
  }, [firstFilled]);

  return (
    <nav className="column-tabs" aria-label="Columns">
      {lanes.map((lane) => (
        <ColumnTab key={lane.status} lane={lane} />
      ))}
    </nav>
  );
}

function ColumnTab({ lane: { status, name, tasks } }: { lane: Lane }) {
  const isAimedAt = useHand((hand) => hand.place?.status === status);
  const [isShown, setShown] = useState(false);
  useEffect(() => {
    const column = columnOf(status);
    const watcher = new IntersectionObserver(
      (entries) => setShown((entries.at(-1)?.intersectionRatio ?? 0) >= 0.6),
      {
        threshold: 0.6,
      },
    );
    if (column) watcher.observe(column);
    return () => watcher.disconnect();
  }, [status]);

  return (
    <button
      type="button"
      aria-current={isShown || undefined}
      data-status={status}
      data-aimed={isAimedAt || undefined}
      onClick={() => show(status)}
    >
      <span className="truncate">{name}</span> <span className="muted">{tasks.length}</span>
    </button>
  );
}
