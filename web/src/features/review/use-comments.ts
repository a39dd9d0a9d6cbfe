import { useMemo, useState } from "react";
import type { Schemas } from "@/api/types";
import { type Draft, isWritten, type Place, useDrafts, useSent } from "@/parts/review-drafts";
import type { TaskIdentity } from "@/parts/task-identity";
import type { Line } from "./patch";

/** Writing line comments. Each keystroke is stored, so there is nothing to save and nothing to lose. */
export function useComments(task: TaskIdentity, run: string, canAdd: boolean) {
  const [drafts, setDrafts] = useDrafts(task);
  const [wantsFocus, setWantsFocus] = useState<string>();
  const [review] = useSent(task);
  const sent = review?.run === run ? review.comments : [];
  const all = [...sent, ...drafts];
  const placesAsText = JSON.stringify(all.map(({ text: _, ...place }) => place));
  const places = useMemo((): Place[] => JSON.parse(placesAsText), [placesAsText]);
  return {
    drafts,
    /** With those of the last review. */
    all,
    isSent: (draft: Draft) => sent.includes(draft),
    places,
    canAdd,
    wantsFocus,
    tookFocus: () => setWantsFocus(undefined),
    open(path: string, side: Schemas["Side"], line: Line, version: string) {
      const place = { path, side, line: line[side] ?? 0, code: line.text };
      const draft = drafts.find(
        (it) => it.path === path && it.side === side && it.line === place.line && it.code === place.code,
      ) ?? { ...place, version, id: `comment ${Date.now()}`, text: "" };
      setDrafts((drafts) => [...drafts.filter((it) => isWritten(it) && it.id !== draft.id), draft]);
      setWantsFocus(draft.id);
    },
    change: ({ id }: Draft, change: Partial<Draft>) =>
      setDrafts((drafts) => drafts.map((draft) => (draft.id === id ? { ...draft, ...change } : draft))),
    remove: ({ id }: Draft) => setDrafts((drafts) => drafts.filter((draft) => draft.id !== id)),
    restore: (draft: Draft) => setDrafts((drafts) => [...drafts, draft]),
  };
}

export type Comments = ReturnType<typeof useComments>;
