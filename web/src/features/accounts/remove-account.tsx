import { useMutation } from "@tanstack/react-query";
import { api, ok } from "@/api/client";
import type { Account } from "@/api/types";
import { Button } from "@/ui/button";
import { DecisionButton } from "@/ui/decision";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { toast } from "@/ui/toast";
import { ofAccount } from "./calls";

/** It asks first: the page is never told an account's variables, so it could not undo this. */
export function RemoveAccount({ account, onClose }: { account: Account; onClose: () => void }) {
  const remove = useMutation({
    mutationFn: () => ok(api.DELETE("/api/accounts/{id}", { params: ofAccount(account) })),
    onSuccess() {
      toast(`Removed ${account.label}.`);
      onClose();
    },
  });
  return (
    <Dialog title={`Remove ${account.label}`} onClose={onClose}>
      <p className="sentence">
        Its variables and its limit are forgotten.{" "}
        {account.dir && (
          <>
            Its sign-in and conversations stay in <code>{account.dir}</code>.
          </>
        )}
      </p>
      <ErrorText error={remove.error} />
      <DialogButtons>
        <Button autoFocus onPress={onClose}>
          Cancel
        </Button>
        <DecisionButton variant="danger" isPending={remove.isPending} onPress={() => remove.mutate()}>
          Remove
        </DecisionButton>
      </DialogButtons>
    </Dialog>
  );
}
