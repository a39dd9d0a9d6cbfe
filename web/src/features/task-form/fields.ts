import type { Priority, Project, Schemas, Task } from "@/api/types";
import { commaSeparated } from "@/ui/format";

/** The form's controls. An empty one means "as the project says". */
export interface Fields {
  title: string;
  description: string;
  agent: string;
  model: Schemas["Model"];
  priority: Priority;
  labels: string;
  group: string;
  host: string;
  branch: string;
  onBranch: string;
  base: string;
  worktree: "" | "yes" | "no";
  timeLimit: string;
  plan: boolean;
}

export function fieldsOf(task: Partial<Task>, project: Project | undefined): Fields {
  return {
    title: task.title ?? "",
    description: task.description ?? "",
    agent: task.agent ?? "",
    model: task.model ?? "normal",
    priority: task.priority ?? project?.priority ?? "medium",
    labels: task.labels?.join(", ") ?? "",
    group: task.group ?? "",
    host: task.host ?? "",
    branch: task.branch ?? "",
    onBranch: task.onBranch ?? "",
    base: task.base ?? "",
    worktree: task.worktree == null ? "" : task.worktree ? "yes" : "no",
    timeLimit: task.timeLimit?.toString() ?? "",
    plan: task.plan ?? false,
  };
}

export function labelsIn(fields: Fields): string[] {
  return commaSeparated(fields.labels);
}

export function usesWorktree(fields: Fields, project: Project | undefined): boolean {
  if (fields.host) return true;
  if (fields.worktree) return fields.worktree === "yes";
  return fields.onBranch.trim() !== "" || (project?.worktree ?? true);
}

export function optionsIn(fields: Fields, project: Project | undefined): Schemas["TaskOptions"] {
  const hasBranch = usesWorktree(fields, project);
  const onBranch = (hasBranch && fields.onBranch.trim()) || null;
  return {
    agent: fields.agent || null,
    model: fields.model === "normal" ? null : fields.model,
    group: fields.group.trim() || null,
    host: fields.host || null,
    branch: (hasBranch && !onBranch && fields.branch.trim()) || null,
    onBranch,
    base: (hasBranch && fields.base.trim()) || null,
    // On a host it can neither work in the checkout nor plan first.
    worktree: fields.worktree && !fields.host ? fields.worktree === "yes" : null,
    timeLimit: fields.timeLimit ? Number(fields.timeLimit) : null,
    plan: fields.plan && !fields.host,
  };
}

const optionFields = [
  "agent",
  "model",
  "group",
  "host",
  "branch",
  "onBranch",
  "base",
  "worktree",
  "timeLimit",
  "plan",
] as const;

/** What to send for the edited fields, but for the description. The options can only go all together. */
export function changeIn(
  edits: Partial<Fields>,
  task: Partial<Task>,
  project: Project | undefined,
): Schemas["TaskChange"] {
  const fields = { ...fieldsOf(task, project), ...edits };
  const options = optionsIn(fields, project);
  if (!("worktree" in edits)) {
    if (!("branch" in edits) && !options.onBranch) options.branch = task.branch;
    if (!("base" in edits)) options.base = task.base;
  }
  const { agent, model, group, host, branch, worktree, timeLimit, plan } = task;
  const ofBatch = {
    agent,
    model,
    group,
    host,
    branch,
    worktree,
    timeLimit,
    plan,
    base: fields.base.trim() || null,
  };
  const sent = task.batch ? ofBatch : options;
  return {
    title: edits.title,
    priority: edits.priority,
    labels: "labels" in edits ? labelsIn(fields) : undefined,
    options: optionFields.some((field) => field in edits) ? sent : undefined,
  };
}
