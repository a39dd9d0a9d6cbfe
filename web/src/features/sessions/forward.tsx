import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { useSessions } from "@/api/live";
import { sessionQuery } from "@/api/queries";
import { agentAndAccount } from "@/parts/accounts";
import { terminalSelections } from "@/parts/terminal-selection";
import { Dialog } from "@/ui/dialog";
import { SelectField, TextField } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { Output } from "@/ui/output";
import { useDraft } from "@/ui/stored";
import { TextAreaField } from "@/ui/text-area";
import { toast } from "@/ui/toast";
import { forward } from "./calls";
import type { DialogProps } from "./dialog-request";

const title = "Send output to another session";
const pieces = [
  { value: "selection", label: "The terminal's selection" },
  { value: "reply", label: "Its last reply" },
  { value: "lines", label: "Its last lines" },
] as const;

export function Forward({ session, onClose }: DialogProps) {
  const { id } = session;
  // A shell would run what it was sent.
  const others = useSessions(
    (it) => it.id !== id && !it.host && it.agent !== "shell" && it.state !== "exited",
  );
  const [to, setTo] = useState(others[0]?.id);
  const [selection] = useState(terminalSelections.get(id));
  const [piece, setPiece] = useState<(typeof pieces)[number]["value"]>(selection ? "selection" : "reply");
  const [lines, setLines] = useState("40");
  const [note, setNote] = useDraft(`forward:${id}`);
  const reply = useQuery({
    queryKey: sessionQuery(id, "reply"),
    queryFn: () => ok(api.GET("/api/sessions/{id}/reply", { params: { path: { id } } })),
    gcTime: 0,
  });
  const text = { selection, reply: reply.data?.text, lines: undefined }[piece];
  const sending = useMutation({
    mutationFn: () => forward(session, { to, note, text, lines: piece === "lines" ? Number(lines) : null }),
    onSuccess() {
      setNote("");
      toast(`It is in the outbox of ${others.find((it) => it.id === to)?.title ?? "that session"}.`);
      onClose();
    },
  });
  if (!to) {
    return (
      <Dialog title={title} onClose={onClose}>
        <p className="muted">No other agent is running. Start one first.</p>
      </Dialog>
    );
  }

  const options = others.map((it) => ({ value: it.id, label: `${it.title} · ${agentAndAccount(it)}` }));
  // Another must not slip into the place of the one that was chosen.
  if (others.every((it) => it.id !== to)) options.push({ value: to, label: "A session that has ended" });
  return (
    <FormDialog title={title} action="Send" call={sending} onClose={onClose}>
      <SelectField label="To" autoFocus options={options} value={to} onChange={setTo} />
      <div className="pairs">
        <SelectField
          label="What"
          options={pieces.slice(selection ? 0 : 1)}
          value={piece}
          onChange={setPiece}
        />
        {piece === "lines" && (
          <TextField label="Lines" type="number" min={1} required value={lines} onChange={setLines} />
        )}
      </div>
      {text && <Output label="What is sent" from="start" text={text} />}
      <TextAreaField
        label="Note"
        placeholder="What should it do with this? It can be empty."
        rows={2}
        value={note}
        onChange={setNote}
        onSubmit={() => sending.isPending || sending.mutate()}
      />
    </FormDialog>
  );
}
