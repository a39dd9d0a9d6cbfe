import type { Terminal } from "@xterm/xterm";
import { Accessibility, ClipboardPaste, Copy, Download, Ellipsis, Maximize2, Search } from "lucide-react";
import { use, useEffect, useEffectEvent, useRef, useState } from "react";
import { api, ok } from "@/api/client";
import type { Session } from "@/api/types";
import { AttachButton } from "@/parts/attachments";
import { useFileTarget, useSessionFiles } from "@/parts/session-files";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { copy } from "@/ui/copy";
import { Keys } from "@/ui/keys";
import { Menu } from "@/ui/menu";
import { shortcuts } from "@/ui/shortcuts";
import { useStored } from "@/ui/stored";
import { useColorScheme } from "@/ui/theme";
import { toastError } from "@/ui/toast";
import { FindBar } from "./find-bar";
import { KeyBar } from "./key-bar";
import { handleKeys } from "./keyboard";
import { fontIsReady, openTerminal } from "./open-terminal";
import { terminalTheme } from "./theme";
import { type Connection, view } from "./viewer";

const notices: Record<Connection, string> = {
  connecting: "Connecting…",
  open: "",
  lost: "Connection lost. Trying again…",
  ended: "It has ended. This is its last screen.",
};

export default function TerminalView({ session, takesFocus }: { session: Session; takesFocus?: boolean }) {
  use(fontIsReady);
  const frame = useRef<HTMLElement>(null);
  const screen = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<{ terminal: Terminal; takeControl(): void }>();
  const [connection, setConnection] = useState<Connection>("connecting");
  const [fits, setFits] = useState(true);
  const [isFinding, setFinding] = useState(false);
  const [forScreenReader, setForScreenReader] = useStored("terminal-screen-reader", false);
  const scheme = useColorScheme();
  const terminal = opened?.terminal;
  const isRunning = session.state !== "exited";
  const isLive = isRunning && connection === "open";
  const hasEnded = useEffectEvent(() => !isRunning);

  useEffect(() => {
    if (!screen.current) return;
    const terminal = openTerminal(screen.current);
    handleKeys(terminal, { find: () => setFinding(true), leave: () => frame.current?.focus() });
    const events = { onConnection: setConnection, onFit: setFits, hasEnded };
    const { takeControl, close } = view(terminal, screen.current, session.id, events);
    setOpened({ terminal, takeControl });
    return () => {
      close();
      terminal.dispose();
    };
  }, [session.id]);

  useEffect(() => {
    if (!terminal) return;
    terminal.options = { theme: terminalTheme(scheme), screenReaderMode: forScreenReader };
  }, [terminal, scheme, forScreenReader]);

  useEffect(() => {
    // On a phone, focus would cover half of the screen with a keyboard.
    if (takesFocus && !hasEnded() && matchMedia("(pointer: fine)").matches) terminal?.focus();
  }, [terminal, takesFocus]);

  const files = useSessionFiles(session.id, (path) => {
    terminal?.paste(`${path} `);
    terminal?.focus();
  });
  const paste = async () => terminal?.paste(await navigator.clipboard.readText());
  const tools = [
    { title: "Copy the selection, or all", icon: Copy, run: () => terminal && copyText(terminal) },
    ...(isLive ? [{ title: "Paste", icon: ClipboardPaste, run: () => paste().catch(toastError) }] : []),
    { title: "Download the output", icon: Download, run: () => saveOutput(session).catch(toastError) },
    {
      title: `Turn screen reader mode ${forScreenReader ? "off" : "on"}`,
      icon: Accessibility,
      run: () => setForScreenReader(!forScreenReader),
    },
  ];
  const canFit = isLive && !fits;
  const { focus, find, leave } = shortcuts.Terminal;
  useCommands([
    { ...focus, run: () => terminal?.focus() },
    { ...find, icon: Search, run: () => setFinding(true) },
    canFit && { title: "Fit to this window", icon: Maximize2, run: () => opened?.takeControl() },
    ...tools,
  ]);

  return (
    <section
      ref={frame}
      className="terminal-frame"
      aria-label="Terminal"
      tabIndex={-1}
      {...useFileTarget(isLive ? files.mutate : undefined)}
    >
      <div className="terminal-bar row small muted">
        <span className={connection === "lost" ? "grow truncate bad" : "grow truncate"} role="status">
          {files.isPending ? "Uploading…" : canFit ? "Sized for another window." : notices[connection]}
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
        <Button
          variant="quiet"
          icon={Search}
          tip={find.title}
          keys={find.keys}
          onPress={() => setFinding(true)}
        />
        <Menu entries={tools}>
          <Button variant="quiet" icon={Ellipsis} tip="More for the terminal" />
        </Menu>
      </div>
      {terminal && isFinding && <FindBar terminal={terminal} onClose={() => setFinding(false)} />}
      <div ref={screen} className="terminal-screen" />
      {terminal && isRunning && <KeyBar terminal={terminal} />}
    </section>
  );
}

function copyText(terminal: Terminal) {
  if (terminal.hasSelection()) return copy(terminal.getSelection(), "the selection");
  terminal.selectAll();
  const text = terminal.getSelection().trimEnd();
  terminal.clearSelection();
  return copy(text, "the terminal's text");
}

/** The log reaches further back than the history that a viewer is sent. */
async function saveOutput({ id }: Session) {
  const params = { path: { id }, query: { lines: 100_000 } };
  const { text } = await ok(api.GET("/api/sessions/{id}/output", { params }));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  link.download = `${id}.txt`;
  link.click();
  URL.revokeObjectURL(link.href);
}
