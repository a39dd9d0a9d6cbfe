import { taskKey } from "@/api/board-state";
import type { Task } from "@/api/types";
import { hasOpenRun } from "@/parts/task-state";

/** The tasks that get a card. A batch's card stands for its tasks, and shows if any of them matches. */
export function cardsAmong(tasks: Task[], matches: (task: Task) => boolean): Task[] {
  const batches = new Map(tasks.filter(({ batch }) => batch).map((batch) => [taskKey(batch), batch]));
  if (batches.size === 0) return tasks.filter(matches);
  function cardOf(task: Task): Task {
    const batch = task.parent && !task.batch && batches.get(taskKey({ ...task, id: task.parent }));
    if (!batch) return task;
    // A batch's file can be edited by hand, and must not take work that is under way out of sight.
    if ((batch.finished || batch.archived) && hasOpenRun(task)) return task;
    // One that was archived by itself could not be found otherwise.
    return batch.archived || !task.archived ? batch : task;
  }
  // The tasks of an archived batch are in the archive with it.
  const shown = tasks.filter((task) =>
    matches(cardOf(task).archived && !task.archived ? { ...task, archived: true } : task),
  );
  return [...new Set(shown.map(cardOf))];
}
