import { api, ok } from "@/api/client";
import type { Binned } from "@/api/types";
import { count } from "@/ui/format";
import { toast, toastError } from "@/ui/toast";

function nameOf({ kind, id, title, subtasks }: Binned): string {
  if (kind !== "task") return `the ${kind} “${title}”`;
  return subtasks.length > 0 ? `${id} and ${count(subtasks.length, "subtask")}` : id;
}

export async function restore({ entry }: Binned) {
  const restored = await ok(api.POST("/api/bin/{entry}/restore", { params: { path: { entry } } }));
  toast(`Restored ${nameOf(restored)}.`);
}

/** Waits for a call that deletes something, and offers the way back. */
export async function withUndo(deletion: Promise<{ data?: Binned }>) {
  const binned = await ok(deletion);
  toast(`Moved ${nameOf(binned)} to the bin.`, {
    title: "Undo",
    run: () => restore(binned).catch(toastError),
  });
}
