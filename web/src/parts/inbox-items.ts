import { useMemo } from "react";
import { taskKey } from "@/api/board-state";
import { useActiveTasks, useSessions } from "@/api/live";
import type { Attention, Session, Task } from "@/api/types";

/** A task or a session that needs a person. A task's session is listed as the task. */
export type InboxItem = {
  key: string;
  attention: Attention;
  title: string;
  reason: string;
  project: string | undefined;
  since: string;
} & ({ task: Task; session?: undefined } | { task?: undefined; session: Session });

const urgency: Attention[] = ["approval", "question", "failed", "review"];

/** What holds an agent up comes first, and within a kind what has waited longest. */
export function useInboxItems(scope?: string): InboxItem[] {
  const tasks = useActiveTasks((task) => task.attention);
  const sessions = useSessions((session) => session.attention && !session.task);
  return useMemo(
    () =>
      [...tasks.flatMap(ofTask), ...sessions.flatMap(ofSession)]
        .filter((item) => !scope || item.project === scope)
        .sort(
          (a, b) =>
            urgency.indexOf(a.attention) - urgency.indexOf(b.attention) || a.since.localeCompare(b.since),
        ),
    [tasks, sessions, scope],
  );
}

function ofTask(task: Task): InboxItem[] {
  const { attention, title, reason, project } = task;
  const since = task.run?.since ?? task.updated;
  return attention ? [{ key: taskKey(task), attention, title, reason, project, since, task }] : [];
}

function ofSession(session: Session): InboxItem[] {
  const { id, attention, title, reason, project, since } = session;
  return attention
    ? [{ key: id, attention, title, reason, project: project ?? undefined, since, session }]
    : [];
}
