import { useMemo, useRef } from "react";
import { isSameList } from "@/api/live";
import type { Project, Task } from "@/api/types";
import { type Column, columnsOf } from "@/parts/columns";
import { cardsAmong } from "./batches";
import { type Filter, matcher, sorter } from "./filter";
import { useFound } from "./use-found";

/** A column with the cards that it shows. */
export interface Lane extends Column {
  tasks: Task[];
}

/** A lane whose cards have not changed keeps its identity, so it is neither sorted nor rendered again. */
export function useLanes(projects: Project[], tasks: Task[], filter: Filter): Lane[] {
  const known = useRef(new Map<string, { sort?: string; unsorted: Task[]; lane: Lane }>());
  const found = useFound(filter.q);
  return useMemo(() => {
    const byStatus = Map.groupBy(cardsAmong(tasks, matcher(filter, found)), (task) => task.status);
    return columnsOf(projects, byStatus.keys()).map((column) => {
      const unsorted = byStatus.get(column.status) ?? [];
      const last = known.current.get(column.status);
      if (
        last &&
        last.sort === filter.sort &&
        last.lane.name === column.name &&
        last.lane.color === column.color &&
        isSameList(last.unsorted, unsorted)
      ) {
        return last.lane;
      }
      const lane = { ...column, tasks: unsorted.toSorted(sorter(filter.sort)) };
      known.current.set(column.status, { sort: filter.sort, unsorted, lane });
      return lane;
    });
  }, [projects, tasks, filter, found]);
}
