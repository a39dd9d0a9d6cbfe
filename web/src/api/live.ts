// The pushed state. Select as little as you need: a component renders again when its selection changes.

import { useMemo, useRef } from "react";
import { create } from "zustand";
import { type BoardState, nothing, taskKey } from "./board-state";
import type { Project, Run, Session, Span, Task, TaskName } from "./types";

export const useLive = create<BoardState>(() => nothing);

/** Kept apart, because they change several times a second. By session. */
export const usePreviews = create<Record<string, Span[][]>>(() => ({}));

/** zustand's own `shallow` copies both lists into maps, which is slow for thousands of tasks. */
export function isSameList<T>(a: T[], b: T[]): boolean {
  return a === b || (a.length === b.length && a.every((item, index) => item === b[index]));
}

/** A list that keeps its identity for as long as its items do. */
export function useList<T>(select: (state: BoardState) => T[]): T[] {
  const last = useRef<T[]>([]);
  return useLive((state) => {
    const list = select(state);
    if (!isSameList(list, last.current)) last.current = list;
    return last.current;
  });
}

export function useProjects() {
  return useLive((state) => state.projects);
}

export function useProject(slug: string | null | undefined) {
  return useLive((state) => state.projects.find((project) => project.slug === slug));
}

export function useGroups() {
  return useLive((state) => state.groups);
}

export function useHosts() {
  return useLive((state) => state.hosts);
}

export function useAccounts() {
  return useLive((state) => state.accounts);
}

/** The daemon's sentences give times in its zone, so those beside them do too. */
export function useTimeZone() {
  return useLive((state) => state.timeZone);
}

export function useTask(name: TaskName) {
  return useLive((state) => state.tasks.get(taskKey(name)));
}

/** Works something out once for each state of the tasks, however many ask and whatever else is pushed. */
export function fromTasks<T>(derive: (tasks: Task[]) => T): (tasks: BoardState["tasks"]) => T {
  let last: { tasks: BoardState["tasks"]; value: T } | undefined;
  return (tasks) => {
    if (last?.tasks !== tasks) last = { tasks, value: derive([...tasks.values()]) };
    return last.value;
  };
}

/** Those of one project, or all. */
export function useTasks(project: string | undefined) {
  const select = useMemo(
    () => fromTasks((tasks) => (project ? tasks.filter((task) => task.project === project) : tasks)),
    [project],
  );
  return useList((state) => select(state.tasks));
}

const activeTasks = fromTasks((tasks) =>
  tasks.filter(
    ({ attention, run }) => attention || (run && run.phase !== "landed" && run.phase !== "discarded"),
  ),
);

/** Picks among the few tasks that need a person or have an open run. */
export function useActiveTasks(wanted: (task: Task) => unknown) {
  return useList((state) => activeTasks(state.tasks).filter(wanted));
}

const byParent = fromTasks((tasks) =>
  Map.groupBy(
    tasks.filter(({ parent }) => parent).sort((a, b) => a.order - b.order),
    ({ project, parent }) => taskKey({ project, id: parent ?? "" }),
  ),
);

/** A task's own `subtaskProgress` is only as fresh as its last push, which a subtask does not cause. */
export function useSubtasks(task: TaskName) {
  return useList((state) => byParent(state.tasks).get(taskKey(task)) ?? []);
}

/** The topmost first. Files that were edited by hand may hold a loop. */
export function useAncestors(task: Task) {
  return useList(({ tasks }) => {
    const parentOf = ({ project, parent }: Task) =>
      parent ? tasks.get(taskKey({ project, id: parent })) : undefined;
    const line: Task[] = [];
    for (
      let next = parentOf(task);
      next && next.id !== task.id && !line.includes(next);
      next = parentOf(next)
    )
      line.unshift(next);
    return line;
  });
}

/** The tasks that it is built on and that have yet to land, the first of the chain first. */
export function useCarriers(task: Task) {
  return useList(({ tasks }) => {
    const carrierOf = ({ project, run }: Task) =>
      run?.stackedOn && run.phase !== "landed" && run.phase !== "discarded"
        ? tasks.get(taskKey({ project, id: run.stackedOn }))
        : undefined;
    const chain: Task[] = [];
    for (let next = carrierOf(task); next && !next.finished && !chain.includes(next); next = carrierOf(next))
      chain.unshift(next);
    return chain;
  });
}

export function useSession(id: string | null | undefined) {
  return useLive((state) => (id ? state.sessions.get(id) : undefined));
}

/** In their manual order, machine by machine. Those that are archived come only when asked for, in place of the others. */
export function useSessions(wanted: (session: Session) => unknown = () => true, archived = false) {
  return useList((state) =>
    [...state.sessions.values()]
      .filter((it) => it.archived === archived && wanted(it))
      .sort((a, b) => (a.host ?? "").localeCompare(b.host ?? "") || a.order - b.order),
  );
}

/** The oldest request of a session that waits for an answer. */
export function useApproval(session: string | null | undefined) {
  return useLive((state) => state.approvals.find((approval) => approval.session === session));
}

/** What a run waits for. Several runs may wait for one answer, such as trust in their repository. */
export function useRunApproval(run: Run | null | undefined) {
  return useLive((state) => state.approvals.find(({ id }) => id === run?.approval));
}

/** While it is `held`, it stays as it was. */
export function usePreview(session: string | null | undefined, held = false): Span[][] | undefined {
  const last = useRef<Span[][]>(undefined);
  return usePreviews((previews) => {
    if (!held || !last.current) last.current = session ? previews[session] : undefined;
    return last.current;
  });
}

function putTask(task: Task) {
  useLive.setState((state) => ({ tasks: new Map(state.tasks).set(taskKey(task), task) }));
}

export function putSession(session: Session) {
  useLive.setState(({ sessions }) => ({ sessions: new Map(sessions).set(session.id, session) }));
}

/** Each refused guess, and what it replaced, which may be a refused guess too. */
const refused = new WeakMap<Task, Task>();

function unrefused(task: Task): Task {
  const before = refused.get(task);
  return before ? unrefused(before) : task;
}

/** Shows a change before the daemon has pushed it, and takes it back if `request` fails. */
export async function optimistically<T>(task: Task, change: Partial<Task>, request: Promise<T>): Promise<T> {
  const current = () => useLive.getState().tasks.get(taskKey(task));
  const before = current() ?? task;
  const guess = { ...before, ...change };
  putTask(guess);
  try {
    return await request;
  } catch (error) {
    refused.set(guess, before);
    if (current() === guess) putTask(unrefused(guess));
    throw error;
  }
}

// An answer can be older than a push that overtook it, so these only fill a gap.

export function expectTask(task: Task) {
  if (!useLive.getState().tasks.has(taskKey(task))) putTask(task);
}

export function expectSession(session: Session): Session {
  if (!useLive.getState().sessions.has(session.id)) putSession(session);
  return session;
}

export function expectProject(project: Project) {
  const { projects } = useLive.getState();
  if (projects.every(({ slug }) => slug !== project.slug))
    useLive.setState({ projects: [...projects, project] });
}
