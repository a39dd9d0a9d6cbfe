// The user's own MCP servers and skills. A change of the settings is pushed whole, which fetches these again.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ofName, ok } from "@/api/client";
import { useOnTheirWay } from "@/api/on-their-way";
import { queryClient, sessionQuery } from "@/api/queries";
import type { Schemas } from "@/api/types";

/** With a session, each also says how it is switched for that one. */
export function useServers(session?: string) {
  return useQuery({
    queryKey: session ? sessionQuery(session, "servers") : ["servers"],
    meta: { isEquipment: true },
    queryFn: () => ok(api.GET("/api/mcp-servers", { params: { query: { session } } })),
  });
}

export function useSkills() {
  return useQuery({
    queryKey: ["skills"],
    meta: { isEquipment: true },
    queryFn: () => ok(api.GET("/api/skills")),
  });
}

export interface Switch extends Omit<Schemas["Toggle"], "on"> {
  kind: "mcp-servers" | "skills";
  name: string;
  on: boolean;
}

export function switchEquipment({ kind, name, ...body }: Switch) {
  return ok(api.POST(`/api/${kind}/{name}/switch`, { params: ofName(name), body }));
}

const placeOf = ({ kind, name, project, group, session }: Omit<Switch, "on">) =>
  JSON.stringify([kind, name, project, group, session]);

/** Switches servers and skills, and keeps what came of the latest switch. */
export function useSwitching() {
  const [pending, show] = useOnTheirWay<Switch>();
  const [latest, setLatest] = useState<{ asked: Switch; switched?: Schemas["Switched"]; error?: unknown }>();

  async function send(asked: Switch) {
    try {
      const switched = await switchEquipment(asked);
      await queryClient.refetchQueries({ type: "active", predicate: ({ meta }) => !!meta?.isEquipment });
      setLatest({ asked, switched });
    } catch (error) {
      setLatest({ asked, error });
    }
  }
  const run = (asked: Switch) => show(asked, send(asked));

  /** For a checkbox, which shows a switch as soon as it is asked for. */
  const bind = (place: Omit<Switch, "on">, isOn: boolean) => ({
    checked: pending.findLast((it) => placeOf(it) === placeOf(place))?.on ?? isOn,
    onChange: (on: boolean) => void run({ ...place, on }),
  });
  return { run, bind, latest, isPending: pending.length > 0 };
}

export type Switching = ReturnType<typeof useSwitching>;
