import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { TextField } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { change } from "./calls";
import type { DialogProps } from "./dialog-request";

export function Rename({ session, onClose }: DialogProps) {
  const [title, setTitle] = useState(session.title);
  const rename = useMutation({ mutationFn: () => change(session, { title }), onSuccess: onClose });
  return (
    <FormDialog title="Rename the session" action="Rename" call={rename} onClose={onClose}>
      <TextField
        label="Title"
        hint="The agent's own title will not replace it."
        required
        autoFocus
        value={title}
        onChange={setTitle}
        onFocus={({ target }) => target.select()}
      />
    </FormDialog>
  );
}
