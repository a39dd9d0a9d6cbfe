// What is fetched rather than pushed. A query under `taskQuery` or `sessionQuery` is fetched again
// whenever that task or session is pushed.

import { QueryClient, useQuery } from "@tanstack/react-query";
import { taskKey } from "./board-state";
import { api, ofTask, ok } from "./client";
import type { Live, TaskName } from "./types";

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

export async function refetchPushed(live: Live) {
  if (live.whole) return queryClient.invalidateQueries();
  const keys = [
    ...live.tasks.map((task) => taskQuery(task)),
    ...live.sessions.map(({ id }) => sessionQuery(id)),
  ];
  if (keys.length === 0) return;
  const pushed = new Set(keys.flat());
  const filter = { predicate: ({ queryKey }: { queryKey: readonly unknown[] }) => pushed.has(queryKey[0]) };
  // A first fetch that is under way may have read the old state, and invalidating alone would keep it.
  await queryClient.cancelQueries(filter);
  await queryClient.invalidateQueries(filter);
}

/** The task with its description, comments and history. */
export function useTaskDetail(task: TaskName) {
  return useQuery({
    queryKey: taskQuery(task, "detail"),
    queryFn: () => ok(api.GET("/api/projects/{project}/tasks/{id}", { params: ofTask(task) })),
  });
}

/** Finding them runs each CLI, which takes seconds. */
export function useAgents() {
  return useQuery({
    queryKey: ["agents"],
    queryFn: () => ok(api.GET("/api/agents")),
    staleTime: 10 * 60_000,
  });
}

export function useBranches(project: string) {
  return useQuery({
    queryKey: ["branches", project],
    queryFn: () => ok(api.GET("/api/projects/{project}/branches", { params: { path: { project } } })),
  });
}
