import type { Fields } from "./fields";

/** Only what was changed is kept, so a draft never brings back an old value of another field. */
export interface Draft extends Partial<Fields> {
  /** The texts that the edits started from. */
  previous?: Partial<Pick<Fields, "title" | "description">>;
}

export function edited(draft: Draft, changes: Partial<Fields>, initial: Fields): Draft {
  const previous = { ...draft.previous };
  if ("title" in changes) previous.title ??= initial.title;
  if ("description" in changes) previous.description ??= initial.description;
  return { ...draft, ...changes, previous };
}

/** The draft of a new task, with room made for text that has been passed in since it was written. */
export function withGiven(draft: Draft, given: Fields): Draft {
  const next = { ...draft, previous: { ...draft.previous } };
  if (given.title && given.title !== next.previous.title) {
    delete next.title;
    delete next.previous.title;
  }
  if (next.description !== undefined && given.description !== next.previous.description) {
    if (!next.description.includes(given.description))
      next.description = `${given.description}\n\n${next.description}`.trim();
    next.previous.description = given.description;
  }
  return next;
}
