import { useParams, useSearch } from "@tanstack/react-router";
import { useProjects } from "@/api/live";
import type { TaskName } from "@/api/types";
import { useStored } from "@/ui/stored";

/** The slug of the project whose tab is open, or nothing under All. */
export function useScope(): string | undefined {
  const params = useParams({ strict: false });
  const search = useSearch({ strict: false });
  return search.from === "all" ? undefined : (params.project ?? search.project);
}

/** The project that a new task goes to: the open tab's, or under All the one that was last picked. */
export function useTargetProject() {
  const scope = useScope();
  const projects = useProjects();
  const [picked, pick] = useStored("target-project", "");
  return [projects.find(({ slug }) => slug === (scope ?? picked)) ?? projects[0], pick] as const;
}

/** Where a task's page is, for a link or `navigate`. Opened from All, it stays under All. */
export function taskPage({ project, id }: TaskName, scope: string | undefined) {
  return {
    to: "/projects/$project/tasks/$id",
    params: { project, id },
    search: { from: scope ? undefined : "all" },
  } as const;
}

export function notePage({ project, id }: { project: string; id: string }, scope: string | undefined) {
  return { ...taskPage({ project, id }, scope), to: "/memory/$project/$id" } as const;
}
