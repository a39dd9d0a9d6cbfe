import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Pencil, Trash2, WandSparkles } from "lucide-react";
import { useState } from "react";
import { api, ofName } from "@/api/client";
import { useLive, useSession } from "@/api/live";
import type { Schemas } from "@/api/types";
import { AgentField } from "@/parts/agent-field";
import { useConductors } from "@/parts/automations";
import { useGroupNames } from "@/parts/group-field";
import { ListPage, RowActions } from "@/parts/list-page";
import { changeSettings } from "@/parts/settings-calls";
import { Ticks } from "@/parts/ticks";
import { variablesIn } from "@/parts/variables";
import { ConfirmRemoval } from "@/ui/confirm-removal";
import { Sentence } from "@/ui/error-text";
import { SelectField, SuggestingField, TextField, verbatim } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { commaSeparated, slugOf } from "@/ui/format";
import { TextAreaField } from "@/ui/text-area";

type Conductor = Schemas["Conductor"];
type Dialog = "form" | "remove";

const powers: { value: Schemas["Power"]; label: string }[] = [
  { value: "answer", label: "Answer questions and deny requests" },
  { value: "allow", label: "Allow requests that are not dangerous" },
  { value: "add_tasks", label: "Queue tasks" },
];

const powersOf = (conductor: Conductor | undefined) =>
  conductor?.settings.may ?? (["answer", "add_tasks"] as const);

export default function Conductors() {
  const { data: conductors, error } = useConductors();
  const [{ dialog, conductor }, setOpen] = useState<{ dialog?: Dialog; conductor?: Conductor }>({});
  const close = () => setOpen({});
  return (
    <ListPage
      title="Conductors"
      about="A conductor is an agent that answers the routine questions of other agents, and passes the rest on to you."
      add={{ title: "Add a conductor", run: () => setOpen({ dialog: "form" }) }}
      empty={{
        icon: WandSparkles,
        title: "No conductors yet",
        text: "Add one, and give it the groups to look after.",
      }}
      rows={conductors?.map((conductor) => (
        <Row key={conductor.name} conductor={conductor} onOpen={(dialog) => setOpen({ dialog, conductor })} />
      ))}
      error={error}
    >
      {dialog === "form" && (
        <ConductorForm
          conductor={conductor}
          taken={conductors?.map(({ name }) => name) ?? []}
          onClose={close}
        />
      )}
      {conductor && dialog === "remove" && (
        <ConfirmRemoval
          what={conductor.name}
          remove={() => api.DELETE("/api/conductors/{name}", { params: ofName(conductor.name) })}
          onClose={close}
        >
          It is stopped, and its settings are forgotten. Its policy and its notes stay.
        </ConfirmRemoval>
      )}
    </ListPage>
  );
}

function Row({ conductor, onOpen }: { conductor: Conductor; onOpen: (dialog: Dialog) => void }) {
  const { name, settings, dir, notes } = conductor;
  const session = useSession(conductor.session?.id);
  const may = powers
    .filter(({ value }) => powersOf(conductor).some((it) => it === value))
    .map(({ label }) => label.toLowerCase());
  return (
    <li aria-label={name}>
      <div className="row">
        <h2 className="grow truncate">{name}</h2>
        <RowActions
          actions={[
            { title: `Edit ${name}`, icon: Pencil, run: () => onOpen("form") },
            { title: `Remove ${name}`, icon: Trash2, run: () => onOpen("remove") },
          ]}
        />
      </div>
      {session ? (
        <Link className="link" to="/sessions/$id" params={{ id: session.id }}>
          <Sentence text={session.reason} />
        </Link>
      ) : (
        <p>It is not running. Save it to start it.</p>
      )}
      <p className="small muted sentence">
        For {settings.groups?.join(", ") || "no group"} · may {may.join("; ") || "only pass things on"} · its
        policy is {dir}/POLICY.md
      </p>
      {notes && (
        <details className="fold">
          <summary>Its notes</summary>
          <pre className="sentence">{notes}</pre>
        </details>
      )}
    </li>
  );
}

