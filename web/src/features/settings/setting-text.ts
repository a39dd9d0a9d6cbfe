// A setting's value as the text of its field, and back.

import type { Setting } from "@/api/types";
import { joinWords, splitWords } from "@/parts/shell-words";
import { variablesIn } from "@/parts/variables";

export function textOf({ type }: Setting["kind"], value: unknown): string {
  if (value === null || value === undefined) return "";
  if (type === "arguments") return joinWords(value as string[]);
  if (type === "list") return (value as string[]).join("\n");
  if (type === "other") return JSON.stringify(value);
  if (type !== "pairs") return String(value);
  const quoted = (text: string) => (/^["'\s]|\s$/.test(text) ? `"${text.replace(/["\\]/g, "\\$&")}"` : text);
  return Object.entries(value as Record<string, string>)
    .map(([name, text]) => `${name}=${quoted(text)}`)
    .join("\n");
}

/** Null for an empty field. What is no number stays text, for the daemon to explain. */
export function valueIn({ type }: Setting["kind"], typed: string): unknown {
  const text = typed.trim();
  if (!text) return null;
  if (type === "arguments") return splitWords(text);
  if (type === "list") return text.split("\n").flatMap((line) => line.trim() || []);
  if (type === "pairs") return variablesIn(text);
  return type === "number" && /^-?\d+([.,]\d{1,2}|\.\d+)?$/.test(text)
    ? Number(text.replace(",", "."))
    : text;
}

/** A list's items and a table's values are each one trimmed line of their field, which not every value is. */
export function fitsField({ kind, value }: Setting): boolean {
  const hasOuterSpace = kind.type === "list" && (value as string[] | null)?.some((it) => it !== it.trim());
  return kind.type !== "other" && !hasOuterSpace && !/(?<!\\)(\\\\)*\\n/.test(JSON.stringify(value));
}
