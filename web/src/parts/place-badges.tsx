// Where an agent works, if that is not simply this machine.

import "./place-badges.css";
import { Box, Server, Unplug } from "lucide-react";
import type { Approval, Session, Task } from "@/api/types";

interface Place {
  host?: string | null;
  unreachable?: boolean;
  sandboxed?: boolean;
}

export function placeOfSession({ host, state, sandboxed }: Session): Place {
  return { host, sandboxed, unreachable: state === "unreachable" };
}

/** A run may have gone to a host that its task does not name, as overflow. */
export function placeOfTask(task: Task): Place {
  const { host, unreachable, sandboxed } = task.run ?? { host: task.host };
  return { host, unreachable, sandboxed };
}

export function hostOfApproval({ id }: Approval): string | undefined {
  return id.split("@")[1];
}

export function PlaceBadges({ host, unreachable, sandboxed }: Place) {
  return (
    <>
      {host && (
        <span
          className={`place-badge chip ${unreachable ? "bad" : ""}`}
          title={unreachable ? `The host ${host} is unreachable` : `On the host ${host}`}
        >
          {unreachable ? <Unplug /> : <Server />}
          <span className="truncate">{host}</span>
        </span>
      )}
      {sandboxed && (
        <span className="place-badge chip" title="It runs in a sandbox">
          <Box />
          Sandbox
        </span>
      )}
    </>
  );
}
