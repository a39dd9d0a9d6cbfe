import { CircleCheck, CirclePause, GitFork, LoaderCircle, RotateCw, TriangleAlert } from "lucide-react";
import { useApproval } from "@/api/live";
import type { Session } from "@/api/types";
import { approvalLook, attentionLooks, type Look } from "@/parts/task-state";
import { Sentence } from "@/ui/error-text";
import { count } from "@/ui/format";
import { type Lane, laneOf } from "./lanes";

const looks: Record<Lane, Look> = {
  Working: { icon: LoaderCircle, tone: "working" },
  "Needs you": attentionLooks.question,
  Idle: { icon: CirclePause, tone: "muted" },
  Finished: { icon: CircleCheck, tone: "muted" },
};

export function lookOf(session: Session): Look {
  if (session.returns) return { icon: RotateCw, tone: "working" };
  const attention = session.attention ?? (session.failed ? "failed" : undefined);
  return attention ? attentionLooks[attention] : looks[laneOf(session)];
}

/** Why a session is where it is. */
export function StateLine({ session }: { session: Session }) {
  const approval = useApproval(session.id);
  const { icon: Icon, tone } = approval ? approvalLook(approval) : lookOf(session);
  const { reason, subagents } = session;
  return (
    <>
      <p className={`session-line ${tone}`}>
        <Icon />
        <Sentence text={reason} />
      </p>
      {subagents.length > 0 && (
        <p className="session-line muted">
          <GitFork />
          <Sentence text={`${count(subagents.length, "subagent")}: ${subagents.join(", ")}`} />
        </p>
      )}
    </>
  );
}

export function Warning({ session: { warning } }: { session: Session }) {
  if (!warning) return null;
  return (
    <p className="session-line session-warning">
      <TriangleAlert />
      <Sentence text={warning} />
    </p>
  );
}
