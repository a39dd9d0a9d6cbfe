import "./terminal.css";
import { SquareTerminal } from "lucide-react";
import { useAnySession } from "@/parts/any-session";
import { launchOf, useTerminalLack } from "@/parts/terminal-access";
import { Empty } from "@/ui/empty";
import { capitalised } from "@/ui/error-text";
import { onDemand } from "@/ui/on-demand";
import { ReadOnly } from "./read-only";

// Cells are measured once, so the font has to be there first.
async function withFont<T>(script: Promise<T>): Promise<T> {
  await document.fonts.load('1em "Geist Mono Variable"').catch(() => []);
  return script;
}

export const TerminalView = onDemand(() => withFont(import("./terminal-view")));
export const TerminalSample = onDemand(() => withFont(import("./sample")));

/** A session's terminal, which fills the column that it is in. xterm.js loads on first use. */
export function SessionTerminal({ id, takesFocus }: { id: string | null | undefined; takesFocus?: boolean }) {
  const { session, error } = useAnySession(id);
  const lack = useTerminalLack();
  if (!id || error) {
    const text = error ? capitalised(error.message) : "It appears here once an agent is started.";
    return <Empty icon={SquareTerminal} title="No terminal" text={text} />;
  }
  if (session && lack) return <ReadOnly session={session} lack={lack} />;
  return session && <TerminalView key={launchOf(session)} session={session} takesFocus={takesFocus} />;
}
