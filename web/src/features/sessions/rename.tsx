import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Session } from "@/api/types";
import { Button } from "@/ui/button";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { TextField } from "@/ui/field";
import { Form } from "@/ui/form";
import { change } from "./calls";

export function Rename({ session, onClose }: { session: Session; onClose: () => void }) {
  const [title, setTitle] = useState(session.title);
  const rename = useMutation({ mutationFn: () => change(session, { title }), onSuccess: onClose });
  return (
    <Dialog title="Rename the session" onClose={onClose}>
      <Form onSubmit={() => rename.isPending || rename.mutate()}>
        <TextField
          label="Title"
          hint="The agent's own title will not replace it."
          required
          autoFocus
          value={title}
          onChange={setTitle}
          onFocus={({ target }) => target.select()}
        />
        <ErrorText error={rename.error} />
        <DialogButtons>
          <Button type="submit" variant="primary" keys="Enter" isPending={rename.isPending}>
            Rename
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}
