// Values that outlive the page, kept in localStorage and shared by every component and tab that uses them.

import { useCallback, useSyncExternalStore } from "react";

const prefix = "agentboard:";
const values = new Map<string, unknown>();
const listeners = new Set<() => void>();

function announce() {
  for (const listener of listeners) listener();
}

addEventListener("storage", ({ key }) => {
  if (key === null) values.clear();
  else values.delete(key.slice(prefix.length));
  announce();
});

export function subscribeToStored(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function storedKeys(): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) =>
      key.startsWith(prefix) ? key.slice(prefix.length) : [],
    );
  } catch {
    return [];
  }
}

export function readStored<T>(key: string): T | undefined {
  if (!values.has(key)) {
    try {
      values.set(key, JSON.parse(localStorage.getItem(prefix + key) ?? "null") ?? undefined);
    } catch {
      values.set(key, undefined);
    }
  }
  return values.get(key) as T | undefined;
}

/** Writing `undefined` forgets the value. */
export function writeStored(key: string, value: unknown) {
  values.set(key, value);
  try {
    if (value === undefined) localStorage.removeItem(prefix + key);
    else localStorage.setItem(prefix + key, JSON.stringify(value));
  } catch {
    // With storage full or forbidden, the value still lasts as long as the page.
  }
  announce();
}

type Update<T> = T | undefined | ((current: T) => T | undefined);

/** Like `useState`. Setting `undefined`, or the fallback itself, forgets the value. */
export function useStored<T>(key: string, fallback: T): [T, (update: Update<T>) => void] {
  const value = useSyncExternalStore(subscribeToStored, () => readStored<T>(key)) ?? fallback;
  const set = useCallback(
    (update: Update<T>) => {
      const next = update instanceof Function ? update(readStored<T>(key) ?? fallback) : update;
      writeStored(key, next === fallback ? undefined : next);
    },
    [key, fallback],
  );
  return [value, set];
}

/** Text that is not sent yet. Clear it only once the daemon has taken it. */
export function useDraft(key: string) {
  return useStored(`draft:${key}`, "");
}
