import "./sessions.css";
import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ArchiveRestore, ArrowLeft, Ellipsis, SearchX } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { hasKind } from "@/api/error";
import { useApproval } from "@/api/live";
import { useMay } from "@/api/may";
import type { Session } from "@/api/types";
import { agentAndAccount } from "@/parts/accounts";
import { useAnySession } from "@/parts/any-session";
import { ApprovalPanel } from "@/parts/approval";
import { MarkdownProject } from "@/parts/markdown";
import { restore } from "@/parts/put-away";
import { Questions } from "@/parts/questions";
import { useLeftOverAnswers, useLeftOverDenial, useSessionReplyKey } from "@/parts/reply-drafts";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/empty";
import { ErrorText } from "@/ui/error-text";
import { Menu } from "@/ui/menu";
import { useIsNarrow } from "@/ui/narrow";
import { shortcuts } from "@/ui/shortcuts";
import { useDraft } from "@/ui/stored";
import { useActions } from "./actions";
import { Facts } from "./facts";
import { Parent } from "./parent";
import { Reply, useReply } from "./reply";
import { useMarkAsSeen } from "./seen";
import { StateLine, Warning } from "./state-line";

interface Props {
  id: string;
  /** What it shows of the session: the terminal, or only its question. */
  children: (session: Session) => ReactNode;
}

export function SessionView({ id, children }: Props) {
  const { session, error } = useAnySession(id);
  if (session) return <Found key={id} session={session} screen={children(session)} />;
  return hasKind(error, "not_found", "usage") ? <Gone id={id} /> : <ErrorText error={error} />;
}

function Found({ session, screen }: { session: Session; screen: ReactNode }) {
  const approval = useApproval(session.id);
  const { main, more } = useActions(session);
  const reply = useReply(session);
  const replyKey = useSessionReplyKey(session);
  useLeftOverDenial(replyKey, !!approval);
  useLeftOverAnswers(replyKey, session.questions.length > 0);
  useMarkAsSeen(session);
  const box = useRef<HTMLTextAreaElement>(null);
  const isNarrow = useIsNarrow();
  useCommands([
    reply.isOffered && { ...shortcuts.Sessions.reply, run: () => box.current?.focus() },
    ...main,
    ...more,
  ]);

  return (
    <div className="session-view stack">
      <header className="row">
        <div className="grow">
          <p className="small muted truncate" title={session.dir}>
            {[
              agentAndAccount(session),
              session.archived && "archived",
              session.unseen && "unseen",
              session.critical && "critical",
              session.dir,
            ]
              .filter(Boolean)
              .join(" · ")}
          </p>
          <h1 className="truncate" title={session.title}>
            {session.title}
          </h1>
          <Parent session={session} />
        </div>
        {main.map(({ title, icon, run }) => (
          <Button key={title} icon={icon} tip={isNarrow ? title : undefined} onPress={run}>
            {!isNarrow && title}
          </Button>
        ))}
        <Menu entries={more}>
          <Button variant="quiet" icon={Ellipsis} tip="More actions" />
        </Menu>
      </header>
      <Facts session={session} />
      {approval ? (
        <ApprovalPanel key={approval.id} approval={approval} agent={session.agent} replyKey={replyKey} />
      ) : session.questions.length > 0 ? (
        <Questions session={session} replyKey={replyKey} />
      ) : (
        <StateLine session={session} />
      )}
      <Warning session={session} />
      <MarkdownProject value={session.project ?? undefined}>{screen}</MarkdownProject>
      <Reply ref={box} reply={reply} />
    </div>
  );
}

function Gone({ id }: { id: string }) {
  const replyKey = useSessionReplyKey({ id });
  useLeftOverDenial(replyKey, false);
  useLeftOverAnswers(replyKey, false);
  const [draft] = useDraft(replyKey);
  const project = useScope();
  const may = useMay();
  const restoring = useMutation({ mutationFn: () => restore(id) });
  return (
    <Empty
      icon={SearchX}
      title="This session is gone"
      text="It was removed, which can be undone for a day, or the link is from another machine."
    >
      {draft && (
        <figure className="unsent-reply panel">
          <figcaption className="small muted">Your unsent reply</figcaption>
          {draft}
        </figure>
      )}
      <ErrorText error={restoring.error} />
      <div className="row">
        <Link className="button" to="/sessions" search={{ project }}>
          <ArrowLeft />
          Back to sessions
        </Link>
        {may("sessions:control") && (
          <Button icon={ArchiveRestore} isPending={restoring.isPending} onPress={() => restoring.mutate()}>
            Restore it
          </Button>
        )}
      </div>
    </Empty>
  );
}
