// A flow as nodes and edges, and the changes that the editor makes to it.

import {
  type Definition,
  type Kind,
  type Outlet,
  type Step,
  stepKinds,
  type Trigger,
  triggerKinds,
} from "./kinds";

export const nodeSize = { width: 232, height: 92 };
const pitch = { x: nodeSize.width + 40, y: nodeSize.height + 56 };

export interface FlowNode {
  id: string;
  table: "triggers" | "steps";
  kind: Kind;
  values: Step | Trigger;
}

export type Position = [number, number];

export function nodesOf(flow: Definition): FlowNode[] {
  return [
    ...Object.entries(flow.triggers ?? {}).map(([id, values]) => ({
      id,
      table: "triggers" as const,
      kind: triggerKinds[values.kind],
      values,
    })),
    ...Object.entries(flow.steps ?? {}).map(([id, values]) => ({
      id,
      table: "steps" as const,
      kind: stepKinds[values.kind],
      values,
    })),
  ];
}

export function entryOf(from: string, outlet: Outlet): string {
  return outlet ? `${from}.${outlet}` : from;
}

export function edgeOf(entry: string) {
  const [from = "", outlet = ""] = entry.split(".");
  return { from, outlet: outlet as Outlet };
}

/** The steps and triggers from which this one can be reached. */
export function before(flow: Definition, id: string, found = new Set<string>()): Set<string> {
  for (const { from } of (flow.steps?.[id]?.after ?? []).map(edgeOf)) {
    if (!found.has(from)) before(flow, from, found.add(from));
  }
  return found;
}

/** What has no position goes in the row below all that leads to it. */
export function positionsOf(flow: Definition): Map<string, Position> {
  const nodes = nodesOf(flow).sort((a, b) => before(flow, a.id).size - before(flow, b.id).size);
  const hasTriggers = nodes.some(({ table }) => table === "triggers");
  const placed = new Map(
    nodes.flatMap(({ id, values }) => (values.position ? [[id, values.position as Position] as const] : [])),
  );
  for (const { id, table } of nodes.filter(({ id }) => !placed.has(id))) {
    const sources = (table === "steps" ? (flow.steps?.[id]?.after ?? []) : []).flatMap((entry) => {
      const position = placed.get(edgeOf(entry).from);
      return position ? [position] : [];
    });
    const top = table === "steps" && hasTriggers ? pitch.y : 0;
    const y = sources.length > 0 ? Math.max(...sources.map(([, y]) => y + pitch.y)) : top;
    placed.set(id, freeAt([sources[0]?.[0] ?? 0, y], placed));
  }
  return placed;
}

function freeAt([x, y]: Position, placed: Map<string, Position>): Position {
  const isTaken = [...placed.values()].some(
    (it) => Math.abs(it[0] - x) < pitch.x && Math.abs(it[1] - y) < nodeSize.height,
  );
  return isTaken ? freeAt([x + pitch.x, y], placed) : [x, y];
}

function mapped(flow: Definition, change: (node: FlowNode) => [string, object] | undefined): Definition {
  const of = (table: string) =>
    Object.fromEntries(
      nodesOf(flow).flatMap((node) => {
        const entry = node.table === table && change(node);
        return entry ? [entry] : [];
      }),
    );
  return {
    ...flow,
    triggers: of("triggers") as Definition["triggers"],
    steps: of("steps") as Definition["steps"],
  };
}

export function withValues(flow: Definition, id: string, values: object): Definition {
  return mapped(flow, (node) => [node.id, node.id === id ? { ...node.values, ...values } : node.values]);
}

/** Nothing may move by itself under the hand that draws. */
export function pinned(flow: Definition, positions = positionsOf(flow)): Definition {
  return mapped(flow, ({ id, values }) => [id, { ...values, position: positions.get(id) }]);
}

export function tidied(flow: Definition): Definition {
  return pinned(flow, new Map());
}

export function withEdge(flow: Definition, entry: string, to: string, isThere: boolean): Definition {
  const exists = (it: string) => nodesOf(flow).some(({ id }) => id === edgeOf(it).from);
  const others = (flow.steps?.[to]?.after ?? []).filter((it) => it !== entry && (!isThere || exists(it)));
  return withValues(flow, to, { after: isThere ? [...others, entry] : others });
}

export function withNode(flow: Definition, table: FlowNode["table"], kind: string, start = {}) {
  const positions = positionsOf(flow);
  let id = kind.replace("_", "-");
  for (let number = 2; positions.has(id); number++) id = `${kind.replace("_", "-")}-${number}`;
  const rows = [...positions.values()].map(([, y]) => y);
  const hasTriggers = Object.keys(flow.triggers ?? {}).length > 0;
  const y =
    table === "steps"
      ? Math.max(-pitch.y, ...rows) + pitch.y
      : Math.min(pitch.y, ...rows) - (hasTriggers ? 0 : pitch.y);
  const others = pinned(flow, positions);
  return {
    id,
    flow: {
      ...others,
      [table]: { ...others[table], [id]: { kind, ...start, position: freeAt([0, y], positions) } },
    },
  };
}

/**
 * With no new name it is removed. Whatever named it follows, unless it would then run at once or in the checkout:
 * that is left as a problem, for a person to decide.
 */
export function renamed(flow: Definition, id: string, name: string | undefined): Definition {
  const follow = <T extends string | null | undefined>(other: T) => (other === id ? (name ?? id) : other);
  return mapped(flow, ({ id: own, table, values }) => {
    if (own === id && !name) return undefined;
    if (table === "triggers") return [follow(own), values];
    const step = values as Step;
    const edges = (step.after ?? []).map(edgeOf);
    const left = edges.filter(({ from }) => name || from !== id);
    const after = (left.length > 0 || !flow.steps?.[id] ? left : edges).map(({ from, outlet }) =>
      entryOf(follow(from), outlet),
    );
    return [follow(own), { ...step, after, in: follow(step.in), of: follow(step.of) }];
  });
}
