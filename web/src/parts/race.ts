import { taskKey } from "@/api/board-state";
import { useLive } from "@/api/live";
import type { Task } from "@/api/types";
import { agentAndAccount } from "./accounts";

/** The race that a task is a rival in. */
export function useRaceOf(task: Task | undefined): Task | undefined {
  return useLive(({ tasks }) => {
    const parent = task?.parent ? tasks.get(taskKey({ ...task, id: task.parent })) : undefined;
    return parent?.race ? parent : undefined;
  });
}

/** Rivals share a title, so they go by their agent. */
export function rivalName({ run, agent, id }: Task): string {
  return run ? agentAndAccount(run) : (agent ?? id);
}
