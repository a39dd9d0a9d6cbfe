// The id of a deleted task can be given to a new one, so what is kept about a task goes by its creation too.

import { taskKey } from "@/api/board-state";
import type { Task, TaskName } from "@/api/types";
import { storedKeys } from "@/ui/stored";

export type TaskIdentity = Pick<Task, "project" | "id" | "created">;

/** The end of every stored key that belongs to this task. */
export function identityKey(task: TaskIdentity): string {
  return `${taskKey(task)}@${task.created}`;
}

/** The latest task of this name that something is stored for. */
export function lastStored({ project, id }: TaskName): TaskIdentity | undefined {
  const start = `:${identityKey({ project, id, created: "" })}`;
  const times = storedKeys().flatMap((key) => key.split(start).slice(1));
  const created = times.sort().at(-1);
  return created ? { project, id, created } : undefined;
}
