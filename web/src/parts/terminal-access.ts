import { useConnection } from "@/api/connection";
import { useMay } from "@/api/may";

/** Why this screen has no live terminals, if it has none. */
export function useTerminalLack(): "scope" | "socket" | undefined {
  const may = useMay();
  const isPolling = useConnection(({ isPolling }) => isPolling);
  if (!may("sessions:control")) return "scope";
  return isPolling ? "socket" : undefined;
}
