import { useMutation } from "@tanstack/react-query";
import { LogIn, Play, Trash2 } from "lucide-react";
import { useMay } from "@/api/may";
import { useOnTheirWay } from "@/api/on-their-way";
import type { Account } from "@/api/types";
import { isAdded, troubleLooks, useAgent } from "@/parts/accounts";
import { atATime, limitOptions } from "@/parts/limits";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { Sentence } from "@/ui/error-text";
import { Select } from "@/ui/field";
import { toastError } from "@/ui/toast";
import { resume, setLimit } from "./calls";
import { Windows } from "./windows";

interface Props {
  account: Account;
  onSignIn: () => void;
  onRemove: () => void;
}

export function AccountRow({ account, onSignIn, onRemove }: Props) {
  const { id, label, dir, parallel, hasOwnLimit, running, parked } = account;
  const agent = useAgent(account.agent);
  const may = useMay();
  const [limits, show] = useOnTheirWay<string>();
  const change = useMutation({
    mutationFn: (limit: string) => setLimit(account, limit ? Number(limit) : null),
    scope: { id: "settings" },
  });
  const signIn = may("sessions:control") &&
    !!agent?.installed &&
    !!agent.signIn && { title: `Sign in to ${label}`, icon: LogIn, run: onSignIn };
  const tryNow = may("tasks:control") &&
    parked && { title: `Try ${label} now`, icon: Play, run: () => resume(account) };
  const remove = may("admin") &&
    isAdded(account) && { title: `Remove ${label}`, icon: Trash2, run: onRemove };
  useCommands([signIn, tryNow, remove]);

  return (
    <li className="account stack" aria-label={label}>
      <div className="row wrap">
        <div className="account-name">
          <h2 className="sentence">{label}</h2>
          <p className="small muted">
            {parallel ? `Running ${running} of ${parallel}` : `Running ${running}`}
            {parallel === 0 && " · gets no tasks"} · @{id}
          </p>
        </div>
        {may("admin") && (
          <Select
            aria-label={`Limit of ${label}`}
            value={limits.at(-1) ?? (hasOwnLimit ? `${parallel}` : "")}
            options={[
              { value: "", label: "Limit: as the queue says" },
              { value: "0", label: "Limit: no tasks" },
              ...limitOptions(parallel, (limit) => `Limit: ${atATime(limit)}`),
            ]}
            onChange={(limit) => show(limit, change.mutateAsync(limit)).catch(toastError)}
          />
        )}
        {signIn && (
          <Button icon={LogIn} aria-label={signIn.title} onPress={signIn.run}>
            Sign in
          </Button>
        )}
        {remove && <Button variant="quiet" icon={Trash2} tip={remove.title} onPress={remove.run} />}
      </div>
      {parked && (
        <div className="row wrap">
          <Trouble parked={parked} />
          {tryNow && (
            <Button icon={Play} onPress={tryNow.run}>
              Try now
            </Button>
          )}
        </div>
      )}
      <Windows windows={account.windows} />
      {dir && (
        <p className="mono muted truncate" title={dir}>
          {dir}
        </p>
      )}
    </li>
  );
}

function Trouble({ parked: { trouble, reason, words } }: { parked: NonNullable<Account["parked"]> }) {
  const { icon: Icon, tone } = troubleLooks[trouble];
  return (
    <div className="account-trouble">
      <Icon className={tone} />
      <div className="grow">
        <p className={tone}>
          <Sentence text={reason} />
        </p>
        <p className="small muted">
          <Sentence text={words} />
        </p>
      </div>
    </div>
  );
}
