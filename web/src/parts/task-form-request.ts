// The task form opens from the board, a task, the palette and a key. The frame shows it.

import { create } from "zustand";
import type { Task } from "@/api/types";
import { identityKey, type TaskIdentity } from "./task-identity";

export type TaskFormRequest =
  | {
      mode: "new";
      /** Where the text comes from. Each source has a draft of its own. */
      source?: string;
      /** What the form starts with. */
      given?: Partial<Task>;
      onCreated?: () => void;
    }
  | { mode: "edit" | "start"; task: Task };

export const useTaskFormRequest = create<{ request?: TaskFormRequest }>(() => ({}));

export function openTaskForm(request: TaskFormRequest) {
  useTaskFormRequest.setState({ request });
}

export function closeTaskForm() {
  useTaskFormRequest.setState({ request: undefined });
}

/** Where the unsaved edits of a task's form are stored. */
export function formDraftKey(task: TaskIdentity): string {
  return `draft:task-form:${identityKey(task)}`;
}
