import type { Project } from "@/api/types";

export interface Column {
  status: string;
  name: string;
  color?: string;
}

/** The vault's format has its own names for these, which count as ours unless someone changed them. */
const renamed: Record<string, string> = {
  "todo Todo": "Queued",
  "in_progress In Progress": "In progress",
  "in_review In Review": "In review",
};

/** The columns of all these projects, then one for each status that none of them knows. */
export function columnsOf(
  projects: Pick<Project, "statuses" | "path">[],
  inUse: Iterable<string> = [],
): Column[] {
  const columns: Column[] = [];
  const indexOf = (status: string) => columns.findIndex((column) => column.status === status);
  // Without a repository there is no queue.
  const names = projects.every(({ path }) => path === null) ? {} : renamed;
  for (const { statuses } of projects) {
    let place = 0;
    for (const { id, name, color } of statuses) {
      if (indexOf(id) < 0)
        columns.splice(place, 0, { status: id, name: names[`${id} ${name}`] ?? (name || id), color });
      place = indexOf(id) + 1;
    }
  }
  for (const status of inUse) {
    if (indexOf(status) < 0) columns.push({ status, name: status || "No status" });
  }
  return columns;
}

export function statusName(project: Project | undefined, status: string): string {
  return (
    columnsOf(project ? [project] : [], [status]).find((column) => column.status === status)?.name ?? status
  );
}
