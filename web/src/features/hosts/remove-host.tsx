import { useState } from "react";
import { hasKind } from "@/api/error";
import { ConfirmRemoval } from "@/ui/confirm-removal";
import { removeHost } from "./calls";

export function RemoveHost({ name, onClose }: { name: string; onClose: () => void }) {
  const [refusal, setRefusal] = useState<string>();
  async function remove() {
    try {
      await removeHost(name, !!refusal);
    } catch (error) {
      if (hasKind(error, "refused")) setRefusal(error.message);
      throw error;
    }
  }
  return (
    // Made anew, to drop the refusal's hint, which is for the command line.
    <ConfirmRemoval
      key={refusal}
      what={name}
      action={refusal && "Remove anyway"}
      remove={remove}
      onClose={onClose}
    >
      {refusal
        ? `${refusal} If you remove it anyway, that work stays there.`
        : "Its sessions leave this board, and keep running there."}
    </ConfirmRemoval>
  );
}
