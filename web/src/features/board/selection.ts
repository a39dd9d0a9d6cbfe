// The cards that are ticked to be merged together.

import { create } from "zustand";
import { taskKey } from "@/api/board-state";
import type { Task } from "@/api/types";

/** Their keys, in the order in which they were ticked and will land. */
export const useSelection = create<string[]>(() => []);

export function select(keys: string[]) {
  useSelection.setState(keys, true);
}

export function isSelectable({ actions, attention, batch }: Task): boolean {
  return actions.includes("merge") && (attention === "review" || !!batch);
}

export function toggle(task: Task) {
  const [key, keys] = [taskKey(task), useSelection.getState()];
  select(keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key]);
}
