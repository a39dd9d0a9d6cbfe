// Asking for a merge. The answer comes once the work has landed or left the merge queue, maybe minutes later.

import { api, ofTask, ok } from "@/api/client";
import { ApiError, hasKind } from "@/api/error";
import { queryClient, taskQuery } from "@/api/queries";
import type { Schemas, Task } from "@/api/types";
import { toast, toastError, toastNews } from "@/ui/toast";
import { openPull } from "./forge";

/** A browser has six connections to the daemon, and the rest of the page needs some. */
const mostAwaited = 3;
const awaited = new Set<AbortController>();

/** Nothing if it has hung up to make room for a later one. The merge goes on, and the board shows how it ends. */
async function answerTo<T>(send: (signal: AbortSignal) => Promise<{ data?: T }>): Promise<T | undefined> {
  const request = new AbortController();
  awaited.add(request);
  [...awaited].at(-mostAwaited - 1)?.abort();
  try {
    return await ok(send(request.signal));
  } catch (error) {
    if (!request.signal.aborted) throw error;
  } finally {
    awaited.delete(request);
  }
}

/**
 * Says how it went, and returns whether it landed. `body.to` is the version that is on show. If the work is no
 * longer that, the new one is shown instead.
 */
export function merge(task: Task, body: Schemas["Merge"]): Promise<boolean> {
  return land(task, (signal) =>
    api.POST("/api/projects/{project}/tasks/{id}/merge", { params: ofTask(task), body, signal }),
  );
}

/** The same for a pull request, which is opened if the task has none. */
export function pushToPull(task: Task, body: Schemas["NewPullRequest"]): Promise<boolean> {
  return land(task, (signal) =>
    api.POST("/api/projects/{project}/tasks/{id}/pull-request", { params: ofTask(task), body, signal }),
  );
}

async function land(task: Task, send: (signal: AbortSignal) => Promise<{ data?: Task }>): Promise<boolean> {
  try {
    const landed = await answerTo(send);
    if (landed) tellLanded([landed]);
    return !!landed;
  } catch (error) {
    void queryClient.invalidateQueries({ queryKey: taskQuery(task, "changes") });
    tellNotLanded(error);
    return false;
  }
}

/** In this order. A batch stands for those of its tasks that are ready. */
export async function mergeAll(chosen: Task[]) {
  const tasks = chosen.map(({ project, id }) => ({ project, id }));
  const merged = await answerTo((signal) => api.POST("/api/merges", { body: { tasks }, signal })).catch(
    toastError,
  );
  for (const refusal of merged?.refusals ?? []) tellNotLanded(new ApiError(refusal));
  if (merged?.landed.length) tellLanded(merged.landed);
}

function tellLanded(all: Task[]) {
  const pushed = all.flatMap(({ id, run }) => {
    const pull = openPull(run);
    return pull ? [`${id} is in pull request #${pull.number}.`] : [];
  });
  if (pushed.length > 0) toast(pushed.join(" "));
  const tasks = all.filter(({ run }) => !openPull(run));
  if (tasks.length === 0) return;
  const ids = tasks.map(({ id }) => id).join(", ");
  const targets = new Set(tasks.flatMap(({ run }) => (run?.landed ? [run.target] : [])));
  if (targets.size > 0) toast(`${ids} landed on ${[...targets].join(", ")}.`);
  else toast(`${ids} ${tasks.length > 1 ? "are" : "is"} done.`);
}

/** Ways out of the queue that ask nothing of the person. The daemon tells them apart only in words. */
const news = /went back to its agent|Taken out of the merge queue/;

function tellNotLanded(error: unknown) {
  if (!hasKind(error, "refused")) return toastError(error);
  // A check's output follows the cause, and is on the task's page.
  const [cause = ""] = error.message.split("\n");
  if (news.test(cause)) toastNews(cause);
  else toastError(new ApiError({ kind: error.kind, error: cause, hint: error.hint }));
}
