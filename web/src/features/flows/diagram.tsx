import {
  type Edge,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  type OnNodesChange,
  ReactFlow,
  Position as Side,
  useReactFlow,
} from "@xyflow/react";
import { TriangleAlert, Workflow } from "lucide-react";
import { useEffect, useState } from "react";
import type { Schemas } from "@/api/types";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { count } from "@/ui/format";
import { shortcuts } from "@/ui/shortcuts";
import type { FlowDraft } from "./draft";
import {
  edgeOf,
  entryOf,
  type FlowNode,
  nodeSize,
  nodesOf,
  type Position,
  pinned,
  positionsOf,
  renamed,
  restored,
  withEdge,
} from "./graph";
import { type Definition, type Outlet, outletNames } from "./kinds";
import { looks, StateMark } from "./looks";

type Run = Schemas["FlowRun"];
type Data = { node: FlowNode; step?: Schemas["StepRun"]; problem?: string; isRoot: boolean };

interface Props {
  flow: Definition;
  /** Its path is lit. */
  run: Run | undefined;
  problems: Schemas["FlowProblem"][];
  /** A node, or an edge. */
  selected: string | undefined;
  onSelect: (id: string | undefined) => void;
  /** Without it, it is only looked at. */
  onChange: ((flow: Definition) => void) | undefined;
  offerUndo: FlowDraft["offerUndo"];
}

const nodeTypes = { part: Part };
const whole = { maxZoom: 1, padding: 32 };
const leavesBy: Partial<Record<Schemas["StepState"], Outlet>> = {
  passed: "",
  failed: "error",
  yes: "yes",
  no: "no",
};

export function Diagram({ flow, run, problems, selected, onSelect, onChange, offerUndo }: Props) {
  const view = useReactFlow();
  const [inHand, setInHand] = useState(new Map<string, Position>());
  const [edge, selectEdge] = useState<string>();
  const positions = new Map([...positionsOf(flow), ...inHand]);
  const parts = nodesOf(flow);
  const nodes = parts.map((node): Node<Data> => {
    const [x, y] = positions.get(node.id) ?? [0, 0];
    const problem = problems.find(({ at }) => at === node.id)?.text;
    const isRoot = node.table === "steps" && !flow.steps?.[node.id]?.after?.length;
    const data = { node, step: run?.steps[node.id], problem, isRoot };
    return {
      id: node.id,
      type: "part",
      position: { x, y },
      ...nodeSize,
      measured: nodeSize,
      data,
      selected: node.id === selected,
      ariaLabel: node.id,
    };
  });
  const edges = edgesOf(flow, run).map((it) => ({ ...it, selected: it.id === edge }));
  // A new node, or a new layout, is brought into view.
  const shape = parts.map(({ values }) => values.kind + !!values.position).join();
  useEffect(() => void (shape && view.fitView(whole)), [shape, view]);

  const onNodesChange: OnNodesChange<Node<Data>> = (changes) => {
    const moved = new Map(inHand);
    let isDropped = false;
    for (const change of changes.toArray()) {
      if (change.type === "select" && change.selected) pick(change.id, undefined);
      if (change.type !== "position" || !change.position) continue;
      moved.set(change.id, [Math.round(change.position.x), Math.round(change.position.y)]);
      isDropped ||= change.dragging === false;
    }
    if (isDropped) onChange?.(pinned(flow, new Map([...positions, ...moved])));
    if (moved.size > 0) setInHand(isDropped ? new Map() : moved);
  };
  function connect(from: string, handle: string | null | undefined, to: string) {
    const entry = entryOf(from, (handle === "then" ? "" : handle) as Outlet);
    if (from !== to && flow.steps?.[to]) onChange?.(withEdge(pinned(flow), entry, to, true));
  }
  function pick(node: string | undefined, edge: string | undefined) {
    onSelect(node);
    selectEdge(edge);
  }
  const [entry, target] = edges.find((it) => it.selected)?.id.split(" ") ?? [];
  function remove() {
    const earlier = pinned(flow);
    if (entry && target) {
      onChange?.(withEdge(earlier, entry, target, false));
      offerUndo("Removed the edge.", (now) => withEdge(now, entry, target, true));
    } else if (selected) {
      onChange?.(renamed(earlier, selected, undefined));
      offerUndo(`Removed ${selected}.`, (now) => restored(now, earlier, selected));
    }
    pick(undefined, undefined);
  }
  useCommands([
    !!onChange && (!!entry || nodes.some((it) => it.selected)) && { ...shortcuts.Flows.remove, run: remove },
  ]);

  return (
    <div className="flow-diagram">
      <ReactFlow
        aria-label="Diagram of the flow"
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        onNodesChange={onNodesChange}
        onEdgeClick={(_, { id }) => pick(undefined, id)}
        onPaneClick={() => pick(undefined, undefined)}
        onConnect={({ source, sourceHandle, target }) => connect(source, sourceHandle, target)}
        onConnectEnd={(event, { isValid, fromHandle }) => {
          const { clientX, clientY } = "changedTouches" in event ? (event.changedTouches[0] as Touch) : event;
          const to = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(".react-flow__node")
            ?.dataset.id;
          if (!isValid && to && fromHandle?.type === "source") connect(fromHandle.nodeId, fromHandle.id, to);
        }}
        nodesDraggable={!!onChange}
        nodesConnectable={!!onChange}
        edgesFocusable={false}
        elevateEdgesOnSelect={false}
        connectionRadius={60}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        panOnScroll
        minZoom={0.2}
        fitView
        fitViewOptions={whole}
      />
      {nodes.length === 0 && (
        <Empty
          icon={Workflow}
          title="It has no step yet"
          text="Add steps, and drag from the foot of one to the next."
        />
      )}
    </div>
  );
}

