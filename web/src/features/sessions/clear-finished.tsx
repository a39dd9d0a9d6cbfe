import { useMutation } from "@tanstack/react-query";
import { useSessions } from "@/api/live";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { count } from "@/ui/format";
import { clearFinished } from "./calls";

export function ClearFinished({ onClose }: { onClose: () => void }) {
  const scope = useScope();
  const finished = useSessions(({ state }) => state === "exited");
  const elsewhere = finished.filter(({ project }) => scope && project !== scope).length;
  const clear = useMutation({ mutationFn: clearFinished, onSuccess: onClose });
  return (
    <Dialog title={`Clear ${count(finished.length, "finished session")}?`} onClose={onClose}>
      <p>
        Their output is deleted, and this cannot be undone. A task's session can still be read on its task.
        {elsewhere > 0 && ` This includes ${elsewhere} outside this project.`}
      </p>
      <ErrorText error={clear.error} />
      <DialogButtons>
        <Button autoFocus onPress={onClose}>
          Keep them
        </Button>
        <Button variant="danger" isPending={clear.isPending} onPress={() => clear.mutate()}>
          Clear
        </Button>
      </DialogButtons>
    </Dialog>
  );
}
