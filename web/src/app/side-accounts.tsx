import { Link } from "@tanstack/react-router";
import { useAccounts } from "@/api/live";
import type { Account } from "@/api/types";
import { fullnessOf, isAdded, troubleLooks } from "@/parts/accounts";
import { percent } from "@/ui/format";
import { Meter } from "@/ui/meter";

/** How full each account is. An agent's only account is left out while there is nothing to say of it. */
export function SideAccounts({ scope }: { scope: string | undefined }) {
  const accounts = useAccounts();
  const withSeveral = new Set(accounts.filter(isAdded).map(({ agent }) => agent));
  const shown = accounts.filter(
    ({ agent, parked, windows }) => parked || windows.length > 0 || withSeveral.has(agent),
  );
  if (shown.length === 0) return null;
  return (
    <section className="side-accounts wide-only" aria-label="Accounts at a glance">
      <h2 className="muted">Accounts</h2>
      {shown.map((account) => (
        <Link
          key={account.id}
          className="place"
          to="/accounts"
          search={{ project: scope }}
          title={account.parked?.reason ?? account.label}
        >
          <span className="grow truncate">{isAdded(account) ? account.name : account.label}</span>
          <Standing account={account} />
        </Link>
      ))}
    </section>
  );
}

function Standing({ account }: { account: Account }) {
  const { parked, windows, running } = account;
  if (parked) {
    const { tone, label } = troubleLooks[parked.trouble];
    return <span className={`small ${tone}`}>{label.toLowerCase()}</span>;
  }
  if (windows.length === 0) return running > 0 && <span className="small muted">{running} running</span>;
  const share = fullnessOf(account);
  return (
    <>
      <Meter share={share} tone={share < 1 ? "working" : "bad"} />
      <span className="side-share small muted">{percent(share)}</span>
    </>
  );
}
