import type { Terminal } from "@xterm/xterm";
import { Ellipsis, Maximize2, Search } from "lucide-react";
import { useCallback, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Session } from "@/api/types";
import { AttachButton } from "@/parts/attachments";
import { useFileTarget, useSessionFiles } from "@/parts/session-files";
import { terminalSelections } from "@/parts/terminal-selection";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Keys } from "@/ui/keys";
import { Menu } from "@/ui/menu";
import { shortcuts } from "@/ui/shortcuts";
import { FindBar } from "./find-bar";
import { KeyBar } from "./key-bar";
import { handleKeys } from "./keyboard";
import { openTerminal } from "./open-terminal";
import { useTools } from "./tools";
import { type Connection, view } from "./viewer";

const notices: Record<Connection, string> = {
  connecting: "Connecting…",
  open: "",
  lost: "Connection lost. Trying again…",
  ended: "It has ended. This is its last screen.",
};

export default function TerminalView({ session, takesFocus }: { session: Session; takesFocus?: boolean }) {
  const frame = useRef<HTMLElement>(null);
  const screen = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<{ terminal: Terminal; takeControl(): void }>();
  const [connection, setConnection] = useState<Connection>("connecting");
  const [fits, setFits] = useState(true);
  const [isFinding, setFinding] = useState(false);
  const terminal = opened?.terminal;
  const isRunning = session.state !== "exited";
  const isLive = isRunning && connection === "open";
  const startFinding = useCallback(() => {
    setFinding(true);
    frame.current?.querySelector<HTMLInputElement>("search input")?.select();
  }, []);
  const hasEnded = useEffectEvent(() => !isRunning);

  useEffect(() => {
    if (!screen.current) return;
    const terminal = openTerminal(screen.current);
    handleKeys(terminal, { find: startFinding, leave: () => frame.current?.focus() });
    const events = { onConnection: setConnection, onFit: setFits, hasEnded };
    const { takeControl, close } = view(terminal, screen.current, session.id, events);
    terminal.onSelectionChange(() => terminalSelections.set(session.id, terminal.getSelection()));
    setOpened({ terminal, takeControl });
    return () => {
      close();
      terminalSelections.delete(session.id);
      // What is still queued would be drawn by a renderer that is gone.
      terminal.write("", () => terminal.dispose());
    };
  }, [session.id, startFinding]);

  useEffect(() => {
    // On a phone, focus would cover half of the screen with a keyboard.
    if (takesFocus && !hasEnded() && matchMedia("(pointer: fine)").matches) terminal?.focus();
  }, [terminal, takesFocus]);

  const files = useSessionFiles(session.id, (path) => {
    terminal?.paste(`${path} `);
    terminal?.focus();
  });
  const { scheme, tools } = useTools(terminal, session.id, isLive);
  const canFit = isLive && !fits;
  const { focus, find, leave } = shortcuts.Terminal;
  useCommands([
    { ...focus, run: () => terminal?.focus() },
    { ...find, icon: Search, run: startFinding },
    canFit && { title: "Fit to this window", icon: Maximize2, run: () => opened?.takeControl() },
    ...tools,
  ]);

  return (
    <section
      ref={frame}
      className="terminal-frame"
      aria-label="Terminal"
      tabIndex={-1}
      style={{ colorScheme: scheme }}
      {...useFileTarget(isLive ? files.mutate : undefined)}
    >
      <div className="terminal-bar row small muted">
        <span className={connection === "lost" ? "grow truncate bad" : "grow truncate"} role="status">
          {files.isPending
            ? "Uploading…"
            : session.returns
              ? "It is about to be started again."
              : notices[connection]}
          {canFit && <span className="wide-only">Sized for another window.</span>}
        </span>
        <span className="terminal-leave wide-only">
          <Keys keys={leave.keys} /> leaves the terminal
        </span>
        {canFit && (
          <Button icon={Maximize2} onPress={opened?.takeControl}>
            Fit to this window
          </Button>
        )}
        {isLive && <AttachButton attach={files} />}
        <Button variant="quiet" icon={Search} tip={find.title} keys={find.keys} onPress={startFinding} />
        <Menu entries={tools}>
          <Button variant="quiet" icon={Ellipsis} tip="More for the terminal" />
        </Menu>
      </div>
      {terminal && isFinding && (
        <FindBar terminal={terminal} scheme={scheme} onClose={() => setFinding(false)} />
      )}
      <div ref={screen} className="terminal-screen" />
      {terminal && isRunning && <KeyBar terminal={terminal} />}
    </section>
  );
}
