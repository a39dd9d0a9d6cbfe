import type { Account } from "@/api/types";
import { useAgent } from "@/parts/accounts";
import { ConfirmErrand } from "@/parts/errand";

interface Props {
  account: Account;
  onStarted: (session: string) => void;
  onClose: () => void;
}

/** Its agent's sign-in command, run for this account. */
export function SignIn({ account, ...rest }: Props) {
  const agent = useAgent(account.agent);
  if (!agent) return null;
  return (
    <ConfirmErrand agent={{ ...agent, name: account.id, label: account.label }} errand="sign-in" {...rest} />
  );
}
