import { useVirtualizer } from "@tanstack/react-virtual";
import { useCallback, useLayoutEffect, useMemo, useState } from "react";
import type { PlacedRow } from "./file-section";
import { estimatedHeight, type FileView, type Row, rowsOf } from "./rows";

/** Lays the files out in whatever scrolls around `list`, and returns those that are near the window. */
export function useVirtualRows(list: HTMLElement | null, files: FileView[], isSplit: boolean) {
  const { rows, spans } = useMemo(() => {
    const rows: Row[] = [];
    const spans = new Map<FileView, { header: number; gap: number }>();
    for (const file of files) {
      const header = rows.length;
      for (const row of rowsOf(file, isSplit)) rows.push(row);
      spans.set(file, { header, gap: rows.length - 1 });
    }
    return { rows, spans };
  }, [files, isSplit]);

  const scroller = useMemo(() => scrollerAround(list), [list]);
  const [margin, setMargin] = useState(0);
  useLayoutEffect(() => {
    if (!list || !scroller) return;
    const above =
      list.getBoundingClientRect().top - scroller.getBoundingClientRect().top + scroller.scrollTop;
    if (Math.abs(above - margin) > 2) setMargin(above);
  });

  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller,
    initialOffset: () => scroller?.scrollTop ?? 0,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => estimatedHeight(rows[index] as Row),
    scrollMargin: margin,
    overscan: 24,
    useFlushSync: false,
  });

  const near = new Map<FileView, PlacedRow[]>();
  const items = virtualizer.getVirtualItems();
  const startOf = (index: number) => virtualizer.measurementsCache[index]?.start ?? 0;
  const topOf = (file: FileView) => startOf(spans.get(file)?.header ?? 0);
  const bottomOf = (file: FileView) => startOf(spans.get(file)?.gap ?? 0);
  for (const { index, start } of items) {
    const row = rows[index] as Row;
    const placed = near.get(row.file) ?? [];
    near.set(row.file, placed);
    if (row.type !== "header" && row.type !== "gap")
      placed.push({ row, index, top: start - topOf(row.file) });
  }

  const scrollTop = () => scroller?.scrollTop ?? 0;
  return {
    height: virtualizer.getTotalSize(),
    measure: virtualizer.measureElement,
    sections: [...near].map(([file, rows]) => ({
      file,
      rows,
      box: { top: topOf(file) - margin, height: bottomOf(file) - topOf(file) },
    })),
    /** The file at the top of the window. */
    topFile: () => files.find((file) => bottomOf(file) > scrollTop()),
    isScrolledInto: (file: FileView) => topOf(file) < scrollTop(),
    scrollTo: (file: FileView) => scroller?.scrollTo({ top: topOf(file) }),
  };
}

function scrollerAround(element: HTMLElement | null): HTMLElement | null {
  const parent = element?.parentElement ?? null;
  return !parent || getComputedStyle(parent).overflowY === "auto" ? parent : scrollerAround(parent);
}
