import type { Schemas } from "@/api/types";
import { costOf, dollars, rounded, roundedTokens, tokensOf } from "@/parts/usage";
import { duration, percent } from "@/ui/format";

export function Totals({ overview }: { overview: Schemas["Overview"] }) {
  const { total, sessions, cacheHitRate, cacheSavedUsd, outcomes } = overview;
  const { tried, solved, medianSeconds, medianTokens } = outcomes;
  const figures: [name: string, figure: string | false, note: string | false][] = [
    ["Tokens", roundedTokens(total), `${rounded(total.outputTokens)} of them output`],
    [
      "Estimated cost",
      costOf(total),
      total.unpricedTokens > 0 && `${rounded(total.unpricedTokens)} tokens have no price`,
    ],
    [
      "Saved by the cache",
      `${rounded(total.cacheReadTokens)} tokens`,
      cacheSavedUsd > 0 && `worth ${dollars(cacheSavedUsd)}`,
    ],
    ["Cache hit rate", cacheHitRate != null && percent(cacheHitRate), "of prompt tokens"],
    ["Sessions", sessions.toLocaleString("en"), false],
    [
      "Tasks solved",
      tried > 0 && percent(solved / tried),
      tried > 0 && `${solved} of ${tried} tried reached review`,
    ],
    ["Median time", medianSeconds != null && duration(medianSeconds), "per solved task"],
    ["Median tokens", medianTokens != null && rounded(medianTokens), "per solved task"],
  ];
  return (
    <section className="stack" aria-label="Totals">
      <dl className="totals">
        {figures.map(([name, figure, note]) => (
          <div key={name} className="panel">
            <dt className="small muted">{name}</dt>
            <dd className="total">{figure || "–"}</dd>
            {note && <dd className="small muted">{note}</dd>}
          </div>
        ))}
      </dl>
      {tokensOf(total) === 0 && (
        <p className="muted">
          No tokens yet. Run a task, or open Claude Code, Codex or Gemini CLI by hand, and it shows here.
        </p>
      )}
    </section>
  );
}
