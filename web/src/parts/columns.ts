import type { Project } from "@/api/types";

export interface Column {
  status: string;
  name: string;
}

/** The vault's format has its own names for these, which count as ours unless someone changed them. */
const renamed: Record<string, string> = {
  "todo Todo": "Queued",
  "in_progress In Progress": "In progress",
  "in_review In Review": "In review",
};

/** The columns of all these projects, then one for each status that none of them knows. */
export function columnsOf(projects: Pick<Project, "statuses">[], inUse: Iterable<string> = []): Column[] {
  const columns: Column[] = [];
  const indexOf = (status: string) => columns.findIndex((column) => column.status === status);
  for (const { statuses } of projects) {
    let place = 0;
    for (const { id, name } of statuses) {
      if (indexOf(id) < 0)
        columns.splice(place, 0, { status: id, name: renamed[`${id} ${name}`] ?? (name || id) });
      place = indexOf(id) + 1;
    }
  }
  for (const status of inUse) {
    if (indexOf(status) < 0) columns.push({ status, name: status || "No status" });
  }
  return columns;
}
