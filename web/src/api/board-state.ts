import type {
  Account,
  Approval,
  BudgetStatus,
  Channel,
  Flow,
  Group,
  Host,
  Live,
  Problem,
  Project,
  Schemas,
  Scope,
  Session,
  Task,
  TaskName,
} from "./types";

/** All that the daemon pushes, but for previews. What has not changed keeps its identity. */
export interface BoardState {
  projects: Project[];
  /** Those that have settings or sessions, each before those inside it. */
  groups: Group[];
  /** By `taskKey`. */
  tasks: ReadonlyMap<string, Task>;
  sessions: ReadonlyMap<string, Session>;
  approvals: Approval[];
  queue?: Schemas["QueueStatus"];
  accounts: Account[];
  budgets: BudgetStatus[];
  flows: Flow[];
  channels: Channel[];
  hosts: Host[];
  warnings: Problem[];
  /** Of this screen's token. */
  scopes: Scope[];
  /** Only with `admin`. */
  phone?: Schemas["PhoneAccess"];
  updates?: Schemas["UpdateStatus"];
  sideBars?: Schemas["SideBars"];
  computerName?: string | null;
  /** The daemon's. */
  timeZone?: string;
}

export const nothing: BoardState = {
  projects: [],
  groups: [],
  tasks: new Map(),
  sessions: new Map(),
  approvals: [],
  accounts: [],
  budgets: [],
  flows: [],
  channels: [],
  hosts: [],
  warnings: [],
  scopes: [],
};

export function taskKey({ project, id }: TaskName): string {
  return `${project}/${id}`;
}

export function applied(state: BoardState, live: Live): BoardState {
  const before = live.whole ? nothing : state;
  return {
    projects: kept(state.projects, live.projects),
    groups: kept(state.groups, live.groups),
    tasks: updated(before.tasks, live.tasks, live.goneTasks.map(taskKey), taskKey),
    sessions: updated(before.sessions, live.sessions, live.goneSessions, ({ id }) => id),
    approvals: live.approvals ?? before.approvals,
    queue: live.queue ?? before.queue,
    accounts: kept(state.accounts, live.accounts),
    budgets: kept(state.budgets, live.budgets),
    flows: kept(state.flows, live.flows),
    channels: kept(state.channels, live.channels),
    hosts: kept(state.hosts, live.hosts),
    warnings: live.warnings ?? before.warnings,
    scopes: kept(state.scopes, live.scopes),
    phone: live.phone ?? before.phone,
    updates: live.updates ?? before.updates,
    sideBars: live.sideBars ?? before.sideBars,
    computerName: live.preferences ? live.preferences.computerName : before.computerName,
    timeZone: live.timeZone ?? before.timeZone,
  };
}

/** These short lists come whole with every change of a run, and are mostly as they were. */
function kept<T>(old: T[], pushed: T[] | null | undefined): T[] {
  return !pushed || JSON.stringify(pushed) === JSON.stringify(old) ? old : pushed;
}

function updated<T>(old: ReadonlyMap<string, T>, changed: T[], gone: string[], keyOf: (item: T) => string) {
  if (changed.length === 0 && gone.length === 0) return old;
  const items = new Map(old);
  for (const key of gone) items.delete(key);
  for (const item of changed) items.set(keyOf(item), item);
  return items;
}
