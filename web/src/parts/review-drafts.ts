import { taskKey } from "@/api/board-state";
import type { Schemas, TaskName } from "@/api/types";
import { useStored } from "@/ui/stored";

/** A line comment that has not been sent. */
export type Draft = Schemas["LineComment"] & {
  id: string;
  /** The git object that its line number counts in, if that is known. */
  version?: string;
};

/** Where a draft is. The rows depend on no more, so that typing does not lay them out again. */
export type Place = Omit<Draft, "text">;

const none: Draft[] = [];

export function useDrafts(task: TaskName) {
  return useStored(`review:${taskKey(task)}`, none);
}

/** The version of the work that was last on show, which is the one that a review is about. */
export function useLastRead(task: TaskName) {
  return useStored(`read:${taskKey(task)}`, "");
}

export function isWritten(draft: Draft): boolean {
  return draft.text.trim() !== "";
}
