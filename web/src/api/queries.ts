// What is fetched rather than pushed. A query under `taskQuery` or `sessionQuery` is fetched again
// whenever that task or session is pushed.

import { type Query, QueryClient, queryOptions, useQuery } from "@tanstack/react-query";
import { taskKey } from "./board-state";
import { api, ofTask, ok } from "./client";
import type { AgentStatus, Live, Task, TaskName } from "./types";

// The daemon is on this machine, so it is there even when the browser says "offline".
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

export function taskQuery(task: TaskName, ...rest: unknown[]) {
  return [`task ${taskKey(task)}`, ...rest];
}

export function sessionQuery(id: string, ...rest: unknown[]) {
  return [`session ${id}`, ...rest];
}

export function repositoryQuery(project: string, ...rest: unknown[]) {
  return [`repository ${project}`, ...rest];
}

export function refetchRepository(project: string) {
  return refetchWhere(({ queryKey }) => queryKey[0] === repositoryQuery(project)[0]);
}

/** The start of the key of every query of the activity log. */
export const activityQuery = "activity";

export const rulesQuery = "rules";
export const notesQuery = "notes";
export const templatesQuery = "templates";
export const canvasQuery = "canvas";
export const settingsQuery = "settings";
export const flowsQuery = "flows";
export const conductorsQuery = "conductors";
export const binQuery = "bin";
export const tokensQuery = "tokens";
export const usageQuery = "usage";

/** The `meta` of a query that any task may change. */
export const followsTasks = { followsTasks: true };

export async function refetchPushed(live: Live) {
  if (live.whole) return queryClient.invalidateQueries();
  const pushed = new Set([
    ...live.tasks.flatMap((task) => taskQuery(task)),
    ...live.sessions.flatMap(({ id }) => sessionQuery(id)),
    // Every change of a rule is logged.
    ...(live.activity ? [activityQuery, rulesQuery] : []),
    // A project takes its notes to the bin and back.
    ...(live.notes.length > 0 || live.bin ? [notesQuery] : []),
    ...(live.templates ? [templatesQuery] : []),
    ...(live.canvas ? [canvasQuery] : []),
    ...(live.flows ? [flowsQuery] : []),
    ...(live.sessions.some(({ conductor }) => conductor) ? [conductorsQuery] : []),
    ...(live.bin ? [binQuery] : []),
    // It comes whenever a token is revoked.
    ...(live.phone ? [tokensQuery] : []),
    ...(live.usage || live.tasks.some(hasOutcome) ? [usageQuery] : []),
  ]);
  // A landing moves the target, and so changes what the project's other work conflicts with.
  const moved = new Set<unknown>(live.tasks.filter(({ run }) => run?.landed).map(({ project }) => project));
  const hasTasks = live.tasks.length > 0 || live.goneTasks.length > 0;
  await refetchWhere(
    ({ queryKey, meta }) =>
      pushed.has(queryKey[0]) || moved.has(meta?.changesIn) || (hasTasks && !!meta?.followsTasks),
  );
}

function hasOutcome({ finished, attention, run }: Task): boolean {
  return finished || attention === "review" || attention === "failed" || run?.phase === "discarded";
}

// The user may have committed to the target in another window, which nothing pushes.
addEventListener("focus", () => void refetchWhere(({ meta }) => !!meta?.changesIn));

function refetchWhere(predicate: (query: Query) => boolean) {
  return Promise.all(queryClient.getQueryCache().findAll({ predicate }).map(refetch));
}

const waiting = new WeakSet<Query>();

/**
 * A fetch that is under way may have read the old state, so one more follows it. It is not cancelled:
 * a busy agent can push faster than a large diff loads.
 */
async function refetch(query: Query) {
  if (waiting.has(query)) return;
  waiting.add(query);
  if (query.state.fetchStatus === "fetching") await query.promise?.catch(() => {});
  waiting.delete(query);
  await queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true });
}

/** The task with its description, comments and history. */
export function useTaskDetail(task: TaskName) {
  return useQuery({
    queryKey: taskQuery(task, "detail"),
    queryFn: () => ok(api.GET("/api/projects/{project}/tasks/{id}", { params: ofTask(task) })),
  });
}

/** A task whose file is missing or damaged is known only from its run, and has no body. */
export function useHasFile(task: TaskName): boolean {
  const { data } = useTaskDetail(task);
  return !data || data.description != null;
}

export function changesQuery(task: TaskName, run: string | undefined, sinceReview = false) {
  const params = { ...ofTask(task), query: { run, sinceReview } };
  return queryOptions({
    queryKey: taskQuery(task, "changes", run, sinceReview),
    meta: { changesIn: task.project },
    queryFn: () => ok(api.GET("/api/projects/{project}/tasks/{id}/changes", { params })),
  });
}

/** Which agents there are and what they can do, without their versions and sign-ins. */
export function useAgents() {
  return useQuery({
    queryKey: ["agents", "quick"],
    queryFn: () => ok(api.GET("/api/agents", { params: { query: { quick: true } } })),
  });
}

/** Asking each CLI about itself takes seconds, so the quick list stands in until `isProbed`. */
export function useProbedAgents(refetchOnMount: true | "always" = true) {
  const quick = useAgents();
  const probed = useQuery({
    queryKey: ["agents", "probed"],
    queryFn: () => ok(api.GET("/api/agents")),
    staleTime: 10 * 60_000,
    refetchOnMount,
  });
  const found = new Set(quick.data?.filter(({ installed }) => installed).map(({ name }) => name));
  const agents = probed.data ?? quick.data;
  // One that is found and does not run belongs with those that are there, where its problem shows.
  const isPresent = ({ name, installed }: AgentStatus) => installed || found.has(name);
  return {
    present: agents?.filter(isPresent),
    missing: agents?.filter((agent) => !isPresent(agent)),
    isProbed: !!probed.data,
    isFetching: probed.isFetching,
    error: probed.error ?? quick.error,
    refetch: () => Promise.all([quick, probed].map((query) => query.refetch())),
  };
}

export function useRules() {
  return useQuery({ queryKey: [rulesQuery], queryFn: () => ok(api.GET("/api/rules")) });
}

/** No rule allows anything while a dangerous one does not parse. */
export function useRulesAreOff(): boolean {
  return !!useRules().data?.rules.some(({ list, problem }) => list.kind === "dangerous" && problem);
}

export function useBranches(project = "") {
  return useQuery({
    queryKey: repositoryQuery(project, "names"),
    enabled: !!project,
    queryFn: () => ok(api.GET("/api/projects/{project}/branches", { params: { path: { project } } })),
  });
}

/** The index of one project's memory, or of all. */
export function useNotes(project = "-") {
  return useQuery({
    queryKey: [notesQuery, "index", project],
    queryFn: () => ok(api.GET("/api/projects/{project}/notes", { params: { path: { project } } })),
    // Every wikilink asks, and a change is pushed.
    staleTime: Infinity,
  });
}

export function useTemplates() {
  return useQuery({ queryKey: [templatesQuery], queryFn: () => ok(api.GET("/api/templates")) });
}
