import { taskKey } from "@/api/board-state";
import { api, ofTask, ok } from "@/api/client";
import { optimistically } from "@/api/live";
import { openTaskForm } from "@/parts/task-form-request";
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
  if (from < 0 && lane.status === "in_progress" && task.actions.includes("start")) {
    return openTaskForm({ mode: "start", task });
  }

  // Order is kept per project, so under All a card goes above the next one of its own.
  const before = isSorted
    ? undefined
    : lane.tasks.slice(place.index).find(({ project }) => project === task.project);
  const order = before ? before.order - 1e-7 : Math.max(0, lane.tasks.at(-1)?.order ?? 0) + 1;
  const body = { status: lane.status, before: before?.id };
  const request = ok(api.POST("/api/projects/{project}/tasks/{id}/move", { params: ofTask(task), body }));
  const moved = optimistically(task, { status: lane.status, order }, request);
  if (byKeyboard) focusCard(task);
  await moved.catch(toastError);
}
