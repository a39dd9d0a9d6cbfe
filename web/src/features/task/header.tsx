import { Link } from "@tanstack/react-router";
import { ChevronRight, Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import { useAncestors, useProject } from "@/api/live";
import type { Task } from "@/api/types";
import { agentAndAccount } from "@/parts/accounts";
import { statusName } from "@/parts/columns";
import { PlaceBadges, placeOfTask } from "@/parts/place-badges";
import { taskPage, useScope } from "@/parts/scope";
import { Button } from "@/ui/button";
import { DecisionButton } from "@/ui/decision";
import { Menu } from "@/ui/menu";
import { useActions } from "./actions";
import { useEarlierRun } from "./runs";
import type { View } from "./task-page";
import { WorktreeMenu } from "./worktree-menu";

export function Header({ task, view, extra }: { task: Task; view: View; extra: ReactNode }) {
  const { run } = task;
  const project = useProject(task.project);
  const { actions, pending, dialog } = useActions(task, !!useEarlierRun(task, view));
  const place = run?.inCheckout ? "in your checkout" : run?.branch && `${run.branch} into ${run.target}`;
  const facts = [
    task.id,
    task.archived ? "Archived" : statusName(project, task.status),
    run ? agentAndAccount(run) : task.agent,
    place,
  ];

  const [main, second] = actions.filter((action) => action.isProminent);
  const button = (action: typeof main, variant: "primary" | "plain") =>
    action && (
      <DecisionButton
        key={action.title}
        variant={variant}
        icon={variant === "primary" ? action.icon : undefined}
        keys={action.keys}
        isPending={pending === action.title || action.isInert}
        onPress={action.run}
      >
        {action.title}
      </DecisionButton>
    );

  return (
    <header className="task-header">
      <div className="task-title">
        <Parents task={task} />
        <p className="row wrap small muted">
          <span className="sentence">{facts.filter(Boolean).join(" · ")}</span>
          <PlaceBadges {...placeOfTask(task)} />
        </p>
        <h1 tabIndex={-1}>{task.title}</h1>
      </div>
      <div className="task-buttons row wrap">
        <Menu entries={actions.filter((action) => action !== main && action !== second)}>
          <Button variant="quiet" icon={Ellipsis} tip="More actions" />
        </Menu>
        {run && <WorktreeMenu task={task} run={run} />}
        {button(second, "plain")}
        {extra}
        {button(main, main?.isCalm ? "plain" : "primary")}
      </div>
      {dialog}
    </header>
  );
}

function Parents({ task }: { task: Task }) {
  const scope = useScope();
  const ancestors = useAncestors(task);
  if (ancestors.length === 0) return null;
  return (
    <nav className="task-parents row wrap small muted" aria-label="Parents">
      {ancestors.map((ancestor) => (
        <Link key={ancestor.id} className="row" title={ancestor.title} {...taskPage(ancestor, scope)}>
          <span className="truncate">
            {ancestor.id} {ancestor.title}
          </span>
          <ChevronRight />
        </Link>
      ))}
    </nav>
  );
}
