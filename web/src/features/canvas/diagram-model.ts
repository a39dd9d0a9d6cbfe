// The diagram's things and arrows, worked out from the live state.

import { type BoardState, taskKey } from "@/api/board-state";
import type { Session, Task } from "@/api/types";
import { groupKey, parentOf, withParents } from "@/parts/group-names";
import type { Thing } from "./geometry";

export interface Shape extends Thing {
  kind: "package" | "group" | "agent" | "queue";
  /** A package's or a group's name, an agent's session, or a queue's project. */
  name: string;
}

export interface Arrow {
  from: string;
  to: string;
  label: string;
}

const agentSize = { width: 280, height: 132 };
const leastFrame = { width: 220, height: 84 };
/** A queue's note lists so many. */
export const mostListed = 5;

const handedOver = { asked: "asked", forwarded: "sent output to", forked: "forked" };

export function isQueued({ run }: Task): boolean {
  return run?.phase === "queued";
}

/** Each frame comes before what is in it. */
export function diagramOf(
  state: Pick<BoardState, "projects" | "groups" | "sessions" | "tasks">,
  scope: string | undefined,
) {
  const sessions = [...state.sessions.values()]
    .filter(({ archived, project }) => !archived && (!scope || project === scope))
    .sort((a, b) => a.created.localeCompare(b.created));
  const queued = [...state.tasks.values()].filter(isQueued);
  const arrows = [
    ...sessions.flatMap((session) => arrowsTo(session, state.tasks)),
    ...queued.flatMap(({ run, project }) =>
      run?.queuedBy ? { from: `card:${run.queuedBy}`, to: `queue:${project}`, label: "queued" } : [],
    ),
  ];

  const known = new Set(state.projects.map(({ slug }) => slug));
  const byProject = Map.groupBy(sessions, ({ project }) => (project && known.has(project) ? project : ""));
  const projects = state.projects.filter(({ slug }) => !scope || slug === scope);
  const packages = [...projects, ...(byProject.has("") ? [{ slug: "", name: "No project" }] : [])];
  const shapes = packages.flatMap(({ slug, name }): Shape[] => {
    const own = byProject.get(slug) ?? [];
    const frameOf = (group?: string | null) =>
      group ? `frame:${slug}/${groupKey(group)}` : `package:${slug}`;
    const waiting = queued.filter(({ project }) => project === slug).length;
    const queueSize = { width: agentSize.width, height: 48 + 20 * Math.min(waiting, mostListed + 1) };
    return [
      { key: frameOf(), kind: "package", name, size: leastFrame },
      ...withParents(own.flatMap(({ group }) => group ?? [])).map(
        (name): Shape => ({
          key: frameOf(name),
          kind: "group",
          name,
          within: frameOf(parentOf(name)),
          size: leastFrame,
        }),
      ),
      ...own.map(({ id, group }): Shape => {
        const key = `card:${id}`;
        return {
          key,
          kind: "agent",
          name: id,
          within: frameOf(group),
          beside: arrows.find(({ to }) => to === key)?.from,
          size: agentSize,
        };
      }),
      ...(waiting > 0
        ? [{ key: `queue:${slug}`, kind: "queue", name: slug, within: frameOf(), size: queueSize } as const]
        : []),
    ];
  });

  // One arrow says all that one has handed to another.
  const keys = new Set(shapes.map(({ key }) => key));
  const drawn = arrows.filter(({ from, to }) => from !== to && keys.has(from) && keys.has(to));
  const pairs = [...Map.groupBy(drawn, ({ from, to }) => `${from} ${to}`).values()];
  return {
    shapes,
    arrows: pairs.map((all) => ({
      ...(all[0] as Arrow),
      label: [...new Set(all.map(({ label }) => label))].join(", "),
    })),
  };
}

function arrowsTo({ id, parent, handovers, project, task }: Session, tasks: BoardState["tasks"]): Arrow[] {
  const taskOf = (id: string | null | undefined) =>
    project && id ? tasks.get(taskKey({ project, id })) : undefined;
  const { run, blockedBy = [] } = taskOf(task) ?? {};
  const isItsRun = run?.session === id;
  const sources: [string | null | undefined, string][] = [
    [parent, "started"],
    [isItsRun ? run.queuedBy : undefined, "queued"],
    [run?.crossReview?.session === id ? run.session : undefined, "is reviewed by"],
    ...(isItsRun ? blockedBy : []).map((before): [string | null | undefined, string] => [
      taskOf(before)?.run?.session,
      "came before",
    ]),
    ...handovers.map(({ from, how }): [string, string] => [from, handedOver[how]]),
  ];
  return sources.flatMap(([from, label]) => (from ? { from: `card:${from}`, to: `card:${id}`, label } : []));
}
