import type { Task } from "@/api/types";
import { count } from "@/ui/format";

export function SubtaskProgress({ subtasks }: { subtasks: Task[] }) {
  if (subtasks.length === 0) return null;
  const done = subtasks.filter(({ finished }) => finished).length;
  return (
    <p className="row small muted">
      <span className="meter">
        <span style={{ width: `${(100 * done) / subtasks.length}%` }} />
      </span>
      <span className="fixed">
        {done} of {count(subtasks.length, "subtask")}
      </span>
    </p>
  );
}
