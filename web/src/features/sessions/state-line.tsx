import { GitFork, TriangleAlert } from "lucide-react";
import { useApproval } from "@/api/live";
import type { Session } from "@/api/types";
import { sessionLook } from "@/parts/session-lanes";
import { approvalLook } from "@/parts/task-state";
import { Sentence } from "@/ui/error-text";
import { count } from "@/ui/format";

/** Why a session is where it is. */
export function StateLine({ session }: { session: Session }) {
  const approval = useApproval(session.id);
  const { icon: Icon, tone } = approval ? approvalLook(approval) : sessionLook(session);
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
