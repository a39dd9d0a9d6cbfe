import { useAccounts } from "@/api/live";
import { ownAccount, useAgentChoices } from "@/parts/accounts";
import { Checkbox } from "@/ui/field";

interface Props {
  /** Empty allows all. */
  value: string[];
  onChange: (accounts: string[]) => void;
}

export function AllowedAccounts({ value, onChange }: Props) {
  const labels = new Map(useAccounts().map(({ id, label }) => [id, label]));
  for (const { value: id, label } of useAgentChoices()) labels.set(id, label);
  for (const id of value) {
    if (!labels.has(id)) labels.set(id, id === ownAccount ? "Each agent's own account" : id);
  }
  if (labels.size === 0) return null;
  return (
    <fieldset className="allowed-accounts">
      <legend className="small">Accounts that it may use</legend>
      <div className="row wrap">
        {[...labels].map(([id, label]) => (
          <Checkbox
            key={id}
            checked={value.includes(id)}
            onChange={(isAllowed) => onChange(isAllowed ? [...value, id] : value.filter((it) => it !== id))}
          >
            <span className="sentence">{label}</span>
          </Checkbox>
        ))}
      </div>
      <p className="small muted">
        {value.length === 0
          ? "With none ticked, it may use any."
          : "Every model call for this project goes to one of these."}
      </p>
    </fieldset>
  );
}
