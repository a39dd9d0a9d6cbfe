import { useMutation } from "@tanstack/react-query";
import { KeyRound, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, ofName } from "@/api/client";
import type { Schemas } from "@/api/types";
import { useSecrets } from "@/parts/automations";
import { ListPage, RowActions } from "@/parts/list-page";
import { ConfirmRemoval } from "@/ui/confirm-removal";
import { SelectField, TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { TextAreaField } from "@/ui/text-area";

const sources = [
  { value: "value", label: "The system's keychain", field: "Value", hint: "It is never shown again." },
  {
    value: "env",
    label: "A variable of the daemon's",
    field: "Variable",
    hint: "No agent gets that variable.",
  },
  { value: "command", label: "A command that prints it", field: "Command", hint: "Such as: pass show npm" },
] as const;

export default function Secrets() {
  const { data: secrets, error } = useSecrets();
  const [{ dialog, secret }, setOpen] = useState<{ dialog?: "form" | "remove"; secret?: Schemas["Secret"] }>(
    {},
  );
  const close = () => setOpen({});
  const row = (secret: Schemas["Secret"]) => (
    <li key={secret.name} className="row" aria-label={secret.name}>
      <div className="grow">
        <h2 className="mono truncate">{secret.name}</h2>
        <p className="small muted sentence">
          From {secret.source} · used by {secret.usedBy.join(", ") || "nothing"}
        </p>
      </div>
      <RowActions
        actions={[
          { title: `Replace ${secret.name}`, icon: Pencil, run: () => setOpen({ dialog: "form", secret }) },
          { title: `Remove ${secret.name}`, icon: Trash2, run: () => setOpen({ dialog: "remove", secret }) },
        ]}
      />
    </li>
  );
  return (
    <ListPage
      title="Secrets"
      about="A flow's command gets one as a variable when it names it, and its output hides the value. No agent gets any."
      add={{ title: "Add a secret", run: () => setOpen({ dialog: "form" }) }}
      empty={{
        icon: KeyRound,
        title: "No secrets yet",
        text: "Add a token for a command, or the secret of a webhook.",
      }}
      rows={secrets?.map(row)}
      error={error}
    >
      {dialog === "form" && (
        <SecretForm replaces={secret?.name} taken={secrets?.map(({ name }) => name) ?? []} onClose={close} />
      )}
      {secret && dialog === "remove" && (
        <ConfirmRemoval
          what={secret.name}
          remove={() => api.DELETE("/api/secrets/{name}", { params: ofName(secret.name) })}
          onClose={close}
        >
          {secret.usedBy.length > 0 ? `It is used by ${secret.usedBy.join(", ")}.` : "Nothing uses it."} A
          value in the keychain is deleted.
        </ConfirmRemoval>
      )}
    </ListPage>
  );
}

function SecretForm({
  replaces,
  taken,
  onClose,
}: {
  replaces?: string;
  taken: string[];
  onClose: () => void;
}) {
  const [name, setName] = useState(replaces ?? "");
  const [source, setSource] = useState<(typeof sources)[number]>(sources[0]);
  const [text, setText] = useState("");
  const save = useMutation({
    async mutationFn() {
      if (!name) throw new Error("It needs a name.");
      if (!replaces && taken.includes(name)) throw new Error(`There is already a secret ${name}.`);
      await api.PUT("/api/secrets/{name}", { params: ofName(name), body: { [source.value]: text } });
    },
    onSuccess: onClose,
  });
  function choose(value: string) {
    setSource(sources.find((it) => it.value === value) ?? source);
    // A value must not end up in the settings as a command.
    setText("");
  }
  return (
    <FormDialog
      title={replaces ? `Replace ${replaces}` : "Add a secret"}
      action="Save"
      call={save}
      onClose={onClose}
    >
      {!replaces && (
        <TextField
          label="Name"
          className="mono"
          {...verbatim}
          autoFocus
          placeholder="NPM_TOKEN"
          value={name}
          onChange={(typed) => setName(typed.toUpperCase().replace(/\W/g, "_"))}
        />
      )}
      <SelectField label="Source" value={source.value} options={sources} onChange={choose} />
      <TextAreaField
        label={source.field}
        hint={source.hint}
        className={source.value === "value" ? "mono concealed" : "mono"}
        {...verbatim}
        autoFocus={!!replaces}
        value={text}
        onChange={setText}
        onSubmit={() => save.isPending || save.mutate()}
      />
    </FormDialog>
  );
}
