import { Link } from "@tanstack/react-router";
import { type NodeProps, NodeResizer } from "@xyflow/react";
import { Maximize2, X } from "lucide-react";
import { type MouseEvent, memo, type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { useApproval, useSession } from "@/api/live";
import { useMay } from "@/api/may";
import type { Session } from "@/api/types";
import { agentAndAccount } from "@/parts/accounts";
import { PlaceBadges, placeOfSession } from "@/parts/place-badges";
import { taskPage, useScope } from "@/parts/scope";
import { sessionLook } from "@/parts/session-lanes";
import { approvalLook, type Look } from "@/parts/task-state";
import { launchOf, useTerminalLack } from "@/parts/terminal-access";
import { areKeysHeld, holdKeys } from "@/parts/type-ahead";
import { Button } from "@/ui/button";
import { focusThing, stopTyping, useAttention } from "./attention";
import { close } from "./closing";
import { leastLiveZoom, useSight } from "./sight";
import { useSlots } from "./slots";
import { leastSizes, nameOf } from "./things";

export function CardNode({ id }: NodeProps) {
  const may = useMay();
  return (
    <>
      <Card thing={id} />
      <NodeResizer
        isVisible={may("tasks:control")}
        minWidth={leastSizes.card.width}
        minHeight={leastSizes.card.height}
        maxWidth={4000}
        maxHeight={4000}
      />
    </>
  );
}

const Card = memo(function Card({ thing }: { thing: string }) {
  const session = useSession(nameOf(thing));
  const approval = useApproval(session?.id);
  const isCurrent = useAttention(({ current }) => current === thing);
  const isTyping = useAttention(({ typing }) => typing === thing);
  const isSeen = useSight(({ seen }) => seen.has(thing));
  const isFar = useSight(({ zoom }) => zoom < leastLiveZoom);
  if (!session) return null;
  const look = approval ? approvalLook(approval) : sessionLook(session);
  const title = session.task ? session.title.replace(`${session.task} `, "") : session.title;

  return (
    <article
      className="canvas-card"
      aria-label={session.title}
      data-tone={look.tone}
      data-far={isFar || undefined}
    >
      <span id={`title-${encodeURIComponent(thing)}`} hidden>
        {session.title}
      </span>
      <header className="canvas-grip">
        {(isSeen || isCurrent || isTyping) && (
          <Head session={session} title={title} look={look} isCurrent={isCurrent} />
        )}
      </header>
      <Body thing={thing} session={session} isCurrent={isCurrent}>
        {(isFar || !isSeen) && (
          <div className="canvas-summary">
            <p>{session.title}</p>
            <p className={look.tone}>{session.reason.replaceAll("`", "")}</p>
          </div>
        )}
      </Body>
    </article>
  );
});

function Head({
  session,
  title,
  look,
  isCurrent,
}: {
  session: Session;
  title: string;
  look: Look;
  isCurrent: boolean;
}) {
  const { SessionMenu, Checkout } = useSlots();
  const scope = useScope();
  const may = useMay();
  const { id, task, project, unseen } = session;
  const { icon: Icon, tone } = look;
  const reason = session.reason.replaceAll("`", "");
  return (
    <>
      <div className="row">
        <Icon className={tone} />
        {task && project && (
          <Link className="link nodrag fixed" {...taskPage({ project, id: task }, scope)}>
            {task}
          </Link>
        )}
        <h3 className="grow truncate" title={title}>
          {title}
        </h3>
        <PlaceBadges {...placeOfSession(session)} />
        {unseen && <span className="chip fixed">Unseen</span>}
        <span className="small muted truncate">{agentAndAccount(session)}</span>
        <span className="canvas-buttons row nodrag">
          <Link
            className="button quiet icon-only"
            to="/sessions/$id"
            params={{ id }}
            search={{ project: scope }}
            aria-label="Open its page"
            title="Open its page"
          >
            <Maximize2 />
          </Link>
          <SessionMenu session={session} isCurrent={isCurrent} />
          {may("sessions:control") && session.state !== "unreachable" && (
            <Button variant="quiet" icon={X} tip="Close the card" onPress={() => close([`card:${id}`])} />
          )}
        </span>
      </div>
      <div className="row small">
        <p className={`grow truncate ${tone}`} title={reason}>
          {reason}
        </p>
        <span className="canvas-checkout nodrag">
          <Checkout session={session} isCurrent={isCurrent} />
        </span>
      </div>
    </>
  );
}

interface BodyProps {
  thing: string;
  session: Session;
  isCurrent: boolean;
  /** Its summary. */
  children: ReactNode;
}

/** Its terminal while it is near or typed in, and otherwise its last lines. */
function Body({ thing, session, isCurrent, children }: BodyProps) {
  const { Terminal, Preview } = useSlots();
  const body = useRef<HTMLDivElement>(null);
  const isTyping = useAttention(({ typing }) => typing === thing);
  const lack = useTerminalLack();
  const isWanted = useSight(({ live }) => live.has(thing)) || isTyping;
  const isLive = isWanted && !lack && session.state !== "unreachable";
  const isSeen = useSight(({ seen }) => seen.has(thing));
  const isHeld = useSight(({ isMoving }) => isSeen && (isMoving || isLive));

  // A far card's terminal takes a moment to open, and the first keys must not be lost.
  useLayoutEffect(() => {
    if (!isTyping || !isLive || areKeysHeld()) return;
    if (body.current?.querySelector(".terminal-frame:focus-within")) return;
    return holdKeys(body.current);
  }, [isTyping, isLive]);

  useEffect(() => {
    const element = body.current;
    // Only the terminal that is typed in scrolls. Any other would stop a pan that passes over it.
    function passOn(event: WheelEvent) {
      if (element?.contains(document.activeElement) && !event.ctrlKey && !event.metaKey) return;
      event.stopPropagation();
      event.preventDefault();
      element?.parentElement?.dispatchEvent(new WheelEvent("wheel", event));
    }
    element?.addEventListener("wheel", passOn, { capture: true, passive: false });
    return () => element?.removeEventListener("wheel", passOn, { capture: true });
  }, []);

  const selects = (event: MouseEvent) => !isTyping && (event.shiftKey || event.ctrlKey || event.metaKey);
  const type = () => lack || session.state === "unreachable" || useAttention.setState({ typing: thing });
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: Enter on the card does the same
    <div
      ref={body}
      className={`canvas-body nodrag nowheel ${isTyping ? "nokey" : ""}`}
      onMouseDownCapture={(event) => {
        if (!selects(event)) return;
        event.stopPropagation();
        event.preventDefault();
        focusThing(thing);
      }}
      onClick={(event) => selects(event) || type()}
      onFocus={type}
      onBlur={({ currentTarget, relatedTarget }) => {
        // Leaving the window is not leaving the card.
        if (!currentTarget.contains(relatedTarget ?? document.activeElement)) stopTyping(thing);
      }}
    >
      <div className="canvas-lines">
        {isSeen && <Preview session={session.id} lines={14} held={isHeld} />}
        {children}
        {isWanted && lack === "socket" && (
          <p className="small muted">Read-only. The terminal cannot connect.</p>
        )}
      </div>
      {isLive && (
        <Terminal
          key={launchOf(session)}
          session={session}
          takesFocus={isTyping}
          card={{ isCurrent, onLeave: () => focusThing(thing) }}
        />
      )}
    </div>
  );
}