function ConductorForm({
  conductor,
  taken,
  onClose,
}: {
  conductor?: Conductor;
  taken: string[];
  onClose: () => void;
}) {
  const settings = conductor?.settings;
  const channels = useLive((state) => state.channels).map(({ name }) => ({ value: name, label: name }));
  const [typed, setTyped] = useState("");
  const [groups, setGroups] = useState(settings?.groups?.join(", ") ?? "");
  const [agent, setAgent] = useState(settings?.agent ?? "");
  const [channel, setChannel] = useState(settings?.channel ?? "");
  const [may, setMay] = useState([...powersOf(conductor)]);
  const [patience, setPatience] = useState(`${settings?.patience_seconds ?? ""}`);
  // The daemon gives their names, and never their values.
  const known = Object.keys(settings?.env ?? {});
  const [variables, setVariables] = useState(known.map((name) => `${name}=`).join("\n"));
  const [files, setFiles] = useState(settings?.env_files?.join("\n") ?? "");
  const save = useMutation({
    async mutationFn() {
      const name = conductor?.name ?? slugOf(typed);
      if (!name) throw new Error("It needs a name with a letter or a digit.");
      if (!conductor && taken.includes(name)) throw new Error(`There is already a conductor \`${name}\`.`);
      if (!/^\d{0,9}$/.test(patience.trim())) throw new Error("Its patience is a whole number of seconds.");
      const seconds = patience.trim() ? Number(patience) : undefined;
      const given = variablesIn(variables);
      const env = Object.fromEntries(
        Object.entries(given).filter(([key, value]) => value || !known.includes(key)),
      );
      const paths = files.split("\n").flatMap((line) => line.trim() || []);
      // Setting it up keeps these when they are left out.
      const dropped = [
        ...known.filter((key) => !(key in given)).map((key) => `env.${key}`),
        paths.length === 0 && !!settings?.env_files?.length && "env_files",
        seconds === undefined && settings?.patience_seconds != null && "patience_seconds",
      ].filter((key) => !!key);
      if (dropped.length > 0)
        await changeSettings(Object.fromEntries(dropped.map((key) => [`conductors.${name}.${key}`, null])));
      // An empty text takes a setting away.
      await api.PUT("/api/conductors/{name}", {
        params: ofName(name),
        body: {
          groups: ["", ...commaSeparated(groups)],
          agent,
          channel,
          may,
          patience_seconds: seconds,
          env,
          env_files: paths,
        },
      });
    },
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={conductor ? `Edit ${conductor.name}` : "Add a conductor"}
      action={conductor ? "Save and restart" : "Start it"}
      call={save}
      onClose={onClose}
    >
      {!conductor && <TextField label="Name" {...verbatim} autoFocus value={typed} onChange={setTyped} />}
      <SuggestingField
        label="Groups"
        hint="With commas between them. * is everything."
        suggestions={["*", ...useGroupNames()]}
        value={groups}
        onChange={setGroups}
      />
      <AgentField value={agent} onChange={setAgent} none="Automatic" />
      <SelectField
        label="Passes things on to"
        value={channel}
        options={[{ value: "", label: "Every channel that takes that" }, ...channels]}
        onChange={setChannel}
      />
      <Ticks label="It may" options={powers} value={may} onChange={setMay} />
      <TextField
        label="Patience in seconds"
        hint="If it has not dealt with a request by then, your channels are told."
        inputMode="numeric"
        placeholder="180"
        value={patience}
        onChange={setPatience}
      />
      <div className="pairs">
        <TextAreaField
          label="Variables"
          hint={`NAME=VALUE on each line.${known.length > 0 ? " A saved value is hidden, and stays unless you give another." : ""}`}
          className="mono"
          {...verbatim}
          value={variables}
          onChange={setVariables}
        />
        <TextAreaField
          label="Environment files"
          hint="A path on each line."
          className="mono"
          {...verbatim}
          value={files}
          onChange={setFiles}
        />
      </div>
    </FormDialog>
  );
}
