import { useMutation } from "@tanstack/react-query";
import { FormDialog } from "@/ui/form-dialog";
import { useStored } from "@/ui/stored";
import { TextAreaField } from "@/ui/text-area";
import { change } from "./calls";
import type { DialogProps } from "./dialog-request";

export function Notes({ session, onClose }: DialogProps) {
  const [notes, setNotes] = useStored(`draft:session-notes:${session.id}`, session.notes);
  const save = useMutation({
    mutationFn: () => change(session, { notes: notes.trim() }),
    onSuccess() {
      onClose();
      setNotes(undefined);
    },
  });
  return (
    <FormDialog title="Notes" action="Save" call={save} onClose={onClose}>
      <TextAreaField
        label="Notes"
        hint="They show on its card and its page. Shift+Enter adds a line."
        autoFocus
        rows={4}
        value={notes}
        onChange={setNotes}
        onSubmit={() => save.isPending || save.mutate()}
      />
    </FormDialog>
  );
}
