import { Ellipsis, Maximize2, Search } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Session } from "@/api/types";
import { AttachButton } from "@/parts/attachments";
import { useFileTarget, useSessionFiles } from "@/parts/session-files";
import { takeHeldKeys } from "@/parts/type-ahead";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Keys } from "@/ui/keys";
import { Menu } from "@/ui/menu";
import { shortcuts } from "@/ui/shortcuts";
import { FindBar } from "./find-bar";
import { KeyBar } from "./key-bar";
import { pressAgain } from "./keyboard";
import { useTools } from "./tools";
import { useTerminal } from "./use-terminal";
import type { Connection } from "./viewer";

const notices: Record<Connection, string> = {
  connecting: "Connecting…",
  open: "",
  lost: "Connection lost. Trying again…",
  ended: "It has ended. This is its last screen.",
};

export interface TerminalProps {
  takesFocus?: boolean;
  /** On the canvas it has a bar only for a notice, and commands only while it is the current one. */
  card?: { isCurrent: boolean; onLeave: () => void };
}

export default function TerminalView({ session, takesFocus, card }: TerminalProps & { session: Session }) {
  const frame = useRef<HTMLElement>(null);
  const screen = useRef<HTMLDivElement>(null);
  const [isFinding, setFinding] = useState(false);
  function startFinding() {
    setFinding(true);
    frame.current?.querySelector<HTMLInputElement>("search input")?.select();
  }
  const actions = { find: startFinding, leave: card?.onLeave ?? (() => frame.current?.focus()) };
  const { terminal, takeControl, connection, fits, look } = useTerminal(session, screen, actions, !!card);
  const isRunning = session.state !== "exited";
  const isUnreachable = session.state === "unreachable";
  const isLost = isUnreachable || connection === "lost";
  const isLive = isRunning && !isUnreachable && connection === "open";
  const takesFiles = isLive && !session.host;
  // On a phone, focus that nobody asked for would cover half of the screen with a keyboard.
  const mayFocus = useEffectEvent(() => !!card || (isRunning && matchMedia("(pointer: fine)").matches));

  useEffect(() => {
    if (!terminal || !takesFocus || !mayFocus()) return;
    terminal.focus();
    pressAgain(terminal, takeHeldKeys());
  }, [terminal, takesFocus]);

  const files = useSessionFiles(session.id, (path) => {
    terminal?.paste(`${path} `);
    terminal?.focus();
  });
  const tools = useTools(terminal, session.id, isLive);
  const canFit = isLive && !fits;
  const { focus, find, leave } = shortcuts.Terminal;
  const commands = [
    { ...focus, run: () => terminal?.focus() },
    { ...find, icon: Search, run: startFinding },
    canFit && { title: "Fit to this window", icon: Maximize2, run: () => takeControl?.() },
    ...tools,
  ];
  useCommands(!card || card.isCurrent ? commands : []);
  const notice = files.isPending
    ? "Uploading…"
    : isUnreachable
      ? `${session.host} is unreachable. Nothing that you type arrives.`
      : session.returns
        ? "It is about to be started again."
        : notices[connection];
  const showsBar = !card || canFit || files.isPending || isLost;

  return (
    <section
      ref={frame}
      className="terminal-frame"
      aria-label="Terminal"
      tabIndex={-1}
      data-connection={connection}
      style={look.style}
      {...useFileTarget(takesFiles ? files.mutate : undefined)}
    >
      {showsBar && (
        <div className="terminal-bar row small muted">
          <span className={isLost ? "grow truncate bad" : "grow truncate"} role="status">
            {notice}
            {canFit && <span className="wide-only">Sized for another window.</span>}
          </span>
          <span className="terminal-leave wide-only">
            <Keys keys={leave.keys} /> leaves the terminal
          </span>
          {canFit && (
            <Button icon={Maximize2} onPress={takeControl}>
              Fit to this window
            </Button>
          )}
          {takesFiles && <AttachButton attach={files} />}
          <Button variant="quiet" icon={Search} tip={find.title} keys={find.keys} onPress={startFinding} />
          <Menu entries={tools}>
            <Button variant="quiet" icon={Ellipsis} tip="More for the terminal" />
          </Menu>
        </div>
      )}
      {terminal && isFinding && (
        <FindBar terminal={terminal} scheme={look.scheme} onClose={() => setFinding(false)} />
      )}
      <div ref={screen} className="terminal-screen" />
      {terminal && isRunning && !isUnreachable && (!card || takesFocus) && <KeyBar terminal={terminal} />}
    </section>
  );
}
