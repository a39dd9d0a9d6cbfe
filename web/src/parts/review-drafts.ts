import type { Schemas } from "@/api/types";
import { useStored } from "@/ui/stored";
import { identityKey, type TaskIdentity } from "./task-identity";

/** A line comment that has not been sent. */
export type Draft = Schemas["LineComment"] & {
  id: string;
  /** The git object that its line number counts in, if that is known. */
  version?: string;
};

/** Where a draft is. The rows depend on no more, so that typing does not lay them out again. */
export type Place = Omit<Draft, "text">;

const none: Draft[] = [];

export function useDrafts(task: TaskIdentity) {
  return useStored(`review:${identityKey(task)}`, none);
}

/** The comments of the last review, and the run that it was about. */
export function useSent(task: TaskIdentity) {
  return useStored<{ run?: string; comments: Draft[] } | undefined>(`sent:${identityKey(task)}`, undefined);
}

/** The version of the work that was last on show, which is the one that a review is about. */
export function useLastRead(task: TaskIdentity) {
  return useStored(`read:${identityKey(task)}`, "");
}

export function isWritten(draft: Draft): boolean {
  return draft.text.trim() !== "";
}

/** A comment away from its diff. */
export function asText({ path, side, line, text }: Draft): string {
  return `${path}, ${side === "old" ? "old " : ""}line ${line}: ${text}`;
}
