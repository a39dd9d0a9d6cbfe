// The template form opens from the composer, the task form and the list of templates. The frame shows it.

import { create } from "zustand";
import type { Template } from "@/api/types";
import { openTaskForm } from "./task-form-request";

export const useTemplateFormRequest = create<{ template?: Template }>(() => ({}));

/** One without an id is new. */
export function openTemplateForm(template: Template) {
  useTemplateFormRequest.setState({ template });
}

export function closeTemplateForm() {
  useTemplateFormRequest.setState({ template: undefined });
}

export function openTaskFormFrom({ id, text, description, agent, priority, labels, worktree }: Template) {
  const given = { title: text, description, agent, priority: priority ?? undefined, labels, worktree };
  openTaskForm({ mode: "new", source: `template:${id}`, given });
}
