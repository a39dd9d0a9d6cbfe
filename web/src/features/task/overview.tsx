import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useHasFile } from "@/api/queries";
import type { Task } from "@/api/types";
import { Markdown } from "@/parts/markdown";
import { taskPage, useScope } from "@/parts/scope";
import { openTaskForm } from "@/parts/task-form-request";
import { Button } from "@/ui/button";
import { capitalised } from "@/ui/error-text";
import { shortcuts } from "@/ui/shortcuts";
import { Ago, isKnown } from "@/ui/time";
import { CommentBox } from "./comment-box";
import { Description } from "./description";
import { wantsReply } from "./state";

export function Overview({ task, detail }: { task: Task; detail: Task }) {
  const comments = detail.comments ?? [];
  if (!useHasFile(task)) return <Details task={task} />;
  return (
    <div className="overview">
      <div className="overview-text">
        <Description task={task} text={detail.description ?? ""} />
        <section className="task-section" aria-label="Comments">
          {(comments.length > 0 || !wantsReply(task)) && <h2>Comments</h2>}
          {comments.map(({ author, timestamp, text }) => (
            <article key={`${timestamp} ${author}`} className="comment">
              <p className="small muted">
                {author} · <Ago at={timestamp} />
              </p>
              <Markdown text={text} />
            </article>
          ))}
          {!wantsReply(task) && <CommentBox task={task} />}
        </section>
      </div>
      <Details task={task} canChange />
    </div>
  );
}

function Details({ task, canChange }: { task: Task; canChange?: boolean }) {
  const scope = useScope();
  const { run } = task;
  const links = (ids: string[]) =>
    ids.length > 0 &&
    ids.map((id) => (
      <Link key={id} className="link" {...taskPage({ project: task.project, id }, scope)}>
        {id}
      </Link>
    ));
  const chips = (names: string[]) =>
    names.length > 0 &&
    names.map((name) => (
      <span key={name} className="chip">
        {name}
      </span>
    ));
  const minutes = run?.timeLimit ?? task.timeLimit;
  const details: Record<string, ReactNode> = {
    Priority: capitalised(task.priority),
    Agent: run?.agent ?? task.agent ?? "Default",
    Model: capitalised(run?.model ?? task.model ?? "normal"),
    "Plan first": task.plan && "Yes",
    Labels: chips(task.labels),
    Group: task.group,
    Branch: run?.branch ?? task.branch,
    Base: run?.base ?? task.base,
    "Time limit": minutes && `${minutes} minutes`,
    "Waits for": links(task.blockedBy),
    Follows: task.follows && links([task.follows]),
    Created: isKnown(task.created) && <Ago at={task.created} />,
  };
  return (
    <section className="task-section" aria-label="Details">
      <header className="row">
        <h2 className="grow">Details</h2>
        {canChange && (
          <Button
            variant="quiet"
            tip={shortcuts.Task.details.title}
            keys={shortcuts.Task.details.keys}
            onPress={() => openTaskForm({ mode: "edit", task })}
          >
            Change
          </Button>
        )}
      </header>
      <dl className="details">
        {Object.entries(details).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt className="muted">{name}</dt>
                <dd className="row wrap">{value}</dd>
              </div>
            ),
        )}
      </dl>
    </section>
  );
}
