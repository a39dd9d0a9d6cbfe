import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Copy, Ellipsis, Folder, GitBranchPlus, ListPlus, SquareTerminal } from "lucide-react";
import { useSession, useTask } from "@/api/live";
import { useMay } from "@/api/may";
import type { PullRequest, Schemas, TaskName } from "@/api/types";
import { switchCheckout } from "@/parts/checkout";
import { IssueLink } from "@/parts/issue-link";
import { PullLine } from "@/parts/pull-request";
import { useScope } from "@/parts/scope";
import { openTaskForm } from "@/parts/task-form-request";
import { TaskLine } from "@/parts/task-line";
import { shortCommit } from "@/parts/task-state";
import { Button } from "@/ui/button";
import { copy } from "@/ui/copy";
import { DecisionButton } from "@/ui/decision";
import { ErrorText } from "@/ui/error-text";
import { size } from "@/ui/format";
import { Menu } from "@/ui/menu";
import { Ago } from "@/ui/time";
import { distance, pushState } from "./standing";

interface Props {
  project: string;
  base: string;
  branch: Schemas["Branch"];
  /** Its worktree's, if that is a task's. */
  bytes: number | undefined;
  pull: PullRequest | null | undefined;
  onBranchFrom: (branch: string) => void;
}

export function BranchRow({ project, base, branch, bytes, pull, onBranchFrom }: Props) {
  const { name, commit, worktree, isCurrent, isActive } = branch;
  const change = useMutation({ mutationFn: () => switchCheckout(project, name) });
  const may = useMay();
  const isBase = name === base;
  const entries = [
    may("tasks:merge") && {
      title: "New branch from it…",
      icon: GitBranchPlus,
      run: () => onBranchFrom(name),
    },
    may("tasks:create") &&
      !isBase &&
      !isActive && {
        title: "New task on it…",
        icon: ListPlus,
        run: () =>
          openTaskForm({ mode: "new", source: `branch:${name}`, given: { project, onBranch: name } }),
      },
  ].filter((entry) => !!entry);

  return (
    <li className="branch" aria-label={name}>
      <div className="branch-head row">
        <h3 className="mono truncate" title={name}>
          {name}
        </h3>
        {isCurrent && <span className="chip fixed">your checkout</span>}
        {isBase && <span className="chip fixed">base</span>}
        <span className="grow" />
        {/* Git keeps a branch to one checkout. */}
        {!worktree && may("tasks:merge") && (
          <DecisionButton
            variant="quiet"
            aria-label={`Switch to ${name}`}
            tip="Put your checkout on it"
            isPending={change.isPending}
            onPress={() => change.mutate()}
          >
            Switch
          </DecisionButton>
        )}
        <Button variant="quiet" icon={Copy} tip="Copy the name" onPress={() => copy(name, `\`${name}\``)} />
        <Menu entries={entries}>
          <Button variant="quiet" icon={Ellipsis} tip="More actions" />
        </Menu>
      </div>
      <p className="branch-commit row small muted">
        <span className="mono">{shortCommit(commit.id)}</span>
        <span className="truncate" title={commit.subject}>
          {commit.subject}
        </span>
        <span className="fixed">
          <span className="wide-only">{commit.author} · </span>
          <Ago at={commit.at} />
        </span>
      </p>
      <p className="small muted sentence">
        {[!isBase && distance(branch, base), pushState(branch)].filter(Boolean).join(" · ")}
      </p>
      {worktree && (
        <p className="task-line row small muted">
          <Folder role="img" aria-label="Worktree" />
          <span className="mono truncate" title={worktree}>
            {worktree}
          </span>
          {bytes !== undefined && <span className="fixed">{size(bytes)}</span>}
        </p>
      )}
      {branch.tasks.map((id) => (
        <BranchTask key={id} project={project} id={id} />
      ))}
      {pull && (
        <div className="small">
          <PullLine pull={pull} />
        </div>
      )}
      {branch.sessions.map((id) => (
        <BranchSession key={id} id={id} />
      ))}
      <ErrorText error={change.error} />
    </li>
  );
}

function BranchTask(name: TaskName) {
  const task = useTask(name);
  return (
    task && (
      <TaskLine task={task}>
        {task.issue && <IssueLink project={task.project} number={task.issue} />}
      </TaskLine>
    )
  );
}

function BranchSession({ id }: { id: string }) {
  const session = useSession(id);
  const project = useScope();
  if (!session) return null;
  return (
    <p className="task-line row small">
      <SquareTerminal className="muted" role="img" aria-label="Session" />
      <Link className="link truncate" to="/sessions/$id" params={{ id }} search={{ project }}>
        {session.task ? session.agent : session.title}
      </Link>
      <span className="fixed muted">{session.state}</span>
    </p>
  );
}
