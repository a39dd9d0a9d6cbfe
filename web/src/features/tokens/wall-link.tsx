import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { ExpiryField, expiryAfter } from "./expiry";
import { ShownOnce } from "./shown-once";

const title = "Link for a wall screen";

export function WallLink({ onClose }: { onClose: () => void }) {
  const [at, setAt] = useState("");
  const [days, setDays] = useState("90");
  const create = useMutation({
    mutationFn() {
      const body = { readOnly: true, at: at.trim() || null, expires: expiryAfter(days) };
      return ok(api.POST("/api/sign-in-links", { body }));
    },
    gcTime: 0,
  });
  if (create.data) {
    return (
      <ShownOnce title={title} what="the link" secret={create.data.url} onClose={onClose}>
        Open it on that screen within ten minutes. It works once, and its token is then listed here.
      </ShownOnce>
    );
  }
  return (
    <FormDialog title={title} action="Make the link" call={create} onClose={onClose}>
      <p className="muted">The browser that opens it can look at everything, and change nothing.</p>
      <TextField
        label="Address"
        hint="Where that screen reaches agentboard, such as a proxy. Leave it empty for this machine."
        {...verbatim}
        placeholder="https://board.example.com"
        value={at}
        onChange={setAt}
      />
      <ExpiryField value={days} onChange={setDays} />
    </FormDialog>
  );
}
