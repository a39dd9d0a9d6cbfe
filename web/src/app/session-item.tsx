// What the inbox shows of a session that has no task.

import { useApproval } from "@/api/live";
import type { Session } from "@/api/types";
import { ApprovalPanel } from "@/parts/approval";
import { Sentence } from "@/ui/error-text";

export default function SessionItem({ session }: { session: Session }) {
  const approval = useApproval(session.id);
  return (
    <article className="session-item stack" aria-label={session.title}>
      <header className="sentence">
        <p className="small muted">
          {session.agent} · {session.dir}
        </p>
        <h1>{session.title}</h1>
      </header>
      {approval ? (
        <ApprovalPanel key={approval.id} approval={approval} agent={session.agent} />
      ) : (
        <p className={session.failed ? "bad" : "needs-you"}>
          <Sentence text={session.reason} />
        </p>
      )}
    </article>
  );
}
