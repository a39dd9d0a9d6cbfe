import { Accessibility } from "@dnd-kit/dom";
import { DragDropProvider, type DragEndEvent, type DragOverEvent, type DragStartEvent } from "@dnd-kit/react";
import { isSortable } from "@dnd-kit/react/sortable";
import { type ReactNode, useState } from "react";
import type { Session } from "@/api/types";
import type { Lane } from "@/parts/session-lanes";
import { Button } from "@/ui/button";
import { toastError } from "@/ui/toast";
import { move } from "./calls";
import { Card } from "./card";

const page = 20;

// The library's own announcements read out ids.
const announced = Accessibility.configure({
  announcements: {
    dragstart: ({ operation }: DragStartEvent) => `Picked up ${operation.source?.data.title}.`,
    dragover: ({ operation: { source, target } }: DragOverEvent) =>
      target && target.id !== source?.id ? `In the place of ${target.data.title}.` : undefined,
    dragend: ({ canceled }: DragEndEvent) => (canceled ? "Put back." : "Dropped."),
  },
});

interface Props {
  lane: Lane;
  sessions: Session[];
  /** Beside its name. */
  children?: ReactNode;
}

export function LaneView({ lane, sessions: inOrder, children }: Props) {
  // Finished sessions pile up, so there the latest are on top.
  const isReversed = lane === "Finished";
  const sorted = isReversed ? inOrder.toReversed() : inOrder;
  // Only this machine's can be reordered, so they come first.
  const local = sorted.filter(({ host }) => !host);
  const sessions = [...local, ...sorted.filter(({ host }) => host)];
  const [shown, setShown] = useState(page);

  function drop({ canceled, operation: { source } }: DragEndEvent) {
    if (canceled || !isSortable(source) || source.index === source.initialIndex) return;
    const moved = sessions.find(({ id }) => id === source.id);
    const others = local.filter((session) => session !== moved);
    const around = [others[source.index - 1], others[source.index]];
    const [earlier, later] = isReversed ? around.reverse() : around;
    if (moved) move(moved, earlier, later).catch(toastError);
  }

  return (
    <section className="session-lane" aria-label={lane} data-empty={sessions.length === 0 || undefined}>
      <header className="row">
        <h2>{lane}</h2>
        <span className="grow muted">{sessions.length}</span>
        {children}
      </header>
      <DragDropProvider plugins={(defaults) => [...defaults, announced]} onDragEnd={drop}>
        <div className="session-cards">
          {sessions.slice(0, shown).map((session, index) => (
            <Card key={session.id} session={session} lane={lane} index={index} />
          ))}
          {sessions.length > shown && (
            <Button onPress={() => setShown(shown + page)}>
              Show {Math.min(page, sessions.length - shown)} more
            </Button>
          )}
        </div>
      </DragDropProvider>
    </section>
  );
}
