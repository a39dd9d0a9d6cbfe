import type { Priority, Schemas } from "@/api/types";

/** One of a batch's tasks. An empty choice means "as the project says". */
export interface Part {
  key: number;
  title: string;
  description: string;
  agent: string;
  worktree: "" | "yes" | "no";
}

export interface Draft {
  title: string;
  description: string;
  base: string;
  priority?: Priority;
  /** Without it, all may run at once. */
  parallel?: number;
  parts: Part[];
}

const blankPart: Part = { key: 0, title: "", description: "", agent: "", worktree: "" };

export const blank: Draft = {
  title: "",
  description: "",
  base: "",
  parts: [blankPart, { ...blankPart, key: 1 }],
};

/** Puts a part in at `index`. Without one, a blank part that has the choices of the last. */
export function withPart(draft: Draft, index: number, part?: Part): Draft {
  const { agent, worktree } = draft.parts.at(-1) ?? blankPart;
  const key = Math.max(...draft.parts.map(({ key }) => key)) + 1;
  return {
    ...draft,
    parts: draft.parts.toSpliced(index, 0, { ...blankPart, agent, worktree, ...part, key }),
  };
}

export function limitOf({ parallel, parts }: Draft): number {
  return Math.min(parallel ?? parts.length, parts.length);
}

export function newBatch(draft: Draft, run: boolean): Schemas["NewBatch"] {
  const { title, description, base, priority, parts } = draft;
  const tasks = parts.map(({ title, description, agent, worktree }) => ({
    title,
    description,
    agent: agent || null,
    worktree: worktree ? worktree === "yes" : null,
  }));
  return { title, description, base: base.trim() || null, priority, parallel: limitOf(draft), run, tasks };
}
