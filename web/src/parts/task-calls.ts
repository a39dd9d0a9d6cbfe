// What can be asked of a task in one call. Each says what it did, and offers the way back if there is one.

import { api, ofTask, ok } from "@/api/client";
import { optimistically } from "@/api/live";
import type { Schemas, Task, TaskName } from "@/api/types";
import { toast, toastError, withdrawToasts } from "@/ui/toast";

type Verb =
  | "queue"
  | "start"
  | "stop"
  | "accept"
  | "discard"
  | "undo"
  | "update"
  | "pick"
  | "revert"
  | "fix"
  | "release";

export function post(task: TaskName, verb: Verb): Promise<Task> {
  return ok(api.POST(`/api/projects/{project}/tasks/{id}/${verb}`, { params: ofTask(task) }));
}

export function change(task: TaskName, body: Schemas["TaskChange"]): Promise<Task> {
  return ok(api.PATCH("/api/projects/{project}/tasks/{id}", { params: ofTask(task), body }));
}

/** It starts nothing. */
export function setStatus(task: Task, status: string): Promise<Task> {
  const request = api.PATCH("/api/projects/{project}/tasks/{id}/status", {
    params: ofTask(task),
    body: { status },
  });
  return optimistically(task, { status }, ok(request));
}

/** `comment` is the question, or the answer. */
export function setFlag(task: TaskName, blocked: boolean, comment?: string): Promise<Task> {
  return ok(
    api.PATCH("/api/projects/{project}/tasks/{id}/blocked", {
      params: ofTask(task),
      body: { blocked, comment },
    }),
  );
}

export function retry(task: Task, body: Schemas["Retry"] = {}): Promise<Task> {
  return ok(api.POST("/api/projects/{project}/tasks/{id}/retry", { params: ofTask(task), body }));
}

export function check(task: Task, body: Schemas["Recheck"] = {}): Promise<Task> {
  return ok(api.POST("/api/projects/{project}/tasks/{id}/check", { params: ofTask(task), body }));
}

export async function update(task: Task) {
  await post(task, "update");
  const when = task.run?.phase === "ready" ? "" : " once its agent has finished";
  toast(`${task.id} will be updated from its base${when}.`);
}

const undoTopic = ({ project, id }: TaskName) => `undo/${project}/${id}`;

export async function undo(task: TaskName) {
  await post(task, "undo");
  withdrawToasts(undoTopic(task));
}

function offerUndo(text: string, task: TaskName) {
  toast(text, { title: "Undo", run: () => undo(task).catch(toastError) }, undoTopic(task));
}

export async function pick(task: Task) {
  await post(task, "pick");
  const race = { project: task.project, id: task.parent ?? "" };
  offerUndo(`Picked ${task.id}, and discarded the others.`, race);
}

export async function accept(task: Task) {
  await post(task, "accept");
  toast(`${task.id} is done.`);
}

export async function discard(task: Task) {
  const leftOut = (await post(task, "discard")).run?.leftOut ?? [];
  const lost = leftOut.length > 0 ? ` Too large to keep for an undo: ${leftOut.join(", ")}.` : "";
  offerUndo(`Discarded the work on ${task.id}.${lost}`, task);
}

export async function setArchived(task: Task, archived: boolean) {
  const set = (archived: boolean) => optimistically(task, { archived }, change(task, { archived }));
  await set(archived);
  toast(
    `${archived ? "Archived" : "Restored"} ${task.id}.`,
    {
      title: "Undo",
      run: () => set(!archived).catch(toastError),
    },
    `archive/${task.project}/${task.id}`,
  );
}