function edgesOf(flow: Definition, run: Run | undefined): Edge[] {
  const parts = new Map(nodesOf(flow).map((node) => [node.id, node]));
  // A step that follows nothing starts with every trigger. From further down, that would seem to come from a step.
  const positions = positionsOf(flow);
  const heightOf = (id: string) => positions.get(id)?.[1] ?? 0;
  const top = Math.min(...Object.keys(flow.steps ?? {}).map(heightOf)) + nodeSize.height;
  const implied = (to: string) => (heightOf(to) < top ? Object.keys(flow.triggers ?? {}) : []);
  return Object.entries(flow.steps ?? {}).flatMap(([to, { after = [] }]) =>
    (after.length > 0 ? [...new Set(after)] : implied(to)).flatMap((entry) => {
      const { from, outlet } = edgeOf(entry);
      const source = parts.get(from);
      if (!source?.kind.outlets.includes(outlet)) return [];
      const state = run?.steps[from]?.state;
      const isTaken =
        source.table === "triggers"
          ? !!run && (run.input.trigger ?? from) === from
          : !!state && leavesBy[state] === outlet;
      return {
        id: `${entry} ${to}`,
        source: from,
        sourceHandle: outlet || "then",
        target: to,
        className: `${isTaken ? "taken" : ""} ${after.length > 0 ? "" : "implied"}`,
        ariaLabel: `${entry} leads to ${to}${isTaken ? ", taken" : ""}`,
        markerEnd: { type: MarkerType.ArrowClosed, color: isTaken ? "var(--accent)" : "var(--muted)" },
      };
    }),
  );
}

function Part({ data: { node, step, problem, isRoot }, isConnectable }: NodeProps<Node<Data>>) {
  const { id, table, kind, values } = node;
  const given = kind.fields
    .map(({ key }) =>
      key === "minutes" && values.minutes
        ? count(values.minutes, "minute")
        : values[key as keyof typeof values],
    )
    .find((it) => typeof it !== "boolean" && String(it ?? ""));
  const words = step?.line || problem || String(given ?? kind.label);
  const Icon = problem ? TriangleAlert : kind.icon;
  return (
    <div
      className={`flow-node ${table}`}
      data-tone={problem ? "bad" : step && looks[step.state].tone}
      data-kind={values.kind}
    >
      {table === "steps" && <Handle type="target" position={Side.Top} isConnectable={isConnectable} />}
      <div className="row">
        <Icon className={problem ? "bad" : "muted"} />
        <b className="grow truncate">{id}</b>
        {step ? (
          <StateMark state={step.state} />
        ) : (
          <span className="small muted">{isRoot ? "Starts first" : table === "triggers" && kind.label}</span>
        )}
      </div>
      <p className={`small ${problem ? "bad" : "muted"}`}>{words.replaceAll("`", "")}</p>
      <div className="flow-outlets small muted">
        {kind.outlets.map((outlet) => (
          <span key={outlet}>
            {kind.outlets.length > 1 && outletNames[outlet]}
            <Handle
              id={outlet || "then"}
              type="source"
              position={Side.Bottom}
              isConnectable={isConnectable}
            />
          </span>
        ))}
      </div>
    </div>
  );
}
