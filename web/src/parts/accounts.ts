// How accounts are named and how they stand, wherever they are shown.

import { CloudOff, Hourglass, KeyRound } from "lucide-react";
import { useAccounts } from "@/api/live";
import { useAgents } from "@/api/queries";
import type { Account, AgentStatus, Project, Schemas } from "@/api/types";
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

/** Without the name that some CLIs print beside it. */
export function versionOf({ label, version }: AgentStatus): string | undefined {
  return version?.replace(`(${label})`, "").trim();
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

/** Outside a project, and in one that lists none, any account may be used. */
export function mayUse(project: Project | undefined, { id, agent }: Pick<Account, "id" | "agent">): boolean {
  const listed = project?.accounts ?? [];
  return listed.length === 0 || listed.includes(id) || (id === agent && listed.includes(ownAccount));
}

/** Each installed agent, followed by the accounts that were added to it. With a project, those that it may use. */
export function useAgentChoices(project?: Project): { value: string; label: string }[] {
  const added = useAccounts().filter((account) => isAdded(account) && mayUse(project, account));
  const installed = useAgents().data?.filter((agent) => agent.installed) ?? [];
  return installed.flatMap(({ name, label }) => {
    const accounts = added
      .filter(({ agent }) => agent === name)
      .map(({ id, label }) => ({ value: id, label }));
    // An agent's name stands for any of its accounts.
    const isUsable = accounts.length > 0 || mayUse(project, { id: name, agent: name });
    return isUsable ? [{ value: name, label }, ...accounts] : [];
  });
}

export const troubleLooks: Record<Schemas["Trouble"], Look & { label: string }> = {
  limit: { icon: Hourglass, tone: "bad", label: "At its limit" },
  outage: { icon: CloudOff, tone: "needs-you", label: "Outage" },
  signed_out: { icon: KeyRound, tone: "needs-you", label: "Signed out" },
};
