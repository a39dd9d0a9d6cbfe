// All files and lines as one flat list, so that one virtual list serves a huge file and thousands of small ones.

import type { Place } from "@/parts/review-drafts";
import { type Hunk, type Line, type Pair, pairUp } from "./patch";
import type { FileChange } from "./queries";

export type Row = { key: string; file: FileView } & (
  | { type: "header" | "notice" | "gap" }
  | { type: "hunk"; header: string }
  | { type: "line"; line: Line; startsHunk: boolean }
  | { type: "pair"; pair: Pair; startsHunk: boolean }
  | { type: "comment"; id: string; line: Line | undefined; half?: Place["side"] }
);

export interface FileView {
  change: FileChange;
  isOpen: boolean;
  isViewed: boolean;
  /** It is long, and nobody has asked for it yet. */
  isHeldBack: boolean;
  hunks: Hunk[] | undefined;
  places: Place[];
}

export function rowsOf(file: FileView, isSplit: boolean): Row[] {
  const { change, isOpen, hunks, places } = file;
  // A new or deleted file has only one side to show.
  const hasHalves = isSplit && change.status !== "added" && change.status !== "deleted";
  const rows: Row[] = [];
  const key = (name: string | number) => `${name} ${change.path}`;
  const all = places.length > 0 ? (hunks?.flatMap((hunk) => hunk.lines) ?? []) : [];
  const placed = places.map((place) => ({ ...place, line: findLine(place, all) }));
  function addComments(isHere: (line: Line | undefined) => boolean) {
    for (const { id, line, side } of placed) {
      const half = line && hasHalves ? side : undefined;
      if (isHere(line)) rows.push({ key: key(id), file, type: "comment", id, line, half });
    }
  }

  rows.push({ key: key("header"), file, type: "header" });
  if (isOpen) {
    addComments((line) => !line);
    if (!hunks?.length) rows.push({ key: key(`notice ${change.version}`), file, type: "notice" });
    for (const [at, { header, lines }] of (hunks ?? []).entries()) {
      rows.push({ key: key(`hunk ${at}`), file, type: "hunk", header });
      if (hasHalves) {
        for (const [nth, pair] of pairUp(lines).entries()) {
          rows.push({ key: key(`pair ${at} ${nth}`), file, type: "pair", pair, startsHunk: nth === 0 });
          addComments((line) => !!line && pair.includes(line));
        }
      } else {
        for (const [nth, line] of lines.entries()) {
          rows.push({ key: key(line.index), file, type: "line", line, startsHunk: nth === 0 });
          addComments((commented) => commented === line);
        }
      }
    }
  }
  rows.push({ key: key("gap"), file, type: "gap" });
  return rows;
}

/** The line that a comment is about. It follows a line that has moved, but never guesses between twins. */
export function findLine({ side, line, code }: Place, lines: Line[]): Line | undefined {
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
