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
  /** In place of "Remove" and "Removed". */
  verb?: [now: string, done: string];
  /** On its button, if that is not the verb. */
  action?: string;
  remove: () => Promise<unknown>;
  onClose: () => void;
  /** What goes, and what stays. */
  children: ReactNode;
}

/** Only for what cannot be undone. */
export function ConfirmRemoval({
  what,
  verb = ["Remove", "Removed"],
  action,
  remove,
  onClose,
  children,
}: Props) {
  const [now, done] = verb;
  const removal = useMutation({
    mutationFn: remove,
    onSuccess() {
      toast(`${done} ${what}.`);
      onClose();
    },
  });
  return (
    <Dialog title={`${now} ${what}`} onClose={onClose}>
      <p className="sentence">{children}</p>
      <ErrorText error={removal.error} />
      <DialogButtons>
        <Button autoFocus onPress={onClose}>
          Cancel
        </Button>
        <DecisionButton variant="danger" isPending={removal.isPending} onPress={() => removal.mutate()}>
          {action ?? now}
        </DecisionButton>
      </DialogButtons>
    </Dialog>
  );
}
