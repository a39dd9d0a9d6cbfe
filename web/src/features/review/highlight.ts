import { diffWordsWithSpace } from "diff";
import { languageOf, lowlight } from "./languages";
import { type Hunk, type Line, pairUp } from "./patch";

export interface Token {
  text: string;
  /** The grammar's class for it. */
  kind?: string;
  /** It is what differs from the line that this one replaces, or is replaced by. */
  isChanged?: boolean;
}

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

/** The tokens of each line, by the line's index. */
export function highlight(path: string, hunks: Hunk[]): Token[][] {
  const language = languageOf(path);
  const tokens: Token[][] = [];
  for (const { lines } of hunks) {
    // Each side is read as a whole, since a comment or a string can span lines.
    for (const side of [lines.filter((line) => line.old), lines.filter((line) => line.new)]) {
      const read = tokenize(side.map((line) => line.text).join("\n"), language);
      for (const [at, line] of side.entries()) tokens[line.index] = read[at] ?? [];
    }
    for (const [old, current] of pairUp(lines)) {
      if (old && current && old !== current) markChangedWords(tokens, old, current);
    }
  }
  return tokens;
}

function tokenize(text: string, language: string | undefined): Token[][] {
  if (!language) return text.split("\n").map((text) => [{ text }]);
  const lines: Token[][] = [[]];
  function walk(node: Node, kind?: string) {
    if (node.type === "element") {
      for (const child of node.children) walk(child, String(node.properties.className).split(",")[0]);
    } else if (node.type === "text") {
      for (const [at, text] of node.value.split("\n").entries()) {
        if (at > 0) lines.push([]);
        if (text) lines.at(-1)?.push({ text, kind });
      }
    }
  }
  for (const node of lowlight.highlight(language, text).children) walk(node);
  return lines;
}

function markChangedWords(tokens: Token[][], old: Line, current: Line) {
  const parts = diffWordsWithSpace(old.text, current.text, { maxEditLength: 40 }) ?? [];
  const kept = parts.reduce(
    (sum, part) => sum + (part.added || part.removed ? 0 : part.value.trim().length),
    0,
  );
  // In lines that have little in common, the marks would be noise.
  if (kept * 2 < Math.min(old.text.trim().length, current.text.trim().length) || kept === 0) return;
  for (const line of [old, current]) {
    const own = parts.filter((part) => (line === old ? !part.added : !part.removed));
    const rest = tokens[line.index] ?? [];
    tokens[line.index] = own.flatMap(({ value, added, removed }) =>
      take(rest, value.length).map((token) => ({ ...token, isChanged: added || removed })),
    );
  }
}

/** Removes this many characters from the start of `tokens`, and returns them. */
function take(tokens: Token[], length: number): Token[] {
  const first = length > 0 && tokens.shift();
  if (!first) return [];
  if (first.text.length > length) tokens.unshift({ ...first, text: first.text.slice(length) });
  return [{ ...first, text: first.text.slice(0, length) }, ...take(tokens, length - first.text.length)];
}
