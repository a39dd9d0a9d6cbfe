import { ApiError } from "@/api/error";
import type { BudgetStatus, Schemas } from "@/api/types";

export interface Fields {
  name: string;
  per: Schemas["Per"];
  tokens: string;
  usd: string;
  /** Empty for all work. */
  project: string;
  warn: boolean;
}

export function fieldsOf({ name, per, tokens, usd, project, warn }: Partial<BudgetStatus>): Fields {
  return {
    name: name ?? "",
    per: per ?? "day",
    tokens: tokens?.toLocaleString("en") ?? "",
    usd: usd?.toString() ?? "",
    project: project ?? "",
    warn: warn ?? false,
  };
}

export function budgetIn({ per, tokens, usd, project, warn }: Fields): Schemas["Budget"] {
  return {
    per,
    tokens: tokens.trim() ? tokensIn(tokens) : null,
    usd: usd ? Number(usd) : null,
    project: project || null,
    warn,
  };
}

const sizes: Record<string, number> = { k: 1e3, m: 1e6, b: 1e9 };

/** Reads "500k", "1.5M" or "20,000". A comma only groups thousands, so "1,5M" is refused and not misread. */
export function tokensIn(text: string): number {
  const plain = text
    .trim()
    .toLowerCase()
    .replace(/[, _](?=\d{3}(\D|$))/g, "");
  const [, number, letter = ""] = /^(\d+(?:\.\d+)?) ?([kmb]?)$/.exec(plain) ?? [];
  const tokens = Math.round(Number(number) * (sizes[letter] ?? 1));
  if (Number.isSafeInteger(tokens)) return tokens;
  throw new ApiError({
    kind: "usage",
    error: `\`${text.trim()}\` is not a number of tokens.`,
    hint: "Give one such as 500k or 20M.",
  });
}

/** The name that the command line would give it, with a number if that is taken. */
export function freeName({ per, project }: Fields, taken: string[]): string {
  const usual = project ? `${project}-${per}` : per;
  let name: string = usual;
  for (let number = 2; taken.includes(name); number++) name = `${usual}-${number}`;
  return name;
}
