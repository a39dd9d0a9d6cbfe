import { useTimeZone } from "@/api/live";
import type { Account } from "@/api/types";
import { clock, count, percent } from "@/ui/format";
import { Meter } from "@/ui/meter";
import { Ago } from "@/ui/time";

/** How full an account's plan is. */
export function Windows({ windows }: Pick<Account, "windows">) {
  const timeZone = useTimeZone();
  if (windows.length === 0) return <p className="small muted">Its CLI has not said how full it is.</p>;
  return (
    <ul className="account-windows plain-list small" aria-label="How full it is">
      {windows.map(({ minutes, used, resets, seen }) => (
        <li key={`${minutes} ${resets}`}>
          <p className="row">
            <span className="grow">{lengthOf(minutes)}</span>
            <span>{percent(used)} full</span>
          </p>
          <Meter share={used} tone={used < 1 ? "working" : "bad"} />
          <p className="muted">
            Resets {clock(resets, timeZone)} · reported <Ago at={seen} />
          </p>
        </li>
      ))}
    </ul>
  );
}

function lengthOf(minutes: number): string {
  const hours = Math.round(minutes / 60);
  if (minutes === 0) return "Its plan";
  if (minutes < 60) return count(minutes, "minute");
  return hours < 48 ? count(hours, "hour") : count(Math.round(hours / 24), "day");
}
