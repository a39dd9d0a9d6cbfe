import { CircleDot, UserRound } from "lucide-react";
import { optimistically, useProject } from "@/api/live";
import type { Task } from "@/api/types";
import { columnsOf } from "@/parts/columns";
import { change, setStatus } from "@/parts/task-calls";
import { hasOpenRun } from "@/parts/task-state";
import type { Command } from "@/ui/commands";
import { toastError } from "@/ui/toast";

export const assignees = [
  { value: "agent", label: "An agent" },
  { value: "human", label: "A person" },
];

/** Shows at once. */
export function setFields(
  task: Task,
  fields: Partial<Pick<Task, "assignee" | "labels" | "parent" | "blockedBy">>,
) {
  return optimistically(task, fields, change(task, fields));
}

export function useStatuses(task: Task) {
  const project = useProject(task.project);
  return columnsOf(project ? [project] : [], [task.status]).map(({ status, name }) => ({
    value: status,
    label: name,
  }));
}

/** What the selects among the details do, for the palette. */
export function useFieldCommands(task: Task): Command[] {
  const statuses = useStatuses(task).filter(({ value }) => value !== task.status && !hasOpenRun(task));
  return [
    ...statuses.map(({ value, label }) => ({
      title: `Set the status to ${label}`,
      icon: CircleDot,
      run: () => setStatus(task, value).catch(toastError),
    })),
    ...assignees
      .filter(({ value }) => value !== task.assignee)
      .map(({ value, label }) => ({
        title: `Assign to ${label.toLowerCase()}`,
        icon: UserRound,
        run: () => setFields(task, { assignee: value }).catch(toastError),
      })),
  ];
}
