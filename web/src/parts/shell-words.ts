// A command's words as one line. Quotes and backslashes work as in a shell, and nothing is expanded.

import { ApiError } from "@/api/error";

const piece = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\]+)/gs;
const word = new RegExp(`(?:${piece.source})+`, "gs");

export function splitWords(line: string): string[] {
  if (line.replace(word, "").trim()) {
    throw new ApiError({
      kind: "usage",
      error: `A quote is not closed, or a backslash comes last, in \`${line.trim()}\`.`,
      hint: "Close the quote, or put a backslash before it.",
    });
  }
  return (line.match(word) ?? []).map((it) =>
    it.replace(
      piece,
      (_, single?: string, double?: string, escaped?: string, plain = "") =>
        single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? plain,
    ),
  );
}

export function joinWords(words: string[]): string {
  return words.map((it) => (/^[^\s'"\\]+$/.test(it) ? it : `'${it.replaceAll("'", "'\\''")}'`)).join(" ");
}
