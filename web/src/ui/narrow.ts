import { useSyncExternalStore } from "react";

// The style sheets switch to the phone's layout at the same width.
const narrow = matchMedia("(max-width: 760px)");

function subscribe(listener: () => void) {
  narrow.addEventListener("change", listener);
  return () => narrow.removeEventListener("change", listener);
}

export function useIsNarrow(): boolean {
  return useSyncExternalStore(subscribe, () => narrow.matches);
}
