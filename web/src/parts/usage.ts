import type { Usage } from "@/api/types";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const money = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

/** "980", "12.3k" or "4.5M". */
export function rounded(tokens: number): string {
  return compact.format(tokens).replace("K", "k");
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? "<$0.01" : money.format(amount);
}

/** Of every kind. */
export function tokensOf(usage: Usage): number {
  return usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens + usage.outputTokens;
}

/** Its tokens, rounded. A partial count is a lower bound. */
export function roundedTokens(usage: Usage): string {
  return `${usage.partial ? "at least " : ""}${rounded(tokensOf(usage))}`;
}

/** Tokens without a price never pass for free ones. */
export function costOf(usage: Usage): string {
  if (usage.costUsd == null && tokensOf(usage) > 0) return "no price";
  return `${dollars(usage.costUsd ?? 0)}${usage.unpricedTokens > 0 ? " + no price" : ""}`;
}

/** What was spent: in brief, and with every figure. What is not known is left out. */
export function describeUsage(usage: Usage): { brief: string; whole: string } {
  const kinds = [
    [usage.inputTokens, "in"],
    [usage.cacheReadTokens, "read from cache"],
    [usage.cacheWriteTokens, "written to cache"],
    [usage.outputTokens, "out"],
  ] as const;
  const figures = kinds.map(([number, kind]) => `${number.toLocaleString("en")} ${kind}`).join(", ");
  const hasTokens = tokensOf(usage) > 0;
  const isPriced = usage.costUsd != null;
  const cost = (hasTokens || isPriced) && costOf(usage);
  const [used = 0, size = 0] = usage.context ?? [];
  const context = size > 0 && `context ${Math.round((100 * used) / size)}% full`;
  const line = (...parts: (string | false)[]) => [...parts, context].filter(Boolean).join(" · ");
  return {
    brief: line(hasTokens && `${roundedTokens(usage)} tokens`, cost),
    whole: line(
      hasTokens && `${usage.partial ? "at least " : ""}${figures}`,
      isPriced ? `${cost}, estimated at API prices` : cost,
    ),
  };
}
