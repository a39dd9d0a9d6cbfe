// What the inbox shows of an account that needs a person.

import type { Account } from "@/api/types";
import { ParkedAccount } from "@/features/accounts/parked-account";
import { SessionTerminal } from "@/features/terminal/session-terminal";

export default function AccountItem({ account }: { account: Account }) {
  return (
    <ParkedAccount account={account} terminal={(session) => <SessionTerminal id={session} takesFocus />} />
  );
}
