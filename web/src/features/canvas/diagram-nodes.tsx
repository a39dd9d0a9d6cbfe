import { Link } from "@tanstack/react-router";
import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { FolderTree, GitBranch, ListOrdered, Package } from "lucide-react";
import { taskKey } from "@/api/board-state";
import { useActiveTasks, useLive, usePreviews, useSession } from "@/api/live";
import type { Session } from "@/api/types";
import { agentAndAccount } from "@/parts/accounts";
import { taskPage, useScope } from "@/parts/scope";
import { useCurrentCheckout } from "@/parts/session-checkout";
import { laneOf, sessionLook } from "@/parts/session-lanes";
import { Elapsed } from "@/ui/time";
import { isQueued, mostListed } from "./diagram-model";

type Props = NodeProps<Node<{ name: string }>>;

/** An arrow takes whichever sides face each other. */
function Ends() {
  return Object.values(Position).map((side) => (
    <Handle key={side} id={side} type="source" position={side} isConnectable={false} />
  ));
}

export function PackageNode({ data: { name } }: Props) {
  return (
    <section className="diagram-package" aria-label={name}>
      <h2 className="row">
        <Package />
        <span className="truncate">{name}</span>
      </h2>
    </section>
  );
}

export function GroupNode({ data: { name } }: Props) {
  return (
    <h3 className="diagram-group" title={name}>
      <span className="row">
        <FolderTree />
        <span className="truncate">{name.split("/").at(-1)}</span>
      </span>
    </h3>
  );
}

export function AgentNode({ data: { name } }: Props) {
  const session = useSession(name);
  return (
    <>
      {session && <Agent session={session} />}
      <Ends />
    </>
  );
}

function Agent({ session }: { session: Session }) {
  const { id, title, task, since, reason, state, exit } = session;
  const { icon: Icon, tone } = sessionLook(session);
  const { data: checkout } = useCurrentCheckout(session);
  const lastLine = usePreviews((previews) =>
    previews[id]
      ?.map((spans) =>
        spans
          .map(({ text }) => text)
          .join("")
          .trim(),
      )
      .findLast(Boolean),
  );
  const standing =
    state === "limited"
      ? "At its limit"
      : session.failed && state !== "unreachable"
        ? "Failed"
        : exit?.how === "stopped"
          ? "Stopped"
          : laneOf(session);
  return (
    <Link
      className="diagram-agent"
      to="/canvas"
      search={{ project: useScope(), show: `card:${id}` }}
      activeOptions={{ exact: true }}
      data-tone={tone}
      title={reason}
      draggable={false}
    >
      <h4 className="truncate">{task ? title.replace(`${task} `, "") : title}</h4>
      <p className="truncate muted">
        {[agentAndAccount(session), session.host && `on ${session.host}`, task].filter(Boolean).join(" · ")}
      </p>
      <p className={`row ${tone}`}>
        <Icon />
        {standing}
        <span className="muted">
          for <Elapsed since={since} />
        </span>
      </p>
      <p className="row muted">
        <GitBranch />
        <span className="truncate">{checkout !== undefined && (checkout?.branch ?? "No branch")}</span>
      </p>
      <p className="truncate mono muted">{lastLine}</p>
    </Link>
  );
}

export function QueueNode({ data: { name } }: Props) {
  const tasks = useActiveTasks((task) => task.project === name && isQueued(task)).toSorted(
    (a, b) => a.order - b.order,
  );
  const standstill = useLive(({ queue }) => (queue?.paused ? " · paused" : queue?.enabled ? "" : " · off"));
  const scope = useScope();
  return (
    <section className="diagram-queue" aria-label="Queue">
      <h3 className="row">
        <ListOrdered /> {tasks.length} queued{standstill}
      </h3>
      {tasks.slice(0, mostListed).map((task) => (
        <Link key={taskKey(task)} className="truncate" {...taskPage(task, scope)} title={task.reason}>
          <span className="link">{task.id}</span> {task.title}
        </Link>
      ))}
      {tasks.length > mostListed && <p className="muted">and {tasks.length - mostListed} more</p>}
      <Ends />
    </section>
  );
}
