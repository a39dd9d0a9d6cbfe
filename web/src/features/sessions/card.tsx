import { useSortable } from "@dnd-kit/react/sortable";
import { Link } from "@tanstack/react-router";
import { Ellipsis, GripVertical, Keyboard } from "lucide-react";
import { memo, useState } from "react";
import { useApproval } from "@/api/live";
import { useMay } from "@/api/may";
import type { Session } from "@/api/types";
import { agentAndAccount } from "@/parts/accounts";
import { ApprovalBrief } from "@/parts/approval";
import { useScope } from "@/parts/scope";
import { type Lane, sessionLook } from "@/parts/session-lanes";
import { Button } from "@/ui/button";
import { Menu } from "@/ui/menu";
import { Ago } from "@/ui/time";
import { useActions } from "./actions";
import { Facts } from "./facts";
import { MenuKeys } from "./menu-keys";
import { Parent } from "./parent";
import { Preview } from "./preview";
import { Reply, useReply } from "./reply";
import { StateLine, Warning } from "./state-line";
import { useUndisturbedReply } from "./writing";

interface Props {
  session: Session;
  lane: Lane;
  index: number;
}

export const Card = memo(function Card({ session, lane, index }: Props) {
  const { id, title, task, dir, since, worktree, project } = session;
  const mayControl = useMay()("sessions:control");
  const isMovable = mayControl && !session.host;
  // A lane is a state, which dragging cannot change.
  const { ref, handleRef } = useSortable({
    id,
    index,
    group: session.host ? id : lane,
    disabled: !!session.host,
    type: lane,
    accept: lane,
    data: { title },
  });
  const page = { to: "/sessions/$id", params: { id }, search: { project: useScope() } } as const;
  const approval = useApproval(id);
  const { main, more } = useActions(session);
  const reply = useReply(session);
  const [hasFocus, setFocus] = useState(false);
  const [wantsKeys, setWantsKeys] = useState<boolean>();
  const [isMenuOpen, setMenuOpen] = useState(false);
  const isInUse = reply.text !== "" || (wantsKeys === true && !reply.hasEnded);
  const box = useUndisturbedReply(id, lane, isMenuOpen || (hasFocus && isInUse));
  // A key would answer the request in the terminal, unread.
  const takesKeys = mayControl && !reply.hasEnded && !approval && session.state !== "unreachable";
  const hasOptions = session.questions.length > 0;
  const showsKeys = takesKeys && (wantsKeys ?? (session.attention === "question" && !hasOptions));

  return (
    <article
      ref={isMovable ? ref : undefined}
      className="session-card panel stack"
      aria-label={title}
      data-tone={sessionLook(session).tone}
      onFocus={() => setFocus(true)}
      onBlur={() => setFocus(false)}
      {...reply.fileTarget}
    >
      <header className="row small muted">
        {isMovable && (
          <button ref={handleRef} type="button" className="session-grip" aria-label={`Reorder ${title}`}>
            <GripVertical />
          </button>
        )}
        <span className="grow truncate" title={dir}>
          {agentAndAccount(session)} · {task ?? (worktree && project) ?? dir.split(/[/\\]/).at(-1)}
          {session.critical && " · critical"}
        </span>
        {session.unseen && <span className="chip unseen">Unseen</span>}
        <Ago at={since} />
        <Menu entries={[...main, ...more]} onOpenChange={setMenuOpen}>
          <Button variant="quiet" icon={Ellipsis} tip="More" />
        </Menu>
      </header>
      <Parent session={session} />
      <div className="session-opener stack">
        <h3>
          <Link {...page}>{title}</Link>
        </h3>
        <StateLine session={session} />
        <Warning session={session} />
        {hasOptions && <p className="small muted">Open it to pick an answer.</p>}
        {!approval && <Preview session={id} lines={showsKeys ? 14 : reply.hasEnded ? 3 : 7} />}
      </div>
      <Facts session={session} />
      {approval && <ApprovalBrief key={approval.id} approval={approval} />}
      {showsKeys && <MenuKeys session={session} />}
      <Reply ref={box} reply={reply}>
        {takesKeys && (
          <Button
            variant="quiet"
            icon={Keyboard}
            tip="Menu keys"
            aria-pressed={showsKeys}
            onPress={() => setWantsKeys(!showsKeys)}
          />
        )}
      </Reply>
    </article>
  );
});
