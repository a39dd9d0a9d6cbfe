import { Accessibility, defaultPreset, PointerActivationConstraints, PointerSensor } from "@dnd-kit/dom";
import { DragDropProvider, DragOverlay } from "@dnd-kit/react";
import { useEffect, useRef } from "react";
import { useMay } from "@/api/may";
import type { Task } from "@/api/types";
import { useIsNarrow } from "@/ui/narrow";
import { CardFace } from "./card";
import { ColumnView } from "./column";
import { ColumnTabs } from "./column-tabs";
import { drop } from "./drop";
import { aimAt, letGo, placeAt, useHand } from "./hand";
import { onCardKey } from "./keyboard";
import type { Lane } from "./use-lanes";

const { Delay, Distance } = PointerActivationConstraints;

// A finger holds first, so that it can still scroll. A mouse must move, so that a slow click still opens.
const sensors = [
  PointerSensor.configure({
    activationConstraints: ({ pointerType }) =>
      pointerType === "touch" ? [new Delay({ value: 250, tolerance: 8 })] : [new Distance({ value: 5 })],
    preventActivation: ({ target }) => target instanceof Element && !!target.closest("button, label"),
  }),
];

// The cards are links, and their keys and announcements are our own.
const plugins = defaultPreset.plugins.filter((plugin) => plugin !== Accessibility);

interface Props {
  lanes: Lane[];
  scope: string | undefined;
  isSorted: boolean;
}

export function Lanes({ lanes, scope, isSorted }: Props) {
  const pointer = useRef<{ x: number; y: number }>(undefined);
  const aim = () => pointer.current && aimAt(placeAt(pointer.current, lanes), lanes);
  const may = useMay();
  const isNarrow = useIsNarrow();
  useEffect(() => () => letGo(), []);

  return (
    <DragDropProvider
      sensors={sensors}
      plugins={plugins}
      onDragStart={({ operation }) => useHand.setState({ held: operation.source?.data as Task })}
      onDragMove={({ to }) => {
        pointer.current = to;
        aim();
      }}
      onDragEnd={({ canceled, nativeEvent }) => {
        if (nativeEvent instanceof PointerEvent)
          pointer.current = { x: nativeEvent.clientX, y: nativeEvent.clientY };
        aim();
        pointer.current = undefined;
        if (canceled) letGo("Put back.");
        else void drop(lanes, isSorted);
      }}
    >
      {isNarrow && <ColumnTabs lanes={lanes} />}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the cards inside */}
      <div
        className="columns"
        onKeyDown={(event) => onCardKey(event, lanes, isSorted, may("tasks:control"))}
        onScrollCapture={aim}
      >
        {lanes.map((lane) => (
          <ColumnView key={lane.status} lane={lane} scope={scope} />
        ))}
      </div>
      <DragOverlay className="card-in-hand" dropAnimation={null}>
        {(source) => <CardFace task={source.data as Task} />}
      </DragOverlay>
      <Announcement />
    </DragDropProvider>
  );
}

function Announcement() {
  return (
    <p className="visually-hidden" aria-live="assertive">
      {useHand((hand) => hand.announcement)}
    </p>
  );
}
