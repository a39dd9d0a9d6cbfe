import { parsePatch } from "diff";

export interface Line {
  /** Its place among all the lines of the patch. */
  index: number;
  kind: "added" | "removed" | "context";
  /** Its number on each side that has it. */
  old?: number;
  new?: number;
  text: string;
  /** What is cut from the end of a very long one. */
  rest?: string;
  /** What is odd about its end. */
  note?: string;
}

export interface Hunk {
  header: string;
  lines: Line[];
}

/** One minified line can be megabytes long. */
const longestLine = 2000;

export function parseHunks(patch: string): Hunk[] {
  // The parser drops the name of the function that follows the line numbers.
  const headers = patch.split("\n").filter((line) => line.startsWith("@@"));
  let index = 0;
  return parsePatch(patch)
    .flatMap((file) => file.hunks)
    .map(({ oldStart, newStart, lines: raw }, at) => {
      const lines: Line[] = [];
      for (const line of raw) {
        const last = lines.at(-1);
        if (line.startsWith("\\")) {
          if (last) last.note ??= "no newline at the end";
          continue;
        }
        const kind = line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "context";
        const text = line.slice(1).replace(/\r$/, "");
        lines.push({
          index: index++,
          kind,
          old: kind === "added" ? undefined : oldStart++,
          new: kind === "removed" ? undefined : newStart++,
          text: text.slice(0, longestLine),
          rest: text.slice(longestLine) || undefined,
        });
      }
      return { header: headers[at] ?? "", lines };
    });
}

export type Pair = [old: Line | undefined, new: Line | undefined];

/** Lines as they stand side by side: each run of removed lines beside the added ones that follow it. */
export function pairUp(lines: Line[]): Pair[] {
  const pairs: Pair[] = [];
  let unpaired = 0;
  for (const line of lines) {
    const partner = line.kind === "added" && pairs[unpaired];
    if (partner) partner[1] = line;
    else pairs.push([line.old ? line : undefined, line.new ? line : undefined]);
    if (line.kind !== "removed") unpaired = partner ? unpaired + 1 : pairs.length;
  }
  return pairs;
}
