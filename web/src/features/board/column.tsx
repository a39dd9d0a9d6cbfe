import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { memo, useCallback, useEffect, useMemo, useRef } from "react";
import { taskKey } from "@/api/board-state";
import type { Task } from "@/api/types";
import { StatusRing } from "@/parts/status-ring";
import { Card } from "./card";
import { useHand } from "./hand";
import type { Lane } from "./use-lanes";

export const ColumnView = memo(function ColumnView({
  lane,
  scope,
}: {
  lane: Lane;
  scope: string | undefined;
}) {
  const { status, name, tasks } = lane;
  const scroller = useRef<HTMLDivElement>(null);
  const aimedAt = useHand((hand) => (hand.place?.status === status ? hand.place.index : undefined));

  // The card in hand must stay in the DOM however far the column scrolls.
  const keys = useMemo(() => tasks.map(taskKey), [tasks]);
  const kept = useHand((hand) => keys.indexOf(hand.held ? taskKey(hand.held) : (hand.current ?? "")));
  const rows = useVirtualizer({
    count: tasks.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keys[index] ?? index, [keys]),
    estimateSize: () => 72,
    overscan: 4,
    paddingStart: 4,
    useFlushSync: false,
    rangeExtractor: useCallback(
      (range: Range) => {
        const shown = defaultRangeExtractor(range);
        return kept < 0 || shown.includes(kept) ? shown : [...shown, kept].sort((a, b) => a - b);
      },
      [kept],
    ),
  });

  useEffect(() => {
    if (aimedAt === undefined || !useHand.getState().byKeyboard) return;
    scroller.current?.scrollIntoView({ inline: "nearest", block: "nearest" });
    if (tasks.length > 0) rows.scrollToIndex(Math.min(aimedAt, tasks.length - 1));
  }, [aimedAt, rows, tasks.length]);

  const shown = rows.getVirtualItems();
  const gap =
    aimedAt === tasks.length ? rows.getTotalSize() : shown.find((row) => row.index === aimedAt)?.start;
  return (
    <section
      className="column"
      aria-label={name}
      data-status={status}
      data-aimed={aimedAt !== undefined || undefined}
    >
      <h2 className="row">
        <StatusRing color={lane.color} />
        <span className="truncate">{name}</span>
        <span className="muted">{tasks.length.toLocaleString("en")}</span>
      </h2>
      <div ref={scroller} className="column-scroller">
        <ul className="plain-list" style={{ height: rows.getTotalSize() }}>
          {shown.map(({ key, index, start }) => (
            <li
              key={key}
              ref={rows.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={tasks.length}
              style={{ transform: `translateY(${start}px)` }}
            >
              <Card task={tasks[index] as Task} scope={scope} isFirst={index === 0} />
            </li>
          ))}
        </ul>
        {gap !== undefined && <div className="drop-line" style={{ top: gap }} />}
      </div>
    </section>
  );
});
