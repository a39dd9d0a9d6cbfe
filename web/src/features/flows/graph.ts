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

function freeName(flow: Definition, name: string): string {
  const taken = new Set(nodesOf(flow).map(({ id }) => id));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}-${number}`;
  return free;
}

/** A new step follows nothing, so it goes beside the others that start first. */
export function withNode(flow: Definition, table: FlowNode["table"], kind: string, start = {}) {
  const positions = positionsOf(flow);
  const id = freeName(flow, kind.replace("_", "-"));
  const stepRows = [...positions].flatMap(([id, [, y]]) => (flow.steps?.[id] ? [y] : []));
  const rows = [...positions.values()].map(([, y]) => y);
  const hasTriggers = Object.keys(flow.triggers ?? {}).length > 0;
  const y =
    table === "steps"
      ? Math.min(Math.max(-pitch.y, ...rows) + pitch.y, ...stepRows)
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

/** Brings a node back from an earlier state of the flow, with its edges. All else stays as it is now. */
export function restored(flow: Definition, earlier: Definition, id: string): Definition {
  const name = freeName(flow, id);
  const old = renamed(earlier, id, name);
  const node = nodesOf(old).find((it) => it.id === name);
  if (!node) return flow;
  const places = positionsOf(old);
  const moved = new Map([...positionsOf(flow)].filter(([id, at]) => `${at}` !== `${places.get(id)}`));
  const position = node.values.position && freeAt(node.values.position as Position, moved);
  let whole = { ...flow, [node.table]: { ...flow[node.table], [name]: { ...node.values, position } } };
  for (const [to, { after = [] }] of Object.entries(old.steps ?? {})) {
    for (const entry of after) if (edgeOf(entry).from === name) whole = withEdge(whole, entry, to, true);
  }
  return whole;
}
