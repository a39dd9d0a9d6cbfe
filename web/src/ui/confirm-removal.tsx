import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./button";
import { DecisionButton } from "./decision";
import { Dialog, DialogButtons } from "./dialog";
import { ErrorText } from "./error-text";
import { toast } from "./toast";

interface Props {
  /** Completes "Remove …". */
  what: string;
  remove: () => Promise<unknown>;
  onClose: () => void;
  /** What goes, and what stays. */
  children: ReactNode;
}

/** Only for what cannot be undone. */
export function ConfirmRemoval({ what, remove, onClose, children }: Props) {
  const removal = useMutation({
    mutationFn: remove,
    onSuccess() {
      toast(`Removed ${what}.`);
      onClose();
    },
  });
  return (
    <Dialog title={`Remove ${what}`} onClose={onClose}>
      <p className="sentence">{children}</p>
      <ErrorText error={removal.error} />
      <DialogButtons>
        <Button autoFocus onPress={onClose}>
          Cancel
        </Button>
        <DecisionButton variant="danger" isPending={removal.isPending} onPress={() => removal.mutate()}>
          Remove
        </DecisionButton>
      </DialogButtons>
    </Dialog>
  );
}
