import { type KeyboardEvent, useState } from "react";
import type { Schemas } from "@/api/types";
import { rounded } from "@/parts/usage";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { count } from "@/ui/format";
import { dateName, placed, shader, shades } from "./calendar";

type Day = Schemas["Day"];

const measures = [
  { key: "tokens", name: "Tokens" },
  { key: "sessions", name: "Sessions" },
  { key: "tasksDone", name: "Tasks done" },
] as const;

const steps: Record<string, number> = { ArrowLeft: -7, ArrowRight: 7, ArrowUp: -1, ArrowDown: 1 };
const pitch = 16;
const top = 18;

interface Props {
  days: Day[];
  by: string | undefined;
  onBy: (measure: string) => void;
}

export function Heatmap({ days, by, onBy }: Props) {
  const measure = measures.find(({ key }) => key === by) ?? measures[0];
  useCommands(
    measures.map(({ key, name }) => ({
      title: `Shade the year by ${name.toLowerCase()}`,
      run: () => onBy(key),
    })),
  );
  const last = days.length - 1;
  const [chosen, choose] = useState(last);
  const cells = placed(days);
  const columns = (cells.at(-1)?.column ?? 0) + 1;
  const shadeOf = shader(days.map((day) => day[measure.key]));
  // A month is named over its first Monday, if there is room.
  const months = cells.filter(
    ({ day, row, column }) => row === 0 && day.date.slice(8) <= "07" && column < columns - 1,
  );

  function onKeyDown(event: KeyboardEvent) {
    const step = steps[event.key];
    if (!step) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(chosen + step, last));
    choose(next);
    event.currentTarget
      .querySelectorAll("rect")
      [next]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  return (
    <section className="stack" aria-label="The year">
      <header className="row">
        <h2 className="grow">The year</h2>
        <div className="measures row">
          {measures.map(({ key, name }) => (
            <Button key={key} variant="quiet" aria-pressed={key === measure.key} onPress={() => onBy(key)}>
              {name}
            </Button>
          ))}
        </div>
      </header>
      <div className="panel">
        {/* To the keyboard and a screen reader it is a slider over the days. */}
        <div
          ref={scrollToEnd}
          className="heatmap"
          role="slider"
          tabIndex={0}
          aria-label={`${measure.name} by day`}
          aria-valuemin={0}
          aria-valuemax={last}
          aria-valuenow={chosen}
          aria-valuetext={describe(days[chosen])}
          onKeyDown={onKeyDown}
        >
          <svg viewBox={`0 0 ${columns * pitch} ${top + 7 * pitch}`} aria-hidden="true">
            {months.map(({ day, column }) => (
              <text key={day.date} x={column * pitch + 1} y={11}>
                {dateName(day.date, { month: "short" })}
              </text>
            ))}
            {cells.map(({ day, column, row }, index) => (
              <rect
                key={day.date}
                x={column * pitch + 1}
                y={top + row * pitch + 1}
                width={pitch - 3}
                height={pitch - 3}
                rx={3}
                data-shade={shadeOf(day[measure.key])}
                data-chosen={index === chosen || undefined}
                onPointerEnter={() => choose(index)}
              />
            ))}
          </svg>
        </div>
        <div className="row wrap small muted">
          <p className="heatmap-day">{describe(days[chosen])}</p>
          <p className="heatmap-legend row" aria-hidden>
            Less
            {shades.map((shade) => (
              <span key={shade} data-shade={shade} />
            ))}
            More
          </p>
        </div>
      </div>
    </section>
  );
}

function describe(day: Day | undefined): string {
  if (!day) return "";
  const date = dateName(day.date, { weekday: "short", month: "short", day: "numeric", year: "numeric" });
  return `${date}: ${rounded(day.tokens)} tokens, ${count(day.sessions, "session")}, ${count(day.tasksDone, "task")} done`;
}

/** Where the year does not fit, today is in sight first. */
function scrollToEnd(scroller: HTMLElement | null) {
  scroller?.scrollTo({ left: scroller.scrollWidth });
}
