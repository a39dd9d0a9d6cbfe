import type { Schemas } from "@/api/types";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** What an agent says that it has spent: in brief, and with every figure. What it does not report is left out. */
export function describeUsage(usage: Schemas["Usage"]): { brief: string; whole: string } {
  const tokens = [
    [usage.inputTokens, "in"],
    [usage.cacheReadTokens, "read from cache"],
    [usage.cacheWriteTokens, "written to cache"],
    [usage.outputTokens, "out"],
  ] as const;
  const total = tokens.reduce((sum, [number]) => sum + number, 0);
  const least = usage.partial ? "at least " : "";
  const cost = usage.costUsd != null && `$${usage.costUsd.toFixed(2)}`;
  const [used = 0, size = 0] = usage.context ?? [];
  const context = size > 0 && `context ${Math.round((100 * used) / size)}% full`;
  const line = (spent: string) => [total > 0 && least + spent, cost, context].filter(Boolean).join(" · ");
  return {
    brief: line(`${compact.format(total).replace("K", "k")} tokens`),
    whole: line(tokens.map(([number, kind]) => `${number.toLocaleString("en")} ${kind}`).join(", ")),
  };
}
