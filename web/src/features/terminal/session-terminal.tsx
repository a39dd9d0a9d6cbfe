import "./terminal.css";
import { SquareTerminal } from "lucide-react";
import { useAnySession } from "@/parts/any-session";
import { Empty } from "@/ui/empty";
import { capitalised } from "@/ui/error-text";
import { onDemand } from "@/ui/on-demand";

const TerminalView = onDemand(async () => {
  // Cells are measured once, so the font has to be there first.
  const font = document.fonts.load('1em "Geist Mono Variable"').catch(() => []);
  return (await Promise.all([import("./terminal-view"), font]))[0];
});

/** A session's terminal, which fills the column that it is in. xterm.js loads on first use. */
export function SessionTerminal({ id, takesFocus }: { id: string | null | undefined; takesFocus?: boolean }) {
  const { session, error } = useAnySession(id);
  if (!id || error) {
    const text = error ? capitalised(error.message) : "It appears here once an agent is started.";
    return <Empty icon={SquareTerminal} title="No terminal" text={text} />;
  }
  // Each launch has a holder of its own.
  return session && <TerminalView key={session.holder} session={session} takesFocus={takesFocus} />;
}
