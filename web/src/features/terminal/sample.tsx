import type { Terminal } from "@xterm/xterm";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { openTerminal } from "./open-terminal";
import { useTerminalLook } from "./theme";

const lines = [
  "\x1b[?25l\x1b[34m~/shop\x1b[m \x1b[35mmain\x1b[m $ npm test",
  "\x1b[32m✓\x1b[m rounds refunds to whole cents",
  "\x1b[31m✕\x1b[m keeps the tax \x1b[2m(12 ms)\x1b[m",
  "\x1b[1mTests:\x1b[m \x1b[33m1 skipped\x1b[m, \x1b[36m41 in all\x1b[m",
];

/** How terminals look with the present settings. */
export default function TerminalSample() {
  const screen = useRef<HTMLDivElement>(null);
  const [terminal, setTerminal] = useState<Terminal>();
  const { options, style } = useTerminalLook();
  const open = useEffectEvent((parent: HTMLElement) => openTerminal(parent, options));

  useEffect(() => {
    if (!screen.current) return;
    const terminal = open(screen.current);
    terminal.resize(34, lines.length);
    terminal.write(lines.join("\r\n"));
    setTerminal(terminal);
    return () => terminal.write("", () => terminal.dispose());
  }, []);
  useEffect(() => {
    if (terminal) terminal.options = options;
  }, [terminal, options]);

  return <div ref={screen} className="terminal-sample" style={style} inert />;
}
