// What is on a canvas: a frame for each group, a card for each session, and the stickies.

import type { Schemas, Session } from "@/api/types";
import { groupKey, lineage, parentOf, withParents } from "@/parts/group-names";
import type { Box, Size, Spacing, Thing } from "./geometry";

export type Kind = "frame" | "card" | "sticky";
export type Places = Record<string, Schemas["Place"]>;
export type Card = Pick<Session, "id" | "group"> & { beside: string | undefined };

export const spacing: Spacing = { gap: 32, reach: 32, margin: 24, head: 60 };

/** A card's terminal then has 80 columns and 24 rows. */
export const usualSizes: Record<Kind, Size> = {
  frame: { width: 480, height: 240 },
  card: { width: 672, height: 484 },
  sticky: { width: 300, height: 220 },
};

export const leastSizes: Record<Kind, Size> = {
  frame: { width: 240, height: 120 },
  card: { width: 320, height: 180 },
  sticky: { width: 140, height: 90 },
};

export function kindOf(key: string): Kind {
  return key.slice(0, key.indexOf(":")) as Kind;
}

/** A session's id, a sticky's, or a group's name. */
export function nameOf(key: string): string {
  return key.slice(key.indexOf(":") + 1);
}

export function cardOf({ id, group, parent, handovers }: Session): Card {
  const source = parent ?? handovers.find(({ how }) => how === "forked")?.from;
  return { id, group, beside: source && `card:${source}` };
}

export interface Contents {
  cards: Card[];
  stickies: string[];
  groups: string[];
  /** Without it, only the groups that have a card or a place here are shown. */
  showsAllGroups: boolean;
}

/** Each frame comes before what is in it. A place in a frame that the thing has left does not count. */
export function thingsOf({ cards, stickies, groups, showsAllGroups }: Contents, places: Places): Thing[] {
  const inUse = cards.flatMap(({ group }) => group ?? []);
  const shown = new Set(
    [...inUse, ...groups.filter((name) => showsAllGroups || places[`frame:${name}`])]
      .flatMap(lineage)
      .map(groupKey),
  );
  const names = withParents([...groups, ...inUse]).filter((name) => shown.has(groupKey(name)));
  const frames = new Map(names.map((name) => [groupKey(name), `frame:${name}`]));

  function thing(key: string, group: string | null | undefined, beside?: string): Thing {
    const { at, size } = places[key] ?? {};
    const within = frames.get(groupKey(group ?? ""));
    const isStillThere = at && (at.within ? !!within && frames.get(groupKey(at.within)) === within : !within);
    return {
      key,
      within,
      beside,
      at: isStillThere ? { x: at.x, y: at.y } : undefined,
      size: size ?? usualSizes[kindOf(key)],
    };
  }
  return [
    ...names.map((name) => thing(`frame:${name}`, parentOf(name))),
    ...cards.map(({ id, group, beside }) => thing(`card:${id}`, group, beside)),
    ...stickies.map((id) => thing(`sticky:${id}`, places[`sticky:${id}`]?.at?.within)),
  ];
}

export function spotOf({ x, y }: Pick<Box, "x" | "y">, frame: string | undefined): Schemas["Spot"] {
  return { x: Math.round(x), y: Math.round(y), within: frame ? nameOf(frame) : null };
}

/** Where these things now are. */
export function placesOf(things: Thing[], boxes: Map<string, Box>): Places {
  return Object.fromEntries(
    things.map(({ key, within }) => [key, { at: spotOf(boxes.get(key) as Box, within) }]),
  );
}

export function merged(places: Places, change: Places): Places {
  return {
    ...places,
    ...Object.fromEntries(Object.entries(change).map(([key, place]) => [key, { ...places[key], ...place }])),
  };
}
