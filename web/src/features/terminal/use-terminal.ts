import type { Terminal } from "@xterm/xterm";
import { type RefObject, useEffect, useEffectEvent, useState } from "react";
import type { Session } from "@/api/types";
import { drawInTurn } from "@/parts/drawing-turns";
import { terminalSelections } from "@/parts/terminal-selection";
import { handleKeys, type KeyActions } from "./keyboard";
import { drawWithWebGl, openTerminal } from "./open-terminal";
import { followScale } from "./scaled-pointer";
import { useTerminalLook } from "./theme";
import { type Connection, view } from "./viewer";

/** Opens a session's terminal in an element, for as long as the component is mounted. */
export function useTerminal(
  { id, state }: Session,
  screen: RefObject<HTMLElement | null>,
  actions: KeyActions,
  isCard: boolean,
) {
  const [opened, setOpened] = useState<{ terminal: Terminal } & ReturnType<typeof view>>();
  const [connection, setConnection] = useState<Connection>("connecting");
  const [fits, setFits] = useState(true);
  const look = useTerminalLook();
  const hasEnded = useEffectEvent(() => state === "exited");
  const open = useEffectEvent((parent: HTMLElement) => openTerminal(parent, look.options));
  const act = useEffectEvent((name: keyof KeyActions) => actions[name]());

  useEffect(() => {
    const parent = screen.current;
    if (!parent) return;
    const [terminal, mounted] = [open(parent), new AbortController()];
    if (isCard) {
      // A browser has only about 16 WebGL contexts, and text stays sharp at any zoom without.
      followScale(parent, mounted.signal);
      terminal.options.scrollback = 2000;
      // Tab goes from card to card, and a terminal would keep it.
      terminal.textarea?.setAttribute("tabindex", "-1");
    } else {
      drawWithWebGl(terminal);
    }
    handleKeys(terminal, { find: () => act("find"), leave: () => act("leave") });
    const pace = (write: () => void) =>
      isCard && document.activeElement !== terminal.textarea ? drawInTurn(write) : write();
    const viewer = view(terminal, parent, id, {
      onConnection: setConnection,
      onFit: setFits,
      hasEnded,
      pace,
    });
    terminal.onSelectionChange(() => terminalSelections.set(id, terminal.getSelection()));
    setOpened({ terminal, ...viewer });
    return () => {
      mounted.abort();
      viewer.close();
      terminalSelections.delete(id);
      // What is still queued would be drawn by a renderer that is gone.
      terminal.write("", () => terminal.dispose());
    };
  }, [id, screen, isCard]);

  useEffect(() => {
    if (!opened) return;
    opened.terminal.options = look.options;
    opened.offerSize();
  }, [opened, look]);

  return { terminal: opened?.terminal, takeControl: opened?.takeControl, connection, fits, look };
}
