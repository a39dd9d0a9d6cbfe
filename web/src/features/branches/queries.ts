import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { api, ofProject, ok } from "@/api/client";
import { useSessions, useTasks } from "@/api/live";
import { refetchRepository, repositoryQuery } from "@/api/queries";
import type { Project } from "@/api/types";
import { useForge } from "@/parts/forge";

export function useRepository(project: string) {
  return useQuery({
    queryKey: repositoryQuery(project, "branches"),
    meta: { changesIn: project },
    queryFn: () => ok(api.GET("/api/projects/{project}/repository", { params: ofProject(project) })),
  });
}

/** The same with pull requests that are no task's. It takes the network, so it does not follow each push. */
export function useForgeBranches(project: string) {
  const params = { ...ofProject(project), query: { forge: true } };
  return useQuery({
    queryKey: ["forge-branches", project],
    queryFn: () => ok(api.GET("/api/projects/{project}/repository", { params })),
    enabled: !!useForge(project).data,
    staleTime: 60_000,
  });
}

/** Measuring reads every file, so it is done again only for another set of worktrees. */
export function useDiskUse(project: string, worktrees: string[]) {
  return useQuery({
    queryKey: ["disk-use", project, worktrees.toSorted()],
    queryFn: () => ok(api.GET("/api/projects/{project}/disk-use", { params: ofProject(project) })),
    placeholderData: keepPreviousData,
  });
}

export function useCommits(project: string, limit: number) {
  const params = { ...ofProject(project), query: { limit } };
  return useQuery({
    queryKey: repositoryQuery(project, "commits", limit),
    meta: { changesIn: project },
    queryFn: () => ok(api.GET("/api/projects/{project}/commits", { params })),
    placeholderData: keepPreviousData,
  });
}

export function useFilesOf(project: string, id: string) {
  return useQuery({
    queryKey: ["commit", project, id],
    queryFn: () => ok(api.GET("/api/projects/{project}/commits/{id}", { params: { path: { project, id } } })),
    staleTime: Infinity,
  });
}

/** Branches are not pushed. Reading them runs git for each, so only a push that can have changed one counts. */
export function useFollowRepository({ slug, trying, base }: Project) {
  const runs = useTasks(slug).map(({ run }) => run && [run.phase, run.commit, run.worktree, run.pullRequest]);
  const sessions = useSessions(({ project, state, host }) => project === slug && !host && state !== "exited");
  const stamp = JSON.stringify([trying, base, runs, sessions.map(({ id, atRest }) => [id, atRest])]);
  const seen = useRef(stamp);
  useEffect(() => {
    if (seen.current !== stamp) void refetchRepository(slug);
    seen.current = stamp;
  }, [stamp, slug]);
}
