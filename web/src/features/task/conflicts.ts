import { useQuery } from "@tanstack/react-query";
import { changesQuery } from "@/api/queries";
import type { Task } from "@/api/types";

/** The files that conflict with the target, if there is work to merge and that is known. */
export function useConflicts(task: Task): string[] | undefined {
  const canMerge = task.actions.includes("merge") && !!task.run?.changedFiles;
  const { data } = useQuery({
    ...changesQuery(task, task.run?.id),
    select: (changes) => changes.conflicts,
    enabled: canMerge,
  });
  return (canMerge && data) || undefined;
}

/** The same, or else as forecast, which knows of unfinished work too. */
export function useTargetConflicts(task: Task): string[] | undefined {
  return useConflicts(task) ?? task.conflicts.find((conflict) => !conflict.task)?.files;
}
