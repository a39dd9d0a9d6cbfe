import { useState } from "react";
import { caughtUp } from "./connection";

/**
 * The changes that a control shows ahead of the live state, oldest first. `show` keeps one there until its call has
 * failed, or the live state has caught up with it.
 */
export function useOnTheirWay<T>() {
  const [all, setAll] = useState<{ change: T }[]>([]);
  async function show(change: T, call: Promise<unknown>) {
    const entry = { change };
    setAll((others) => [...others, entry]);
    await call.then(caughtUp).finally(() => setAll((now) => now.filter((other) => other !== entry)));
  }
  return [all.map(({ change }) => change), show] as const;
}
