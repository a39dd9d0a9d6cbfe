import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { GroupField } from "@/parts/group-field";
import { FormDialog } from "@/ui/form-dialog";
import { change } from "./calls";
import type { DialogProps } from "./dialog-request";

export function MoveToGroup({ session, onClose }: DialogProps) {
  const [group, setGroup] = useState(session.group ?? "");
  const move = useMutation({
    mutationFn: () => change(session, { group: group.trim() || null }),
    onSuccess: onClose,
  });
  return (
    <FormDialog title="Move to a group" action="Move" call={move} onClose={onClose}>
      <GroupField
        hint="Such as work/billing, or empty for none. It keeps its folder and account, and gets the group's variables and servers at its next start."
        autoFocus
        value={group}
        onChange={setGroup}
        onFocus={({ target }) => target.select()}
      />
    </FormDialog>
  );
}
