import type { Schemas, Usage } from "@/api/types";
import { costOf, describeUsage, rounded, roundedTokens, tokensOf } from "@/parts/usage";
import { Table } from "./table";

interface Props {
  kind: "Account" | "Project";
  rows: Schemas["Recent"][];
  nameOf: (id: string) => string;
}

export function RecentTable({ kind, rows, nameOf }: Props) {
  return (
    <Table
      title={`By ${kind.toLowerCase()}`}
      headings={[kind, "Today", "This week", "This month", "30 days"]}
      rows={rows.map(({ name, today, week, month, bars }) => ({
        key: name,
        name: nameOf(name),
        cells: [
          <Spent key="today" usage={today} />,
          <Spent key="week" usage={week} />,
          <Spent key="month" usage={month} />,
          <Bars key="bars" days={bars} />,
        ],
      }))}
    />
  );
}

function Spent({ usage }: { usage: Usage }) {
  if (tokensOf(usage) === 0 && !usage.costUsd) return <span className="muted">–</span>;
  return (
    <div title={describeUsage(usage).whole}>
      <p>{roundedTokens(usage)} tokens</p>
      <p className="small muted">{costOf(usage)}</p>
    </div>
  );
}

function Bars({ days }: { days: number[] }) {
  const most = Math.max(...days);
  const total = days.reduce((sum, tokens) => sum + tokens, 0);
  const words = `${rounded(total)} tokens in ${days.length} days, and at most ${rounded(most)} in one`;
  return (
    <div className="day-bars" role="img" aria-label={words} title={words}>
      {days.map((tokens, index) => (
        <span
          key={index}
          data-empty={tokens === 0 || undefined}
          style={{ height: `${(100 * tokens) / (most || 1)}%` }}
        />
      ))}
    </div>
  );
}
