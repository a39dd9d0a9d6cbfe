// The task form opens from the board, a task, the palette and a key. The frame shows it.

import { create } from "zustand";
import type { TaskName } from "@/api/types";

export type TaskFormRequest =
  | { mode: "new"; title?: string; description?: string; onCreated?: () => void }
  | { mode: "edit" | "start"; task: TaskName };

export const useTaskFormRequest = create<{ request?: TaskFormRequest }>(() => ({}));

export function openTaskForm(request: TaskFormRequest) {
  useTaskFormRequest.setState({ request });
}

export function closeTaskForm() {
  useTaskFormRequest.setState({ request: undefined });
}
