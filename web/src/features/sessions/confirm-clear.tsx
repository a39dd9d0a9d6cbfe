import { useMutation } from "@tanstack/react-query";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";

interface Props {
  /** Completes "Clear …?". */
  what: string;
  clear: () => Promise<unknown>;
  onClose: () => void;
}

export function ConfirmClear({ what, clear, onClose }: Props) {
  const clearing = useMutation({ mutationFn: clear, onSuccess: onClose });
  return (
    <Dialog title={`Clear ${what}?`} onClose={onClose}>
      <p>The output is deleted, and this cannot be undone. A task's session can still be read on its task.</p>
      <ErrorText error={clearing.error} />
      <DialogButtons>
        <Button autoFocus onPress={onClose}>
          Cancel
        </Button>
        <Button variant="danger" isPending={clearing.isPending} onPress={() => clearing.mutate()}>
          Clear
        </Button>
      </DialogButtons>
    </Dialog>
  );
}
