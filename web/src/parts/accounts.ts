// How accounts are named and how they stand, wherever they are shown.

import { CloudOff, Hourglass, KeyRound } from "lucide-react";
import { useAccounts } from "@/api/live";
import { useAgents } from "@/api/queries";
import type { Account, AgentStatus, Schemas } from "@/api/types";
import type { Look } from "./task-state";

/** The name of the account in an agent's own folder. Its id is the agent's name. */
export const ownAccount = "default";

/** A run or a session. */
interface User {
  agent: string;
  account: string;
}

export function accountIdOf({ agent, account }: User): string {
  return account === ownAccount ? agent : account;
}

/** "claude", or "claude @work". */
export function agentAndAccount({ agent, account }: User): string {
  return account === ownAccount ? agent : `${agent} @${account}`;
}

export function isAdded({ id, agent }: Account): boolean {
  return id !== agent;
}

/** That of its fullest window. */
export function fullnessOf({ windows }: Account): number {
  return Math.max(0, ...windows.map(({ used }) => used));
}

/** The agent of this name, or of the account of this name. */
export function useAgent(name: string | null | undefined): AgentStatus | undefined {
  const agent = useAccounts().find(({ id }) => id === name)?.agent ?? name;
  return useAgents().data?.find((it) => it.name === agent);
}

/** Each installed agent, followed by the accounts that were added to it. */
export function useAgentChoices(): { value: string; label: string }[] {
  const added = useAccounts().filter(isAdded);
  const installed = useAgents().data?.filter((agent) => agent.installed) ?? [];
  return installed.flatMap(({ name, label }) => [
    { value: name, label },
    ...added.filter(({ agent }) => agent === name).map(({ id, label }) => ({ value: id, label })),
  ]);
}

export const troubleLooks: Record<Schemas["Trouble"], Look & { label: string }> = {
  limit: { icon: Hourglass, tone: "bad", label: "At its limit" },
  outage: { icon: CloudOff, tone: "needs-you", label: "Outage" },
  signed_out: { icon: KeyRound, tone: "needs-you", label: "Signed out" },
};
