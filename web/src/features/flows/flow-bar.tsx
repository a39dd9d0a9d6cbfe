// What can be done to the whole flow.

import { useMutation } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { ArrowLeft, Ellipsis, LayoutGrid, Play, Plus, Sparkles, Trash2, Undo2, Zap } from "lucide-react";
import { useState } from "react";
import { api, ofName, ok } from "@/api/client";
import { useMay } from "@/api/may";
import { useOnTheirWay } from "@/api/on-their-way";
import type { Flow, Schemas } from "@/api/types";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Sentence } from "@/ui/error-text";
import { Checkbox, TextField } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { count } from "@/ui/format";
import { Menu } from "@/ui/menu";
import { shortcuts } from "@/ui/shortcuts";
import { toast, toastError } from "@/ui/toast";
import { changeFlow, runFlow, saveFlow } from "./calls";
import type { FlowDraft } from "./draft";
import { type FlowNode, tidied, withNode } from "./graph";
import { type Kind, stepKinds, triggerKinds } from "./kinds";

interface Props {
  name: string;
  /** Until it has been saved there is none. */
  flow: Flow | undefined;
  editing: FlowDraft;
  onShow: (view: { tab?: string; run?: string; dialog?: string }) => void;
  onAdded: (id: string) => void;
}

export function FlowBar({ name, flow, editing, onShow, onAdded }: Props) {
  const { definition, problems, unsaved, save, edit, setUnsaved } = editing;
  const [project, navigate] = [useScope(), useNavigate()];
  const may = useMay();
  const [mayEdit, mayRun] = [may("admin"), may("flows:run")];
  const [issue, setIssue] = useState<string>();
  const [switches, show] = useOnTheirWay<boolean>();
  const run = useMutation({
    mutationFn: (body: Schemas["NewFlowRun"]) => save.mutateAsync(false).then(() => runFlow(name, body)),
    onSuccess: ({ id }) => [setIssue(undefined), onShow({ run: id })],
    onError: (error) => issue === undefined && toastError(error),
  });
  const adding = (table: FlowNode["table"], kinds: Record<string, Kind>) =>
    Object.entries(kinds).map(([kind, { label, icon, start }]) => ({
      title: label,
      icon,
      run() {
        const added = withNode(definition ?? {}, table, kind, start);
        edit(added.flow);
        onAdded(added.id);
      },
    }));
  const [triggers, steps] = [adding("triggers", triggerKinds), adding("steps", stepKinds)];
  const leave = () => navigate({ to: "/flows", search: { project } });
  function discard() {
    setUnsaved(undefined);
    toast("Dropped your changes.", { title: "Undo", run: () => setUnsaved(unsaved) });
  }
  async function remove() {
    const { text } = await ok(api.DELETE("/api/flows/{name}", { params: ofName(name) }));
    setUnsaved(undefined);
    toast(`Removed ${name}.`, {
      title: "Undo",
      run: () => saveFlow(name, { draft: { text } }).catch(toastError),
    });
    await leave();
  }
  const needsIssue = Object.values(definition?.steps ?? {}).some((step) => step.resolves);
  const keys = shortcuts.Flows;
  const start = { ...keys.run, icon: Play, run: () => (needsIssue ? setIssue("") : run.mutate({})) };
  const design = { ...keys.design, icon: Sparkles, run: () => onShow({ dialog: "design" }) };
  const saving = { ...keys.save, run: () => save.mutate(false, { onError: toastError }) };
  const more = [
    !!definition && { title: "Tidy up", icon: LayoutGrid, run: () => edit(tidied(definition)) },
    !!unsaved && { title: "Drop my changes", icon: Undo2, run: discard },
    !!flow && { title: "Remove the flow", icon: Trash2, run: () => remove().catch(toastError) },
  ].filter((entry) => !!entry);
  const additions = definition
    ? [...steps, ...triggers].map((it) => ({ ...it, title: `Add to the flow: ${it.title}` }))
    : [];
  useCommands([
    mayRun && problems.length === 0 && !run.isPending && start,
    ...(mayEdit ? [design, !!unsaved && saving, ...more, ...additions] : []),
  ]);

  return (
    <>
      <header className="flow-bar row wrap">
        <Link
          className="button quiet icon-only"
          to="/flows"
          search={{ project }}
          aria-label="All flows"
          title="All flows"
        >
          <ArrowLeft />
        </Link>
        <h1 className="truncate">{name}</h1>
        {Object.keys(definition?.triggers ?? {}).length > 0 && (
          <Checkbox
            checked={switches.at(-1) ?? (definition?.enabled !== false && !flow?.held)}
            disabled={!mayEdit}
            onChange={(isOn) => show(isOn, editing.switchOn(isOn)).catch(toastError)}
          >
            On
          </Checkbox>
        )}
        <span className="flow-problem-count">
          {problems.length > 0 && (
            <button
              type="button"
              className="chip bad"
              onClick={() => onShow({ tab: mayRun ? "explain" : "file" })}
            >
              {count(problems.length, "problem")}
            </button>
          )}
        </span>
        {mayEdit && (
          <>
            <Menu entries={triggers}>
              <Button icon={Zap} isDisabled={!definition}>
                Trigger
              </Button>
            </Menu>
            <Menu entries={steps}>
              <Button icon={Plus} isDisabled={!definition}>
                Step
              </Button>
            </Menu>
            <Button
              icon={Sparkles}
              tip={design.title}
              aria-label={design.title}
              keys={design.keys}
              onPress={design.run}
            >
              <span className="wide-only">{design.title}</span>
            </Button>
          </>
        )}
        {mayRun && (
          <Button
            icon={Play}
            keys={start.keys}
            isDisabled={problems.length > 0}
            isPending={run.isPending}
            onPress={start.run}
          >
            {unsaved ? "Save and run" : "Run"}
          </Button>
        )}
        {unsaved && (
          <Button variant="primary" keys={saving.keys} isPending={save.isPending} onPress={saving.run}>
            Save
          </Button>
        )}
        {mayEdit && (
          <Menu entries={more}>
            <Button variant="quiet" icon={Ellipsis} tip="More" />
          </Menu>
        )}
      </header>
      {editing.isBehind && (
        <div className="flow-notice row wrap" role="status">
          <p className="grow">Its file has changed since you began.</p>
          <Button onPress={discard}>Take the file</Button>
          <Button onPress={() => save.mutate(true, { onError: toastError })}>Save mine over it</Button>
        </div>
      )}
      {flow?.trouble && flow.problems.length === 0 && (
        <div className="flow-notice row wrap" role="status">
          <p className="grow needs-you">
            <Sentence text={flow.trouble.text} />
          </p>
          {mayRun && (
            <Button onPress={() => changeFlow(name, { dismiss: true }).catch(toastError)}>Dismiss</Button>
          )}
        </div>
      )}
      {issue !== undefined && (
        <FormDialog
          title={`Run ${name}`}
          action="Run"
          call={{ ...run, mutate: () => run.mutate({ issue: Number(issue.replace("#", "")) || undefined }) }}
          onClose={() => setIssue(undefined)}
        >
          <TextField
            label="The issue's number"
            autoFocus
            inputMode="numeric"
            value={issue}
            onChange={setIssue}
          />
        </FormDialog>
      )}
    </>
  );
}
