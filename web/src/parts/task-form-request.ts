// The task form opens from the board, a task, the palette and a key. The frame shows it.

import { create } from "zustand";
import { taskKey } from "@/api/board-state";
import type { TaskName } from "@/api/types";

export type TaskFormRequest =
  | {
      mode: "new";
      /** Where the text comes from. Each source has a draft of its own. */
      source?: string;
      title?: string;
      description?: string;
      onCreated?: () => void;
    }
  | { mode: "edit" | "start"; task: TaskName };

export const useTaskFormRequest = create<{ request?: TaskFormRequest }>(() => ({}));

export function openTaskForm(request: TaskFormRequest) {
  useTaskFormRequest.setState({ request });
}

export function closeTaskForm() {
  useTaskFormRequest.setState({ request: undefined });
}

/** Where the unsaved edits of a task's form are stored. */
export function formDraftKey(task: TaskName): string {
  return `draft:task-form:${taskKey(task)}`;
}
