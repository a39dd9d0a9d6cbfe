import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { useLive } from "@/api/live";
import { queryClient, tokensQuery } from "@/api/queries";
import type { Scope } from "@/api/types";
import { Ticks } from "@/parts/ticks";
import { TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { ExpiryField, expiryAfter } from "./expiry";
import { scopes } from "./scopes";
import { ShownOnce } from "./shown-once";

export function NewToken({ onClose }: { onClose: () => void }) {
  // A token never makes one that can do more.
  const own = useLive((state) => state.scopes);
  const [name, setName] = useState("");
  const [chosen, setChosen] = useState<Scope[]>(["read"]);
  const [days, setDays] = useState("30");
  const create = useMutation({
    async mutationFn() {
      // To the daemon, none means all.
      if (chosen.length === 0) throw new Error("Tick at least one scope.");
      const body = { name: name.trim(), scopes: chosen, expires: expiryAfter(days) };
      return ok(api.POST("/api/tokens", { body }));
    },
    onSuccess: () => queryClient.invalidateQueries({ queryKey: [tokensQuery] }),
    gcTime: 0,
  });
  if (create.data) {
    return (
      <ShownOnce title={create.data.name} what="the token" secret={create.data.token} onClose={onClose}>
        Copy it now: it is never shown again. Send it as <code>Authorization: Bearer TOKEN</code>.
      </ShownOnce>
    );
  }
  return (
    <FormDialog title="Create a token" action="Create" call={create} onClose={onClose}>
      <div className="pairs">
        <TextField label="Name" {...verbatim} autoFocus required value={name} onChange={setName} />
        <ExpiryField value={days} onChange={setDays} />
      </div>
      <Ticks
        label="Scopes"
        options={own.map((value) => ({ value, label: `${scopes[value]} (${value})` }))}
        value={chosen}
        onChange={setChosen}
      />
    </FormDialog>
  );
}
