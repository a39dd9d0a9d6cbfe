// Archiving and removing sessions, each with its way back.

import { api, ok } from "@/api/client";
import type { Session } from "@/api/types";
import { count } from "@/ui/format";
import { toast, toastError } from "@/ui/toast";
import { restart } from "./session-commands";

/** Brings back one that was removed or archived. */
export function restore(id: string) {
  return ok(api.POST("/api/sessions/{id}/restore", { params: { path: { id } } }));
}

export const undoing = (undo: () => Promise<unknown>) => ({
  title: "Undo",
  run: () => undo().catch(toastError),
});

export async function archive(session: Session) {
  const { id, state, pane } = session;
  await ok(api.PATCH("/api/sessions/{id}", { params: { path: { id } }, body: { archived: true } }));
  const wasRunning = state !== "exited";
  toast(
    pane ? "Archived. Nothing was ended in tmux." : wasRunning ? "Stopped and archived." : "Archived.",
    undoing(() => (wasRunning ? restart(id) : restore(id))),
  );
}

export function stopAndRemove({ id }: Session) {
  return ok(api.DELETE("/api/sessions/{id}", { params: { path: { id }, query: { stop: true } } }));
}

export async function remove(session: Session) {
  const { id, reason } = await stopAndRemove(session);
  toast(
    reason,
    undoing(() => restore(id)),
  );
}

export async function clearFinished(project: string | undefined) {
  const ids = await ok(api.POST("/api/sessions/clear", { params: { query: { project } } }));
  toast(
    `Removed ${count(ids.length, "finished session")}.`,
    undoing(() => Promise.all(ids.map(restore))),
  );
}
