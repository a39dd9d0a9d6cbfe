import { api, ok } from "@/api/client";
import type { Account } from "@/api/types";
import { toast, toastError } from "@/ui/toast";

export function ofAccount({ id }: Account) {
  return { path: { id } };
}

export function resume(account: Account) {
  return ok(api.POST("/api/accounts/{id}/resume", { params: ofAccount(account) })).then(
    () => toast(`Trying ${account.label} again.`),
    toastError,
  );
}

/** Null leaves it to the queue, and 0 gives it no tasks. */
export function setLimit(account: Account, parallel: number | null) {
  return ok(api.PATCH("/api/accounts/{id}", { params: ofAccount(account), body: { parallel } }));
}
