// The fields of what is selected, or else of the whole flow.

import { Copy, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/button";
import { copy } from "@/ui/copy";
import { Checkbox, TextField, verbatim } from "@/ui/field";
import type { FlowDraft } from "./draft";
import { Problems } from "./explanation";
import { Fields } from "./fields";
import {
  before,
  edgeOf,
  entryOf,
  type FlowNode,
  nodesOf,
  renamed,
  restored,
  withEdge,
  withValues,
} from "./graph";
import { type Definition, flowFields, outletNames } from "./kinds";

interface Props {
  name: string;
  flow: Definition;
  problems: Schemas["FlowProblem"][];
  selected: string | undefined;
  /** What is selected has just been added. */
  isNew: boolean;
  offerUndo: FlowDraft["offerUndo"];
  onSelect: (id: string | undefined) => void;
  onChange: (flow: Definition) => void;
}

export function EditPanel(props: Props) {
  const { flow, problems, selected, onChange } = props;
  const node = nodesOf(flow).find(({ id }) => id === selected);
  if (node) return <NodePanel key={node.id} {...props} node={node} />;
  return (
    <>
      <Fields
        specs={flowFields}
        values={flow}
        agents={[]}
        problems={problems.filter(({ at }) => !at)}
        onChange={(values) => onChange({ ...flow, ...values })}
      />
      <p className="small muted">Select a step or a trigger to change it.</p>
    </>
  );
}

function NodePanel({
  name,
  flow,
  problems,
  node,
  isNew,
  offerUndo,
  onSelect,
  onChange,
}: Props & { node: FlowNode }) {
  const { id, table, kind, values } = node;
  const own = problems.filter(({ at }) => at === id);
  const agents = [...before(flow, id)].filter((other) => flow.steps?.[other]?.kind === "agent");
  const address = `${location.origin}/api/hooks/${name}/${id}`;
  // Not `autoFocus`, which comes while the menu that added it still keeps the page inert.
  useEffect(() => {
    if (isNew) document.querySelector<HTMLElement>(".flow-field .input")?.focus();
  }, [isNew]);
  function rename(next: string | undefined) {
    onChange(renamed(flow, id, next));
    onSelect(next);
  }
  function remove() {
    rename(undefined);
    offerUndo(`Removed ${id}.`, (now) => restored(now, flow, id));
  }
  return (
    <>
      <div className="row">
        <kind.icon className="muted" />
        <h2 className="grow">{kind.label}</h2>
        <Button variant="quiet" icon={Trash2} tip={`Remove ${id}`} onPress={remove} />
      </div>
      <Name id={id} taken={nodesOf(flow).map((it) => it.id)} onRename={rename} />
      <Fields
        specs={kind.fields}
        values={values}
        agents={agents}
        problems={own.filter(({ field }) => field !== "after")}
        onChange={(changed) => onChange(withValues(flow, id, changed))}
      />
      {(values.kind === "webhook" || values.kind === "github") && (
        <div className="row">
          <p className="grow small mono sentence">{address}</p>
          <Button
            variant="quiet"
            icon={Copy}
            tip="Copy its address"
            onPress={() => copy(address, "its address")}
          />
        </div>
      )}
      {table === "steps" && <Sources flow={flow} id={id} onChange={onChange} />}
      <Problems problems={own.filter(({ field }) => field === "after")} unnamed />
    </>
  );
}

/** It changes on leaving the field, since the panel is made anew with it. */
function Name({ id, taken, onRename }: { id: string; taken: string[]; onRename: (id: string) => void }) {
  const [typed, setTyped] = useState(id);
  const isFree = typed === id || !taken.includes(typed);
  const submit = () => typed && isFree && typed !== id && onRename(typed);
  return (
    <TextField
      label="Name"
      {...verbatim}
      value={typed}
      hint={
        typed && isFree
          ? undefined
          : `It is still ${id}. ${typed ? "Another has that name." : "Give it a name."}`
      }
      onChange={(text) => setTyped(text.replace(/[^\w-]/g, "-"))}
      onBlur={submit}
      onKeyDown={({ key }) => key === "Enter" && submit()}
    />
  );
}

/** The same as drawing edges, for a keyboard. */
function Sources({ flow, id, onChange }: { id: string } & Pick<Props, "flow" | "onChange">) {
  const after = flow.steps?.[id]?.after ?? [];
  const others = nodesOf(flow).filter((other) => other.id !== id && !before(flow, other.id).has(id));
  const entries = new Set([
    ...others.flatMap((other) => other.kind.outlets.map((outlet) => entryOf(other.id, outlet))),
    ...after,
  ]);
  if (entries.size === 0) return null;
  return (
    <fieldset className="field">
      <legend>Runs after any of</legend>
      {[...entries].map((entry) => {
        const { from, outlet } = edgeOf(entry);
        return (
          <Checkbox
            key={entry}
            checked={after.includes(entry)}
            onChange={(isThere) => onChange(withEdge(flow, entry, id, isThere))}
          >
            {outlet ? `${from}: ${outletNames[outlet] ?? outlet}` : from}
          </Checkbox>
        );
      })}
    </fieldset>
  );
}
