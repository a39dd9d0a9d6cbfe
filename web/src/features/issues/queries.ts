import { useMutation, useQuery } from "@tanstack/react-query";
import { api, ofProject, ok } from "@/api/client";
import { expectTask } from "@/api/live";
import type { Schemas } from "@/api/types";
import { count } from "@/ui/format";
import { toast } from "@/ui/toast";

const route = "/api/projects/{project}/issues";

/** All of them, to be filtered here: each call counts toward GitHub's rate limit. */
export function useIssues(project: string, enabled: boolean) {
  return useQuery({
    queryKey: ["issues", project],
    queryFn: () => ok(api.GET(route, { params: ofProject(project) })),
    enabled,
    staleTime: 60_000,
  });
}

export function useQueueIssues(project: string) {
  return useMutation({
    mutationFn: (body: Schemas["IssuesToQueue"]) => ok(api.POST(route, { params: ofProject(project), body })),
    onSuccess(tasks, { backlog }) {
      for (const task of tasks) expectTask(task);
      const what = tasks.length === 1 ? tasks[0]?.id : count(tasks.length, "task");
      toast(backlog ? `Added ${what} to the backlog.` : `Queued ${what}.`);
    },
  });
}
