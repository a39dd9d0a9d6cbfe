// The things as React Flow's nodes, and what dragging, resizing and selecting them comes to.

import type { Node, OnNodesChange } from "@xyflow/react";
import { useEffect, useMemo, useRef, useState } from "react";
import { useLive } from "@/api/live";
import { toast } from "@/ui/toast";
import { useAttention } from "./attention";
import { type Box, middleOf, overlap, type Thing } from "./geometry";
import { kindOf, nameOf, type Places, placesOf, spacing, spotOf } from "./things";
import type { CanvasLayout } from "./use-layout";

type InHand = Record<string, Partial<Box>>;

const noData = {};

export function useNodes(layout: CanvasLayout) {
  const { things, boxes } = layout;
  const [chosen, select] = useState<ReadonlySet<string>>(new Set());
  // Frames keep their size while something is held, so that it can be taken out of one.
  const [inHand, setInHand] = useState<InHand>({});
  const held = useRef<InHand>({});
  const selected = useMemo(() => things.filter(({ key }) => chosen.has(key)), [things, chosen]);

  useEffect(() => {
    const only = selected.length === 1 ? selected[0] : undefined;
    const frame = only && (kindOf(only.key) === "frame" ? only.key : only.within);
    useAttention.setState({ current: only?.key, group: frame && nameOf(frame) });
    return () => useAttention.setState({ current: undefined, group: undefined });
  }, [selected]);

  const nodes = useMemo(
    () =>
      things.map(({ key, within }): Node => {
        const { x, y, ...size } = { ...(boxes.get(key) as Box), ...inHand[key] };
        const type = kindOf(key);
        return {
          id: key,
          type,
          data: noData,
          parentId: within,
          position: { x, y },
          ...size,
          measured: size,
          selected: chosen.has(key),
          dragHandle: ".canvas-grip",
          domAttributes: {
            "aria-labelledby": `title-${encodeURIComponent(key)}`,
            "aria-roledescription": type === "sticky" ? "note" : type,
          },
          // A frame's inside belongs to the canvas.
          style: type === "frame" ? { pointerEvents: "none" } : undefined,
        };
      }),
    [things, boxes, inHand, chosen],
  );

  const onNodesChange: OnNodesChange = (changes) => {
    let isDropped = false;
    const hold = (key: string, part: Partial<Box> | undefined) => {
      held.current = { ...held.current, [key]: { ...held.current[key], ...part } };
    };
    for (const change of changes.toArray()) {
      if (change.type === "select") {
        select(
          (keys) =>
            new Set(change.selected ? [...keys, change.id] : [...keys].filter((key) => key !== change.id)),
        );
      } else if (change.type === "position") {
        hold(change.id, change.position);
        isDropped ||= change.dragging === false;
      } else if (change.type === "dimensions" && change.resizing !== undefined) {
        hold(change.id, change.dimensions);
        isDropped ||= !change.resizing;
      }
    }
    if (isDropped) {
      drop(held.current, layout);
      held.current = {};
    }
    setInHand((before) => (Object.keys({ ...before, ...held.current }).length > 0 ? held.current : before));
  };
  return { nodes, onNodesChange, selected, select };
}

/** A group brings its settings with it, so joining or leaving one is said, and can be undone. */
function drop(inHand: InHand, layout: CanvasLayout) {
  const change = dropped(inHand, layout);
  const regrouped = layout.things.filter(({ key }) => kindOf(key) === "card" && nameOf(key) in change.groups);
  const before = {
    places: placesOf(regrouped, layout.boxes),
    groups: Object.fromEntries(
      regrouped.map(({ key, within }) => [nameOf(key), within ? nameOf(within) : null]),
    ),
  };
  const joined = Object.values(change.groups).find(Boolean);
  void layout.edit(change).then((isSaved) => {
    if (!isSaved || regrouped.length === 0) return;
    toast(joined ? `Moved into ${joined}.` : "Moved out of its group.", {
      title: "Undo",
      run: () => layout.edit(before),
    });
  });
}

/** A card or a sticky joins the innermost frame that its middle is over. A frame stays in its own. */
function dropped(inHand: InHand, { things, boxes, whole }: CanvasLayout) {
  const places: Places = {};
  const groups: Record<string, string | null> = {};
  const cornerOf = (frame: string | undefined) => whole.get(frame ?? "") ?? { x: 0, y: 0 };
  const frames = things.filter(({ key }) => kindOf(key) === "frame" && !inHand[key]);

  // The arrow keys also report what a frame carries.
  const carried = new Set<string | undefined>();
  for (const { key, within } of things) if (inHand[within ?? ""] || carried.has(within)) carried.add(key);

  for (const thing of things.filter(({ key }) => inHand[key] && !carried.has(key))) {
    const { key, within } = thing;
    const { x, y, width, height } = { ...(boxes.get(key) as Box), ...inHand[key] };
    const box = { x: x + cornerOf(within).x, y: y + cornerOf(within).y, width, height };
    const isResized = inHand[key]?.width !== undefined;
    const middle = { ...middleOf(box), width: 1, height: 1 };
    const under = frames.findLast((frame) => overlap(whole.get(frame.key) as Box, middle))?.key;
    const frame = isResized || kindOf(key) === "frame" || !mayJoin(thing, under) ? within : under;
    if (frame === within && under !== within && kindOf(key) === "card" && !isResized) continue;

    const at = { x: box.x - cornerOf(frame).x, y: box.y - cornerOf(frame).y };
    const inside = frame ? { x: Math.max(at.x, spacing.margin), y: Math.max(at.y, spacing.head) } : at;
    // What would stick out of its frame is cut off, so that the opposite corner stays.
    const size = { width: width - (inside.x - at.x), height: height - (inside.y - at.y) };
    places[key] = { at: spotOf(inside, frame), ...(isResized && { size }) };
    if (frame !== within && kindOf(key) === "card") groups[nameOf(key)] = frame ? nameOf(frame) : null;
  }
  return { places, groups };
}

function mayJoin({ key, within }: Thing, frame: string | undefined): boolean {
  const task = frame !== within && useLive.getState().sessions.get(nameOf(key))?.task;
  if (task) toast(`This card stays in the group of its task, ${task}.`);
  return !task;
}
