import { ApiError } from "@/api/error";

/** Reads lines of NAME=VALUE. */
export function variablesIn(text: string): Record<string, string> {
  const entries = text.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    const at = line.indexOf("=");
    if (at >= 0) return [[line.slice(0, at).trim(), line.slice(at + 1).trim()]];
    throw new ApiError({
      kind: "usage",
      error: `Line ${index + 1} of the variables has no \`=\`.`,
      hint: "Give NAME=VALUE on each line.",
    });
  });
  return Object.fromEntries(entries);
}
