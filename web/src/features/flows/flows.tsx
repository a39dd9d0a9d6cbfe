import "./flows.css";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { Plus, Sparkles, Workflow } from "lucide-react";
import { useState } from "react";
import { api, ok } from "@/api/client";
import { useLive, useProjects, useTimeZone } from "@/api/live";
import { useMay } from "@/api/may";
import type { Flow } from "@/api/types";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { capitalised, ErrorText, Sentence } from "@/ui/error-text";
import { SelectField, TextField } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { clock, slugOf } from "@/ui/format";
import { shortcuts } from "@/ui/shortcuts";
import { Ago } from "@/ui/time";
import { beginFlow, useUnsavedFlows } from "./draft";
import type { Definition } from "./kinds";
import { StateMark } from "./looks";

interface Beginning {
  title: string;
  name: string;
  text?: string;
  definition?: Definition;
  dialog?: "design";
}

export default function Flows() {
  const scope = useScope();
  const flows = useLive((state) => state.flows).filter(
    ({ definition }) => !scope || (definition?.project ?? scope) === scope,
  );
  const mayEdit = useMay()("admin");
  const templates = useQuery({
    queryKey: ["flow templates"],
    queryFn: () => ok(api.GET("/api/flow-templates")),
    enabled: mayEdit,
  });
  const unsaved = useUnsavedFlows();
  const [beginning, begin] = useState<Beginning>();
  const add = { ...shortcuts.Flows.create, icon: Plus, run: () => begin({ title: "New flow", name: "" }) };
  const design = {
    ...shortcuts.Flows.design,
    icon: Sparkles,
    run: () => begin({ title: "Design a flow", name: "", dialog: "design" }),
  };
  useCommands(mayEdit ? [add, design] : []);

  return (
    <div className="page wide-page">
      <header className="row wrap">
        <h1 className="grow">Flows</h1>
        {mayEdit &&
          [design, add].map(({ title, icon, keys, run }) => (
            <Button key={title} icon={icon} keys={keys} onPress={run}>
              {title}
            </Button>
          ))}
      </header>
      {mayEdit && unsaved.length > 0 && (
        <p className="row wrap needs-you">
          Not saved yet:
          {unsaved.map((name) => (
            <Link key={name} to="/flows/$name" params={{ name }} search={{ project: scope }}>
              {name}
            </Link>
          ))}
        </p>
      )}
      {flows.length === 0 ? (
        <Empty
          icon={Workflow}
          title="No flows yet"
          text={`A flow starts work by the clock or by an event, with no window open.${mayEdit ? " Draw one, or start from a template." : ""}`}
        />
      ) : (
        <ul className="rows plain-list" aria-label="Flows">
          {flows.map((flow) => (
            <Row key={flow.name} flow={flow} />
          ))}
        </ul>
      )}
      {mayEdit && (
        <section className="stack" aria-label="Templates">
          <h2>Templates</h2>
          <ErrorText error={templates.error} />
          <div className="pairs">
            {templates.data?.map((template) => (
              <button
                key={template.name}
                type="button"
                className="flow-template panel"
                onClick={() => begin(template)}
              >
                <b>{template.title}</b>
                <span className="muted">{template.definition.description}</span>
              </button>
            ))}
          </div>
        </section>
      )}
      {beginning && <NewFlow beginning={beginning} onClose={() => begin(undefined)} />}
    </div>
  );
}

function Row({ flow }: { flow: Flow }) {
  const { name, definition, problems, starts, next, latest, trouble, held } = flow;
  const [project, timeZone] = [useScope(), useTimeZone()];
  const when = held
    ? "Held"
    : definition?.enabled === false
      ? "Off"
      : capitalised(starts.join("; ") || "by hand");
  const problem =
    problems[0] && `It cannot run. ${problems[0].at ? `${problems[0].at}: ` : ""}${problems[0].text}`;
  return (
    <li className="link-row" aria-label={name}>
      <div className="row">
        <Link className="grow truncate" to="/flows/$name" params={{ name }} search={{ project }}>
          <b>{name}</b> <span className="muted">{definition?.description}</span>
        </Link>
        {latest && <StateMark state={latest.state} />}
      </div>
      <p className="small muted">
        <Sentence text={when} />
        {next && ` · next ${clock(next, timeZone)}`}
        {latest && " · last "}
        {latest && <Ago at={latest.created} />}
      </p>
      {(problem || trouble) && (
        <p className={`small ${problem ? "bad" : "needs-you"}`}>
          <Sentence text={problem ?? trouble?.text ?? ""} />
        </p>
      )}
    </li>
  );
}

function NewFlow({ beginning, onClose }: { beginning: Beginning; onClose: () => void }) {
  const { title, text = "", definition, dialog } = beginning;
  const [scope, navigate, projects] = [useScope(), useNavigate(), useProjects().filter(({ path }) => path)];
  const flows = useLive((state) => state.flows);
  const unsaved = useUnsavedFlows();
  const [typed, setTyped] = useState(beginning.name);
  const isForAll = !!definition && Object.values(definition.steps ?? {}).every((step) => step.summary);
  const [project, setProject] = useState(isForAll ? "" : (scope ?? projects[0]?.slug ?? ""));
  const open = useMutation({
    async mutationFn() {
      const name = slugOf(typed);
      if (!name) throw new Error("It needs a name with a letter or a digit.");
      if (flows.some((flow) => flow.name === name)) throw new Error(`There is already a flow \`${name}\`.`);
      if (unsaved.includes(name))
        throw new Error(
          `You have begun a flow \`${name}\`. Open it under “Not saved yet”, or give another name.`,
        );
      beginFlow(name, { text, definition: { ...definition, project: project || undefined } });
      await navigate({ to: "/flows/$name", params: { name }, search: { project: scope, dialog } });
    },
  });
  return (
    <FormDialog title={title} action="Open the editor" call={open} onClose={onClose}>
      <TextField
        label="Name"
        autoFocus
        value={typed}
        onChange={setTyped}
        hint="Nothing runs until you save it."
      />
      <SelectField
        label="Project"
        value={project}
        onChange={setProject}
        options={[
          ...projects.map(({ slug, name }) => ({ value: slug, label: name })),
          { value: "", label: "No one project" },
        ]}
      />
    </FormDialog>
  );
}
