import { CircleCheck, CirclePause, GitFork, LoaderCircle, TriangleAlert } from "lucide-react";
import type { Session } from "@/api/types";
import { attentionLooks, type Look } from "@/parts/task-state";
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
  const attention = session.attention ?? (session.failed ? "failed" : undefined);
  return attention ? attentionLooks[attention] : looks[laneOf(session)];
}

/** Why a session is where it is. */
export function StateLine({ session }: { session: Session }) {
  const { icon: Icon, tone } = lookOf(session);
  const { reason, subagents, warning } = session;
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
      {warning && (
        <p className="session-line muted">
          <TriangleAlert />
          <Sentence text={warning} />
        </p>
      )}
    </>
  );
}
