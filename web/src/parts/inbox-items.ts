import { Workflow } from "lucide-react";
import { useMemo } from "react";
import { taskKey } from "@/api/board-state";
import { useAccounts, useActiveTasks, useLive, useSessions } from "@/api/live";
import type { Account, Approval, Attention, Flow, Session, Task } from "@/api/types";
import { troubleLooks } from "./accounts";
import { approvalLook, attentionLooks, type Look } from "./task-state";
import { urgency } from "./urgency";

/** A task, a session, an account or a flow that needs a person. A task's session is listed as the task. */
export type InboxItem = {
  key: string;
  attention: Attention;
  title: string;
  reason: string;
  project: string | undefined;
  since: string;
  approval: Approval | undefined;
  look: Look & { label: string };
} & (
  | { task: Task; session?: undefined; account?: undefined; flow?: undefined }
  | { task?: undefined; session: Session; account?: undefined; flow?: undefined }
  | { task?: undefined; session?: undefined; account: Account; flow?: undefined }
  | { task?: undefined; session?: undefined; account?: undefined; flow: Flow }
);

/** What holds an agent up comes first, and within a kind what has waited longest. */
export function useInboxItems(scope?: string): InboxItem[] {
  const tasks = useActiveTasks((task) => task.attention);
  const sessions = useSessions((session) => session.attention && !session.task);
  const approvals = useLive((state) => state.approvals);
  const accounts = useAccounts();
  const flows = useLive((state) => state.flows);
  return useMemo(
    () =>
      [
        ...accounts.flatMap(ofAccount),
        ...tasks.flatMap((task) => ofTask(task, approvals)),
        ...sessions.flatMap((session) => ofSession(session, approvals)),
        ...flows.flatMap(ofFlow),
      ]
        // An account is no one project's, and may hold up any.
        .filter((item) => !scope || item.account || (item.flow && !item.project) || item.project === scope)
        .sort(
          (a, b) =>
            urgency.indexOf(a.attention) - urgency.indexOf(b.attention) || a.since.localeCompare(b.since),
        ),
    [tasks, sessions, approvals, accounts, flows, scope],
  );
}

function ofTask(task: Task, approvals: Approval[]): InboxItem[] {
  const { attention, title, reason, project } = task;
  const since = (!task.handedIn && task.run?.since) || task.updated;
  const approval = approvals.find(({ id }) => id === task.run?.approval);
  return attention
    ? [{ key: taskKey(task), ...needing(attention, approval), title, reason, project, since, task }]
    : [];
}

function ofSession(session: Session, approvals: Approval[]): InboxItem[] {
  const { id, attention, title, reason, project, since } = session;
  const approval = approvals.find((approval) => approval.session === id);
  return attention
    ? [
        {
          key: id,
          ...needing(attention, approval),
          title,
          reason,
          project: project ?? undefined,
          since,
          session,
        },
      ]
    : [];
}

function ofAccount(account: Account): InboxItem[] {
  if (!account.parked?.needsPerson) return [];
  const { trouble, reason, since } = account.parked;
  return [
    {
      key: `account:${account.id}`,
      attention: "question",
      approval: undefined,
      look: troubleLooks[trouble],
      title: account.label,
      reason,
      project: undefined,
      since,
      account,
    },
  ];
}

function ofFlow(flow: Flow): InboxItem[] {
  if (!flow.trouble) return [];
  const { attention, text: reason, since } = flow.trouble;
  const look = { ...attentionLooks[attention], icon: Workflow, label: "Flow" };
  const project = flow.definition?.project ?? undefined;
  return [
    {
      key: `flow:${flow.name}`,
      attention,
      approval: undefined,
      look,
      title: flow.name,
      reason,
      project,
      since,
      flow,
    },
  ];
}

function needing(attention: Attention, approval: Approval | undefined) {
  return { attention, approval, look: approval ? approvalLook(approval) : attentionLooks[attention] };
}
