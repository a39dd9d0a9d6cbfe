import type { Task } from "@/api/types";
import { count } from "@/ui/format";
import { Meter } from "@/ui/meter";

export function SubtaskProgress({ subtasks }: { subtasks: Task[] }) {
  if (subtasks.length === 0) return null;
  const done = subtasks.filter(({ finished }) => finished).length;
  return (
    <p className="row small muted">
      <Meter share={done / subtasks.length} tone="good" />
      <span className="fixed">
        {done} of {count(subtasks.length, "subtask")}
      </span>
    </p>
  );
}
