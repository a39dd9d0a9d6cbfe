import { Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/api/live";
import { useMay } from "@/api/may";
import { useTaskDetail } from "@/api/queries";
import type { Task } from "@/api/types";
import { BatchProgress } from "@/parts/batch-progress";
import { openPull } from "@/parts/forge";
import { Markdown } from "@/parts/markdown";
import { ReadScripts } from "@/parts/scripts";
import { lookOf } from "@/parts/task-state";
import { describeUsage } from "@/parts/usage";
import { Sentence } from "@/ui/error-text";
import { Output } from "@/ui/output";
import { Comment } from "./comment";
import { CommentBox } from "./comment-box";
import { useConflicts } from "./conflicts";
import { Plan } from "./plan";
import { Stalled } from "./stalled";

/** Whether the comment box is at the top of the page, where the task asks for something. */
export function wantsReply({ attention, actions }: Task): boolean {
  return (
    attention === "question" || attention === "plan" || (attention === "failed" && actions.includes("send"))
  );
}

/** What the task is doing or waiting for. `menu` answers an agent that waits in its terminal. */
export function State({ task, menu }: { task: Task; menu: ReactNode }) {
  const { run, attention, hint } = task;
  const project = useProject(task.project);
  const may = useMay();
  // Only a run that has yet to get its worktree is held for the scripts.
  const awaitsConsent =
    project?.awaitsConsent && run?.phase === "blocked" && !run.worktree && !run.inCheckout;
  const hasConflicts = !!useConflicts(task)?.length && attention === "review";
  const { icon: Icon, tone } = hasConflicts ? { icon: TriangleAlert, tone: "bad" } : lookOf(task);
  // The reason has only the start of it.
  const question = attention === "question" && task.question;
  const reason = (
    <p className={`task-reason ${tone}`}>
      <Icon />
      <Sentence
        text={
          hasConflicts
            ? `It cannot merge until its conflicts with ${run?.target} are resolved.`
            : question
              ? "Needs your answer"
              : task.reason
        }
      />
    </p>
  );
  const warning = run?.warning && (
    <p className="muted">
      <Sentence text={run.warning} />
    </p>
  );

  if (attention && attention !== "review") {
    return (
      <section className="task-attention panel stack" aria-label="Needs you" data-attention={attention}>
        {reason}
        {question && <Markdown text={question} />}
        {/* A hint that names a command is for the command line; here there are buttons. */}
        {hint && !hint.includes("agentboard ") && (
          <p className="muted">
            <Sentence text={hint} />
          </p>
        )}
        {warning}
        {run?.output && <Output label="Last output" text={run.output} />}
        {attention === "plan" && run?.plan && <Plan task={task} plan={run.plan} />}
        {attention === "stalled" && run?.session && <Stalled task={task} session={run.session} />}
        {awaitsConsent && may("admin") && <ReadScripts project={project} />}
        {menu || (wantsReply(task) && <CommentBox task={task} />)}
      </section>
    );
  }
  if (task.handedIn) {
    return (
      <section className="task-summary stack" aria-label="Handed in">
        {reason}
        <LastWord task={task} />
      </section>
    );
  }
  if (task.batch) {
    const usage = task.usage && describeUsage(task.usage);
    return (
      <div className="task-summary">
        <BatchProgress batch={task.batch} />
        {usage && (
          <p className="small muted" title={usage.whole}>
            {usage.brief}
          </p>
        )}
      </div>
    );
  }
  const summary =
    (attention === "review" || run?.phase === "ready" || run?.phase === "landed") && run?.summary;
  const news = !hasConflicts && !run?.unreachable && run?.news;
  const isToldBelow = !!summary || (run?.phase === "ready" && !!openPull(run));
  return (
    <div className="task-summary">
      {news ? (
        <p className="task-reason">
          <Info />
          <Sentence text={news} />
        </p>
      ) : (
        (run || task.claimedBy) && (hasConflicts || !isToldBelow) && reason
      )}
      {summary && <Markdown text={summary} />}
      {warning}
    </div>
  );
}

/** Without a run there is no diff, so what the agent said is all that there is to review. */
function LastWord({ task }: { task: Task }) {
  const comment = useTaskDetail(task).data?.comments?.findLast(({ author }) => author !== "human");
  return comment && <Comment {...comment} />;
}
