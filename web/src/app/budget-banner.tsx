import { Link } from "@tanstack/react-router";
import { Wallet, X } from "lucide-react";
import { useLive } from "@/api/live";
import type { BudgetStatus } from "@/api/types";
import { useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { Sentence } from "@/ui/error-text";
import { useStored } from "@/ui/stored";

const none: string[] = [];

/** A notice that was dismissed returns when its budget is spent, is changed or starts a new period. */
const occasion = ({ name, subject, resets, tokens, usd, share }: BudgetStatus) =>
  [name, subject, resets, tokens, usd, share >= 1].join();

const holdsWork = ({ share, warn }: BudgetStatus) => share >= 1 && !warn;

/** The notices of budgets, from 80%. One that holds work cannot be dismissed. */
export function BudgetBanner() {
  const scope = useScope();
  const [dismissed, setDismissed] = useStored("dismissed-budgets", none);
  const noticed = useLive((state) => state.budgets).filter(({ notice }) => notice);
  const shown = noticed
    .filter(({ project }) => !project || !scope || project === scope)
    .filter((budget) => holdsWork(budget) || !dismissed.includes(occasion(budget)))
    .sort((a, b) => Number(holdsWork(b)) - Number(holdsWork(a)) || b.share - a.share);
  const [first, ...others] = shown;
  if (!first) return null;
  const dismiss = () =>
    setDismissed(
      noticed.filter((it) => shown.includes(it) || dismissed.includes(occasion(it))).map(occasion),
    );

  return (
    <div className="banner budget-banner">
      <Wallet className="needs-you" />
      <div className="grow">
        <p>
          <Sentence text={first.notice ?? ""} />{" "}
          <Link className="link" to="/usage" search={{ project: scope }}>
            Show budgets
          </Link>
        </p>
        {others.length > 0 && (
          <details>
            <summary className="muted">{others.length} more</summary>
            {others.map((budget) => (
              <p key={occasion(budget)}>
                <Sentence text={budget.notice ?? ""} />
              </p>
            ))}
          </details>
        )}
      </div>
      {!shown.every(holdsWork) && (
        <Button variant="quiet" icon={X} tip="Dismiss the notice" onPress={dismiss} />
      )}
    </div>
  );
}
