import type { Fields } from "./fields";

/** What a to-do line can say, or the composer beside it. */
const lineFields = ["title", "agent", "model", "group", "host"] as const;

/** Only what was changed is kept, so a draft never brings back an old value of another field. */
export interface Draft extends Partial<Fields> {
  /** What changed in the description, and why. */
  summary?: string;
  /** The texts that the edits started from. */
  previous?: Partial<Record<(typeof lineFields)[number] | "description", string>>;
}

export function edited(draft: Draft, changes: Partial<Fields>, initial: Fields): Draft {
  const previous = { ...draft.previous };
  for (const field of [...lineFields, "description"] as const) {
    if (field in changes) previous[field] ??= initial[field];
  }
  return { ...draft, ...changes, previous };
}

/** The draft of a new task, with room made for text that has been passed in since it was written. */
export function withGiven(draft: Draft, given: Fields): Draft {
  const next = { ...draft, previous: { ...draft.previous } };
  for (const field of lineFields) {
    if (!given[field] || given[field] === next.previous[field]) continue;
    delete next[field];
    delete next.previous[field];
  }
  if (next.description !== undefined && given.description !== next.previous.description) {
    if (!next.description.includes(given.description))
      next.description = `${given.description}\n\n${next.description}`.trim();
    next.previous.description = given.description;
  }
  return next;
}
