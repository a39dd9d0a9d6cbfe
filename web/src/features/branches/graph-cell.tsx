import { useScale } from "@/ui/appearance";
import type { Line, Row } from "./graph";

const margin = 8;
const hues = 6;

/** The base's colour is no other line's. */
const hue = ({ colour }: Line) => `lane-${colour && 1 + ((colour - 1) % hues)}`;

/** Lanes move closer together rather than push the text out. */
export function measure(rows: Row[], mostWidth: number) {
  const last = rows.reduce(
    (most, row) => Math.max(most, row.lane, ...row.leaving.map(({ lane }) => lane)),
    0,
  );
  const gap = Math.min(14, (mostWidth - 2 * margin) / last);
  return { gap, width: last * gap + 2 * margin };
}

/** One row of the graph. Its lines go on down for as far as the row is open. */
export function GraphCell({ row, gap, width }: { row: Row; gap: number; width: number }) {
  const height = 36 * useScale();
  const middle = height / 2;
  const x = ({ lane }: Line) => margin + lane * gap;
  const dot = x(row);
  const straight = (line: Line, top: number) => (
    <line key={line.lane} className={hue(line)} x1={x(line)} x2={x(line)} y1={top} y2="100%" />
  );
  const curve = (line: Line, edge: number) => (
    <path
      key={line.lane}
      className={hue(line)}
      d={`M${x(line)} ${edge}Q${x(line)} ${middle} ${dot} ${middle}`}
    />
  );
  return (
    <div className="graph-cell" style={{ width }}>
      <svg aria-hidden>
        {row.leaving.map((line) => straight(line, height))}
        {row.arriving.map((line) => curve(line, 0))}
        {row.leaving.map((line) => curve(line, height))}
        {row.passing.map((line) => straight(line, 0))}
        <circle className={hue(row)} cx={dot} cy={middle} r={3.5} />
      </svg>
    </div>
  );
}
