import "./terminal.css";
import { SquareTerminal } from "lucide-react";
import { lazy, Suspense } from "react";
import { useAnySession } from "@/parts/any-session";
import { Empty } from "@/ui/empty";
import { capitalised } from "@/ui/error-text";

const TerminalView = lazy(() => import("./terminal-view"));

/** A session's terminal, which fills the column that it is in. xterm.js loads on first use. */
export function SessionTerminal({ id, takesFocus }: { id: string | null | undefined; takesFocus?: boolean }) {
  const { session, error } = useAnySession(id);
  if (!id || error) {
    const text = error ? capitalised(error.message) : "It appears here once an agent is started.";
    return <Empty icon={SquareTerminal} title="No terminal" text={text} />;
  }
  const blank = <div className="terminal-frame" />;
  if (!session) return blank;
  return (
    <Suspense fallback={blank}>
      {/* Each launch has a holder of its own. */}
      <TerminalView key={session.holder} session={session} takesFocus={takesFocus} />
    </Suspense>
  );
}
