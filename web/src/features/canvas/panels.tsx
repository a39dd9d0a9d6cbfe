// What the side bars' panels hold.

import { Link } from "@tanstack/react-router";
import { useEffect, useRef } from "react";
import { taskKey } from "@/api/board-state";
import { useActiveTasks, useList, useLive, useSession, useSessions } from "@/api/live";
import { useMay } from "@/api/may";
import type { Approval, Schemas, Session, Task } from "@/api/types";
import { agentAndAccount } from "@/parts/accounts";
import { ApprovalBrief } from "@/parts/approval";
import { byFamily } from "@/parts/family";
import { PlaceBadges } from "@/parts/place-badges";
import { taskPage, useScope } from "@/parts/scope";
import { sessionLook } from "@/parts/session-lanes";
import { hasOpenRun, lookOf } from "@/parts/task-state";
import { useAttention } from "./attention";
import { useSlots } from "./slots";

export function PanelContent({ name }: { name: Schemas["PanelName"] }) {
  const { QueueOptions } = useSlots();
  const Content = { agents: Agents, tasks: Tasks, approvals: Approvals, queue: QueueOptions }[name];
  return <Content />;
}

function useCardLink(id: string) {
  return {
    to: "/canvas",
    search: { project: useScope(), show: `card:${id}` },
    activeOptions: { exact: true },
  } as const;
}

function Agents() {
  const scope = useScope();
  const sessions = useSessions(({ project }) => !scope || project === scope);
  const list = useRef<HTMLUListElement>(null);
  const wantsFocus = useAttention(({ wantsAgentList }) => wantsAgentList);
  useEffect(() => {
    if (!wantsFocus) return;
    list.current?.querySelector("a")?.focus();
    useAttention.setState({ wantsAgentList: false });
  }, [wantsFocus]);
  if (sessions.length === 0) return <p className="muted">No session is open. Add one, or write a task.</p>;
  const hasEnded = ({ exit, returns }: Session) => Number(!!exit && !returns);
  return (
    <ul ref={list} className="plain-list">
      {byFamily(sessions.toSorted((a, b) => hasEnded(a) - hasEnded(b))).map(({ session, depth }) => (
        <AgentRow key={session.id} session={session} depth={depth} />
      ))}
    </ul>
  );
}

function AgentRow({ session, depth }: { session: Session; depth: number }) {
  const { icon: Icon, tone } = sessionLook(session);
  const isCurrent = useAttention(({ current }) => current === `card:${session.id}`);
  return (
    <li style={{ paddingLeft: depth * 12 }}>
      <Link
        className="canvas-row"
        {...useCardLink(session.id)}
        title={session.reason}
        data-current={isCurrent || undefined}
      >
        <Icon className={tone} role="img" aria-label={session.state} />
        <span className="grow truncate">{session.title}</span>
        <PlaceBadges host={session.host} />
        <span className="small muted truncate">{agentAndAccount(session)}</span>
      </Link>
    </li>
  );
}

function Tasks() {
  const { Composer } = useSlots();
  const scope = useScope();
  const may = useMay();
  const hasProjects = useLive(({ projects }) => projects.length > 0);
  const tasks = useActiveTasks(
    (task) => (!scope || task.project === scope) && (task.attention || hasOpenRun(task)),
  );
  if (!hasProjects) {
    return (
      may("admin") && (
        <Link className="link" to="/projects/new">
          Add a project to write tasks.
        </Link>
      )
    );
  }
  return (
    <>
      {may("tasks:create") && <Composer key={scope} />}
      <ul className="plain-list">
        {tasks.map((task) => (
          <TaskRow key={taskKey(task)} task={task} />
        ))}
      </ul>
    </>
  );
}

/** It leads to its card while it is at work, and otherwise to its page. */
function TaskRow({ task }: { task: Task }) {
  const { icon: Icon, tone } = lookOf(task);
  const session = useSession(task.run?.session);
  const [card, page] = [useCardLink(session?.id ?? ""), taskPage(task, useScope())];
  const content = (
    <>
      <Icon className={tone} role="img" aria-label={task.reason} />
      <span className="grow truncate">{task.title}</span>
      <span className="small muted fixed">{task.id}</span>
    </>
  );
  return (
    <li title={task.reason}>
      {session && task.run?.phase === "working" ? (
        <Link className="canvas-row" {...card}>
          {content}
        </Link>
      ) : (
        <Link className="canvas-row" {...page}>
          {content}
        </Link>
      )}
    </li>
  );
}

/** The requests of this tab's sessions. */
export function useWaiting(): Approval[] {
  const scope = useScope();
  return useList(({ approvals, sessions }) =>
    approvals.filter(({ session }) => !scope || sessions.get(session)?.project === scope),
  );
}

function Approvals() {
  const approvals = useWaiting();
  if (approvals.length === 0) return <p className="muted">No agent is asking.</p>;
  return (
    <ul className="plain-list stack">
      {approvals.map((approval) => (
        <Request key={approval.id} approval={approval} />
      ))}
    </ul>
  );
}

function Request({ approval }: { approval: Approval }) {
  const session = useSession(approval.session);
  const scope = useScope();
  const item =
    session?.task && session.project
      ? taskKey({ project: session.project, id: session.task })
      : approval.session;
  return (
    <li className="canvas-request panel stack">
      <p className="row">
        <Link className="grow truncate" {...useCardLink(approval.session)}>
          {session?.title}
        </Link>
        <PlaceBadges host={session?.host} />
        <Link className="link small" to="/inbox" search={{ project: scope, item }}>
          Open
        </Link>
      </p>
      <ApprovalBrief approval={approval} />
    </li>
  );
}
