import { ApiError } from "@/api/error";

/** Reads lines of NAME=VALUE, also as they are pasted from a shell's profile. */
export function variablesIn(text: string): Record<string, string> {
  const entries = text.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    const at = line.indexOf("=");
    const name = line
      .slice(0, at)
      .trim()
      .replace(/^export\s+/, "");
    if (at >= 0) return [[name, unquoted(line.slice(at + 1).trim())]];
    throw new ApiError({
      kind: "usage",
      error: `Line ${index + 1} of the variables has no \`=\`.`,
      hint: "Give NAME=VALUE on each line.",
    });
  });
  return Object.fromEntries(entries);
}

function unquoted(value: string): string {
  const single = /^'([^']*)'$/.exec(value)?.[1];
  const double = /^"((?:[^"\\]|\\.)*)"$/.exec(value)?.[1];
  return single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? value;
}
