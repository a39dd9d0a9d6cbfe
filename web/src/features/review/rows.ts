// All files and lines as one flat list, so that one virtual list serves a huge file and thousands of small ones.

import type { Draft } from "./drafts";
import { type Hunk, type Line, type Pair, pairUp } from "./patch";
import type { FileChange } from "./queries";

export type Row = { key: string; file: FileView } & (
  | { type: "header" | "notice" | "gap" }
  | { type: "hunk"; header: string }
  | { type: "line"; line: Line; startsHunk: boolean }
  | { type: "pair"; pair: Pair; startsHunk: boolean }
  | { type: "comment"; draft: Draft; line: Line | undefined }
);

export interface FileView {
  change: FileChange;
  isOpen: boolean;
  isViewed: boolean;
  /** It is long, and nobody has asked for it yet. */
  isHeldBack: boolean;
  hunks: Hunk[] | undefined;
  drafts: Draft[];
}

export function rowsOf(file: FileView, isSplit: boolean): Row[] {
  const { change, isOpen, hunks, drafts } = file;
  const rows: Row[] = [];
  const base = (name: string | number) => ({ key: `${name} ${change.path}`, file });
  const all = drafts.length > 0 ? (hunks?.flatMap((hunk) => hunk.lines) ?? []) : [];
  const placed = drafts.map((draft) => ({ draft, line: findLine(draft, all) }));
  function addComments(isHere: (line: Line | undefined) => boolean) {
    for (const comment of placed) {
      if (isHere(comment.line)) rows.push({ ...base(comment.draft.id), type: "comment", ...comment });
    }
  }

  rows.push({ ...base("header"), type: "header" });
  if (isOpen) {
    addComments((line) => !line);
    if (!hunks?.length) rows.push({ ...base(`notice ${change.version}`), type: "notice" });
    for (const [at, { header, lines }] of (hunks ?? []).entries()) {
      rows.push({ ...base(`hunk ${at}`), type: "hunk", header });
      // A new or deleted file has only one side to show.
      if (isSplit && change.status !== "added" && change.status !== "deleted") {
        for (const [place, pair] of pairUp(lines).entries()) {
          rows.push({ ...base(`pair ${at} ${place}`), type: "pair", pair, startsHunk: place === 0 });
          addComments((line) => !!line && pair.includes(line));
        }
      } else {
        for (const [place, line] of lines.entries()) {
          rows.push({ ...base(line.index), type: "line", line, startsHunk: place === 0 });
          addComments((commented) => commented === line);
        }
      }
    }
  }
  rows.push({ ...base("gap"), type: "gap" });
  return rows;
}

/** The line that a comment is about. It follows a line that has moved, but never guesses between twins. */
export function findLine({ side, line, code }: Draft, lines: Line[]): Line | undefined {
  const same = lines.filter((it) => it[side] && it.text === code);
  return same.find((it) => it[side] === line) ?? (same.length === 1 ? same[0] : undefined);
}

const lineHeight = 20;

export function estimatedHeight({ type, file }: Row): number {
  if (type === "header") return 36;
  if (type === "gap") return 8;
  if (type === "comment") return 76;
  if (type !== "notice") return lineHeight;
  // Room for the patch keeps the files below from all loading at once.
  return wantsPatch(file) && !file.hunks ? (file.change.added + file.change.removed + 1) * lineHeight : 52;
}

export function wantsPatch({ change, isOpen, isHeldBack }: FileView): boolean {
  return isOpen && !isHeldBack && !change.binary && change.added + change.removed > 0;
}
