import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { changeGroup } from "@/parts/group-calls";
import { useScope } from "@/parts/scope";
import { TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { changeCanvas } from "./calls";
import { useShow } from "./from-anywhere";

/** Renames a group, or without one makes a new one. */
export function GroupName({ group, onClose }: { group?: string; onClose: () => void }) {
  const [name, setName] = useState(group ?? "");
  const project = useScope();
  const show = useShow();
  const save = useMutation({
    async mutationFn() {
      if (group) return changeGroup(group, { name }).then(onClose);
      const key = `frame:${(await changeGroup(name.trim(), {})).name}`;
      // A project's tab shows an empty group only if that has a place there.
      await changeCanvas(project, { places: { [key]: {} } });
      await show(key);
    },
  });
  return (
    <FormDialog
      title={group ? `Rename ${group}` : "New group"}
      action={group ? "Rename" : "Add"}
      call={save}
      onClose={onClose}
    >
      <TextField
        label="Name"
        hint="A name such as work/billing is one inside another. A to-do with # and its name opens its agent there."
        required
        autoFocus
        {...verbatim}
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}
