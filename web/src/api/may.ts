import { useLive } from "./live";
import type { Scope } from "./types";

/** What this screen's token may do. A screen offers nothing that would be refused. */
export function useMay(): (scope: Scope) => boolean {
  const scopes = useLive((state) => state.scopes);
  return (scope) => scopes.includes(scope);
}
