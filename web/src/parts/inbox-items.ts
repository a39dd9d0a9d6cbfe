import { useMemo } from "react";
import { taskKey } from "@/api/board-state";
import { useAccounts, useActiveTasks, useLive, useSessions } from "@/api/live";
import type { Account, Approval, Attention, Session, Task } from "@/api/types";
import { troubleLooks } from "./accounts";
import { approvalLook, attentionLooks, type Look } from "./task-state";
import { urgency } from "./urgency";

/** A task, a session or an account that needs a person. A task's session is listed as the task. */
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
  | { task: Task; session?: undefined; account?: undefined }
  | { task?: undefined; session: Session; account?: undefined }
  | { task?: undefined; session?: undefined; account: Account }
);

/** What holds an agent up comes first, and within a kind what has waited longest. */
export function useInboxItems(scope?: string): InboxItem[] {
  const tasks = useActiveTasks((task) => task.attention);
  const sessions = useSessions((session) => session.attention && !session.task);
  const approvals = useLive((state) => state.approvals);
  const accounts = useAccounts();
  return useMemo(
    () =>
      [
        ...accounts.flatMap(ofAccount),
        ...tasks.flatMap((task) => ofTask(task, approvals)),
        ...sessions.flatMap((session) => ofSession(session, approvals)),
      ]
        // An account is no one project's, and may hold up any.
        .filter((item) => !scope || item.account || item.project === scope)
        .sort(
          (a, b) =>
            urgency.indexOf(a.attention) - urgency.indexOf(b.attention) || a.since.localeCompare(b.since),
        ),
    [tasks, sessions, approvals, accounts, scope],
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

function needing(attention: Attention, approval: Approval | undefined) {
  return { attention, approval, look: approval ? approvalLook(approval) : attentionLooks[attention] };
}
