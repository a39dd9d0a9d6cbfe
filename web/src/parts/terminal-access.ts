import { useConnection } from "@/api/connection";
import { useMay } from "@/api/may";
import type { Session } from "@/api/types";

/** Differs between launches. Each has a holder of its own, but that of a host is not told. */
export function launchOf({ host, holder, state }: Session): string {
  return host ? `${state === "exited"}` : holder;
}

/** Why this screen has no live terminals, if it has none. */
export function useTerminalLack(): "scope" | "socket" | undefined {
  const may = useMay();
  const isPolling = useConnection(({ isPolling }) => isPolling);
  if (!may("sessions:control")) return "scope";
  return isPolling ? "socket" : undefined;
}
