import { taskKey } from "@/api/board-state";
import type { Task } from "@/api/types";
import { isWithin } from "@/parts/group-names";
import { urgency } from "@/parts/urgency";

/** What the board shows, as it is in the URL. */
export interface Filter {
  q?: string;
  agent?: string;
  status?: string;
  priority?: string;
  label?: string;
  sort?: string;
  show?: string;
}

export const filterKeys = ["q", "agent", "status", "priority", "label", "sort", "show"] as const;

export function agentOf(task: Task): string {
  return task.run?.agent ?? task.agent ?? "";
}

export function labelsOf(task: Task): string[] {
  return task.group && !task.labels.includes(task.group) ? [...task.labels, task.group] : task.labels;
}

export function isNarrowed({ q, agent, status, priority, label }: Filter): boolean {
  return !!(q || agent || status || priority || label);
}

/** `found` has the tasks in whose description or comments the daemon has found the words. */
export function matcher(filter: Filter, found?: ReadonlySet<string>): (task: Task) => boolean {
  const words = filter.q?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const hasWords = (task: Task) => {
    const text = `${task.id} ${task.title} ${agentOf(task)} ${labelsOf(task).join(" ")}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return (task) =>
    task.archived === (filter.show === "archived") &&
    (!filter.agent || agentOf(task) === filter.agent) &&
    (!filter.status || task.status === filter.status) &&
    (!filter.priority || task.priority === filter.priority) &&
    (!filter.label || task.labels.includes(filter.label) || isWithin(task.group, filter.label)) &&
    (words.length === 0 || hasWords(task) || !!found?.has(taskKey(task)));
}

type Order = (a: Task, b: Task) => number;

const collator = new Intl.Collator(undefined, { numeric: true });
const ranks = { urgent: 0, high: 1, medium: 2, low: 3 };
const stateRank = ({ attention, run }: Task) =>
  attention ? urgency.indexOf(attention) : urgency.length + (run ? 0 : 1);
const emptyLast = (a = "", b = "") => Number(!a) - Number(!b) || collator.compare(a, b);

export const sorts: { value: string; label: string; order: Order }[] = [
  { value: "", label: "Manual order", order: () => 0 },
  { value: "priority", label: "By priority", order: (a, b) => ranks[a.priority] - ranks[b.priority] },
  { value: "status", label: "By status", order: (a, b) => stateRank(a) - stateRank(b) },
  { value: "agent", label: "By agent", order: (a, b) => emptyLast(agentOf(a), agentOf(b)) },
  { value: "label", label: "By label", order: (a, b) => emptyLast(labelsOf(a)[0], labelsOf(b)[0]) },
  { value: "updated", label: "Latest first", order: (a, b) => collator.compare(b.updated, a.updated) },
];

export function sorter(sort: string | undefined): Order {
  const chosen = sorts.find(({ value }) => value === sort)?.order;
  return (a, b) => chosen?.(a, b) || a.order - b.order || collator.compare(a.id, b.id);
}
