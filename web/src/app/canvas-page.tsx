import { Composer } from "@/features/board/composer";
import { CanvasScreen } from "@/features/canvas/canvas-screen";
import QueueOptions from "@/features/queue/queue-options";
import { Checkout } from "@/features/sessions/checkout";
import { NewSession } from "@/features/sessions/new-session";
import { Preview } from "@/features/sessions/preview";
import { SessionMenu } from "@/features/sessions/session-menu";
import { TerminalView } from "@/features/terminal/session-terminal";

const slots = { Terminal: TerminalView, Preview, Checkout, SessionMenu, NewSession, Composer, QueueOptions };

// A far card becomes a terminal at a click, and the keys that follow must find it there.
TerminalView.preload().catch(() => {});

export default function CanvasPage() {
  return <CanvasScreen slots={slots} />;
}
