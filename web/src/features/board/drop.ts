import { taskKey } from "@/api/board-state";
import { api, ofTask, ok } from "@/api/client";
import { optimistically } from "@/api/live";
import type { Task } from "@/api/types";
import { check } from "@/parts/task-calls";
import { openTaskForm } from "@/parts/task-form-request";
import { isUnderway } from "@/parts/task-state";
import { toast, toastError } from "@/ui/toast";
import { focusCard, letGo, useHand } from "./hand";
import type { Lane } from "./use-lanes";

/** Puts the held card down where it is aimed. The daemon decides what that means, or refuses. */
export async function drop(lanes: Lane[], isSorted: boolean) {
  const { held: task, place, byKeyboard } = useHand.getState();
  const lane = lanes.find(({ status }) => status === place?.status);
  if (!task || !place || !lane) return letGo("Put back.");

  const from = lane.tasks.findIndex((other) => taskKey(other) === taskKey(task));
  if (from >= 0 && (place.index === from || place.index === from + 1)) return letGo("Put back.");
  letGo(`Dropped in ${lane.name}.`);
  if (from >= 0 && isSorted)
    return toast("The board is sorted. Choose Manual order to arrange cards by hand.");
  if (
    from < 0 &&
    lane.status === "in_progress" &&
    task.actions.includes("start") &&
    task.assignee !== "human"
  ) {
    return openTaskForm({ mode: "start", task });
  }

  // Order is kept per project, so under All a card goes above the next one of its own.
  const before = isSorted
    ? undefined
    : lane.tasks.slice(place.index).find(({ project }) => project === task.project);
  const order = before ? before.order - 1e-7 : Math.max(0, lane.tasks.at(-1)?.order ?? 0) + 1;
  const request = move(task, { status: lane.status, before: before?.id });
  const moved = optimistically(task, { status: lane.status, order }, request);
  if (byKeyboard) focusCard(task);
  await moved.then((after) => tellIfStopped(task, after), toastError);
}

function move(task: Task, body: { status: string; before?: string }): Promise<Task> {
  return ok(api.POST("/api/projects/{project}/tasks/{id}/move", { params: ofTask(task), body }));
}

function tellIfStopped(before: Task, after: Task) {
  const phase = before.run?.phase;
  if (!phase || phase === "stopped" || phase === "discarded" || before.status === after.status) return;
  if (after.run && after.run.phase !== "stopped") return;
  const undo = wayBack(before);
  const text =
    phase === "queued" ? `Took ${before.id} out of the queue.` : `Stopped ${before.id}. Its work is kept.`;
  toast(text, undo && { title: "Undo", run: () => undo().catch(toastError) });
}

/** A question or a failure cannot be brought back. */
function wayBack(task: Task) {
  // Finished work gets to review only through its check.
  if (task.run?.phase === "ready" || task.run?.phase === "checking") return () => check(task);
  if (task.run?.phase === "queued" || isUnderway(task)) return () => move(task, { status: task.status });
  return undefined;
}
