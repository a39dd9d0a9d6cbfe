import { useSyncExternalStore } from "react";
import { ago, duration } from "./format";

// One clock serves every time on the page, and runs only while there is one.
const listeners = new Set<() => void>();
let clock: ReturnType<typeof setInterval> | undefined;

function subscribe(listener: () => void) {
  if (listeners.size === 0) {
    clock = setInterval(() => {
      for (const each of listeners) each();
    }, 1000);
  }
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(clock);
  };
}

/** Renders again only when the text changes. */
function useTimeSince(at: string, format: (seconds: number) => string) {
  return useSyncExternalStore(subscribe, () => format((Date.now() - Date.parse(at)) / 1000));
}

/** A file that someone wrote by hand may give no time, which reads as 1970. */
export function isKnown(time: string): boolean {
  return Date.parse(time) > 0;
}

export function Ago({ at }: { at: string }) {
  const text = useTimeSince(at, ago);
  if (!isKnown(at)) return null;
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {text}
    </time>
  );
}

export function Elapsed({ since }: { since: string }) {
  return useTimeSince(since, duration);
}
