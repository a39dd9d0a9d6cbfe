import { Accounts } from "@/features/accounts/accounts";
import { SessionTerminal } from "@/features/terminal/session-terminal";

export default function AccountsPage() {
  return <Accounts terminal={(session) => <SessionTerminal id={session} takesFocus />} />;
}
