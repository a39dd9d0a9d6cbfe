import type { Approval, Live, Problem, Project, Schemas, Session, Task, TaskName } from "./types";

/** All that the daemon pushes, but for previews. What has not changed keeps its identity. */
export interface BoardState {
  projects: Project[];
  /** By `taskKey`. */
  tasks: ReadonlyMap<string, Task>;
  sessions: ReadonlyMap<string, Session>;
  approvals: Approval[];
  queue?: Schemas["QueueStatus"];
  warnings: Problem[];
}

export const nothing: BoardState = {
  projects: [],
  tasks: new Map(),
  sessions: new Map(),
  approvals: [],
  warnings: [],
};

export function taskKey({ project, id }: TaskName): string {
  return `${project}/${id}`;
}

export function applied(state: BoardState, live: Live): BoardState {
  const before = live.whole ? nothing : state;
  return {
    projects: live.projects ?? before.projects,
    tasks: updated(before.tasks, live.tasks, live.goneTasks.map(taskKey), taskKey),
    sessions: updated(before.sessions, live.sessions, live.goneSessions, ({ id }) => id),
    approvals: live.approvals ?? before.approvals,
    queue: live.queue ?? before.queue,
    warnings: live.warnings ?? before.warnings,
  };
}

function updated<T>(old: ReadonlyMap<string, T>, changed: T[], gone: string[], keyOf: (item: T) => string) {
  if (changed.length === 0 && gone.length === 0) return old;
  const items = new Map(old);
  for (const key of gone) items.delete(key);
  for (const item of changed) items.set(keyOf(item), item);
  return items;
}
