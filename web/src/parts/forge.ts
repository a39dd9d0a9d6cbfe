// Whether a project is on GitHub, and what that makes of a merge.

import { queryOptions, useQueries, useQuery } from "@tanstack/react-query";
import { api, ofProject, ok } from "@/api/client";
import { useProject, useProjects } from "@/api/live";
import type { Project, PullRequest, Run, Task } from "@/api/types";

function forgeQuery(project: Project | undefined) {
  const params = ofProject(project?.slug ?? "");
  return queryOptions({
    queryKey: ["forge", project?.slug, project?.path, project?.base],
    queryFn: () => ok(api.GET("/api/projects/{project}/forge", { params })),
    enabled: !!project?.path,
    staleTime: 60_000,
  });
}

/** Its data is null if the project is not on GitHub. */
export function useForge(project: string) {
  return useQuery(forgeQuery(useProject(project)));
}

/** Of the open tab's project, or under All of any. */
export function useHasForge(scope: string | undefined): boolean {
  const projects = useProjects().filter(({ slug }) => !scope || slug === scope);
  return useQueries({ queries: projects.map(forgeQuery) }).some(({ data }) => data);
}

export function openPull(run: Run | null | undefined): PullRequest | undefined {
  const pull = run?.pullRequest;
  return pull?.state === "open" || pull?.state === "draft" ? pull : undefined;
}

/** Its pull request has all its work. */
export function isPushed({ run, actions }: Task): boolean {
  return !!openPull(run) && run?.phase === "ready" && !actions.includes("merge");
}

/** Asking for its merge opens a pull request, or pushes to the one that it has. */
export function landsByPull({ run }: Task, project: Project | undefined): boolean {
  return !run?.inCheckout && (!!project?.pullRequests || !!openPull(run));
}
