import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useLive, useProject, useSession, useTimeZone } from "@/api/live";
import { useMay } from "@/api/may";
import type { BudgetStatus } from "@/api/types";
import { dollars, rounded, roundedTokens } from "@/parts/usage";
import { Button } from "@/ui/button";
import { useCommands } from "@/ui/commands";
import { clock, percent } from "@/ui/format";
import { Meter } from "@/ui/meter";
import { toastError } from "@/ui/toast";
import { removeBudget } from "./budget-calls";
import { BudgetForm } from "./budget-form";

export function Budgets({ scope }: { scope: string | undefined }) {
  const statuses = useLive((state) => state.budgets).filter(
    ({ project }) => !project || !scope || project === scope,
  );
  // One for each task, session or group has a status for each that is near it.
  const budgets = [...Map.groupBy(statuses, ({ name }) => name).values()];
  const [edited, edit] = useState<Partial<BudgetStatus>>();
  const add = () => edit({ project: scope });
  const mayEdit = useMay()("admin");
  useCommands([mayEdit && { title: "Add a budget…", icon: Plus, run: add }]);

  return (
    <section className="stack" aria-label="Budgets">
      <header className="row">
        <h2 className="grow">Budgets</h2>
        {mayEdit && (
          <Button icon={Plus} onPress={add}>
            Add a budget
          </Button>
        )}
      </header>
      {budgets.length === 0 ? (
        <p className="panel muted">
          There is none. A budget gives notice at 80%, and pauses work once it is spent.
        </p>
      ) : (
        <ul className="rows plain-list">
          {budgets.map(
            ([first, ...others]) =>
              first && <Budget key={first.name} budget={first} others={others} onEdit={() => edit(first)} />,
          )}
        </ul>
      )}
      {edited && <BudgetForm budget={edited} onClose={() => edit(undefined)} />}
    </section>
  );
}

function Budget({
  budget,
  others,
  onEdit,
}: {
  budget: BudgetStatus;
  others: BudgetStatus[];
  onEdit: () => void;
}) {
  const { name, per, warn, resets } = budget;
  const project = useProject(budget.project)?.name ?? budget.project;
  const timeZone = useTimeZone();
  const change = { title: `Edit the budget ${name}`, icon: Pencil, run: onEdit };
  const remove = {
    title: `Remove the budget ${name}`,
    icon: Trash2,
    run: () => removeBudget(budget).catch(toastError),
  };
  const actions = useMay()("admin") ? [change, remove] : [];
  useCommands(actions);
  const terms = [
    `Each ${per}${project ? ` in ${project}` : ""}`,
    warn && "only warns",
    resets && `resets ${clock(resets, timeZone)}`,
  ];
  return (
    <li className="budget" aria-label={name}>
      <div className="row">
        <div className="budget-name grow row wrap">
          <h3 className="sentence">{name}</h3>
          <p className="small muted sentence">{terms.filter(Boolean).join(" · ")}</p>
        </div>
        {actions.map(({ title, icon, run }) => (
          <Button key={title} variant="quiet" icon={icon} tip={title} onPress={run} />
        ))}
      </div>
      {[budget, ...others].map((status) => (
        <Bar key={status.subject ?? ""} status={status} />
      ))}
    </li>
  );
}

function Bar({ status: { per, subject, used, tokens, usd, share, notice } }: { status: BudgetStatus }) {
  const session = useSession(per === "session" ? subject : undefined);
  const tone = share >= 1 ? "bad" : notice ? "needs-you" : "good";
  const amounts = [
    session?.title ?? subject,
    tokens && `${roundedTokens(used)} of ${rounded(tokens)} tokens`,
    usd && `${dollars(used.costUsd ?? 0)} of ${dollars(usd)}`,
    usd && used.unpricedTokens > 0 && `${rounded(used.unpricedTokens)} tokens have no price`,
  ];
  return (
    <>
      <Meter share={share} tone={tone} />
      <p className="row small">
        <span className="grow muted sentence">{amounts.filter(Boolean).join(" · ")}</span>
        <span className={notice ? tone : "muted"}>{percent(share)}</span>
      </p>
    </>
  );
}
