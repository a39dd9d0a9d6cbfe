import { expect } from "@playwright/test";

/** How many times its usual size the benchmark has. Goals are set for the usual size. */
export const SCALE = Number(process.env.BENCH_SCALE ?? 1);

export function heading(browser: string) {
  console.log(
    `Chromium ${browser}\n${"".padEnd(44)}${"agentboard".padStart(12)}${"baseline".padStart(12)}   ratio  goal`,
  );
}

export function row(what: string, ours: number, baseline: number, most: number) {
  const figures = [ours, baseline].map((figure) => figure.toFixed(0).padStart(12)).join("");
  const ratio = baseline > 0 ? (ours / baseline).toFixed(2) : "-";
  console.log(`${what.padEnd(44)}${figures}${ratio.padStart(8)}  <= ${most}${ours > most ? "  MISSED" : ""}`);
  if (SCALE === 1) expect.soft(ours, what).toBeLessThanOrEqual(most);
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}
