import { Agents } from "@/features/agents/agents";
import { NewSession } from "@/features/sessions/new-session";
import { SessionTerminal } from "@/features/terminal/session-terminal";

export default function AgentsPage() {
  return (
    <Agents
      terminal={(session) => <SessionTerminal id={session} takesFocus />}
      newSession={(preset, onClose) => <NewSession preset={preset} onClose={onClose} />}
    />
  );
}
