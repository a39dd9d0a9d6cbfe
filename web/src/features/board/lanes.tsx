import { Accessibility, PointerActivationConstraints, PointerSensor } from "@dnd-kit/dom";
import { DragDropProvider, DragOverlay } from "@dnd-kit/react";
import { useEffect, useRef } from "react";
import type { Task } from "@/api/types";
import { CardFace } from "./card";
import { ColumnView } from "./column";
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
    preventActivation: ({ target }) => target instanceof Element && !!target.closest("button"),
  }),
];

interface Props {
  lanes: Lane[];
  scope: string | undefined;
  isSorted: boolean;
}

export function Lanes({ lanes, scope, isSorted }: Props) {
  const pointer = useRef<{ x: number; y: number }>(undefined);
  const aim = () => pointer.current && aimAt(placeAt(pointer.current, lanes), lanes);
  useEffect(() => () => letGo(), []);

  return (
    <DragDropProvider
      sensors={sensors}
      // The cards are links, and their keys and announcements are our own.
      plugins={(defaults) => defaults.filter((plugin) => plugin !== Accessibility)}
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
      <nav className="column-tabs" aria-label="Columns">
        {lanes.map((lane) => (
          <ColumnTab key={lane.status} lane={lane} />
        ))}
      </nav>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the cards inside */}
      <div className="columns" onKeyDown={(event) => onCardKey(event, lanes, isSorted)} onScrollCapture={aim}>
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

/** A phone shows one column at a time. Its tab goes there, and takes a card that is dropped on it. */
function ColumnTab({ lane }: { lane: Lane }) {
  const isAimedAt = useHand((hand) => hand.place?.status === lane.status);
  const column = () => document.querySelector(`.column[data-status="${CSS.escape(lane.status)}"]`);
  return (
    <button
      type="button"
      data-status={lane.status}
      data-aimed={isAimedAt || undefined}
      onClick={() => column()?.scrollIntoView({ inline: "start", block: "nearest" })}
    >
      <span className="truncate">{lane.name}</span>
      <span className="muted">{lane.tasks.length}</span>
    </button>
  );
}

function Announcement() {
  return (
    <p className="visually-hidden" aria-live="assertive">
      {useHand((hand) => hand.announcement)}
    </p>
  );
}
