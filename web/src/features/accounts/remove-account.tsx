import { api } from "@/api/client";
import type { Account } from "@/api/types";
import { ConfirmRemoval } from "@/ui/confirm-removal";
import { ofAccount } from "./calls";

/** It asks first: the page is never told an account's variables, so it could not undo this. */
export function RemoveAccount({ account, onClose }: { account: Account; onClose: () => void }) {
  const remove = () => api.DELETE("/api/accounts/{id}", { params: ofAccount(account) });
  return (
    <ConfirmRemoval what={account.label} remove={remove} onClose={onClose}>
      Its variables and its limit are forgotten.{" "}
      {account.dir && (
        <>
          Its sign-in and conversations stay in <code>{account.dir}</code>.
        </>
      )}
    </ConfirmRemoval>
  );
}
