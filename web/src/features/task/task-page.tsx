import "./task.css";
import { TriangleAlert } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useRunApproval, useSession, useTask } from "@/api/live";
import { useHasFile, useTaskDetail } from "@/api/queries";
import type { Run, Session, Task, TaskName } from "@/api/types";
import { ApprovalPanel } from "@/parts/approval";
import { askerIn } from "@/parts/cross-review";
import { MarkdownProject } from "@/parts/markdown";
import { Questions } from "@/parts/questions";
import { taskReplyKey, useLeftOverAnswers, useLeftOverDenial } from "@/parts/reply-drafts";
import { lastStored, type TaskIdentity } from "@/parts/task-identity";
import { ErrorText, Sentence } from "@/ui/error-text";
import { Evidence } from "./evidence";
import { Gone } from "./gone";
import { Header } from "./header";
import { MissingFile } from "./missing-file";
import { Preview } from "./preview";
import { PullPanel } from "./pull-panel";
import { Comparison } from "./race";
import { State } from "./state";
import { TaskTabs } from "./tabs";
import { Ties } from "./ties";

/** What other features add to the page. A tab is there only if its slot is filled. */
export interface Slots {
  /** `run` is the one on show, which need not be the latest. */
  changes?: (task: Task, run: Run) => ReactNode;
  terminal?: (session: string) => ReactNode;
  /** Goes beside Merge. */
  reviewButton?: (task: Task) => ReactNode;
  /** For an agent that waits at a menu in its terminal. */
  question?: (session: Session) => ReactNode;
}

/** The part of the page that is in the URL. */
export interface View {
  tab?: string;
  run?: string;
}

export interface TaskPageProps {
  name: TaskName;
  view: View;
  onView: (view: View) => void;
  slots: Slots;
}

export function TaskPage({ name, ...rest }: TaskPageProps) {
  const task = useTask(name);
  // The page stays with the task that it opened on, even if another takes its id.
  const [opened, setOpened] = useState<TaskIdentity | undefined>(() => task ?? lastStored(name));
  if (task && !opened) setOpened(task);
  const lastTitle = useRef<string>(undefined);
  if (task && task.created === (opened ?? task).created) {
    lastTitle.current = task.title;
    return (
      <MarkdownProject value={task.project}>
        <PresentTask task={task} {...rest} />
      </MarkdownProject>
    );
  }
  return (
    <Gone
      task={opened ?? { ...name, created: "" }}
      title={lastTitle.current}
      successor={task}
      onLeave={() => setOpened(undefined)}
    />
  );
}

function PresentTask({ task, view, onView, slots }: Omit<TaskPageProps, "name"> & { task: Task }) {
  const detail = useTaskDetail(task);
  const hasFile = useHasFile(task);
  const session = useSession(task.run?.session);
  const approval = useRunApproval(task.run);
  const replyKey = taskReplyKey(task);
  useLeftOverDenial(replyKey, !!approval);
  useLeftOverAnswers(replyKey, !!session?.questions.length);

  return (
    <article ref={takeFreeFocus} className="task" aria-label={task.id} tabIndex={-1}>
      <Header task={task} view={view} extra={slots.reviewButton?.(task)} />
      {!hasFile && <MissingFile task={task} />}
      {approval ? (
        <ApprovalPanel
          key={approval.id}
          approval={approval}
          agent={task.run ? askerIn(task.run) : "The agent"}
          replyKey={replyKey}
        />
      ) : session?.questions.length ? (
        <Questions session={session} replyKey={replyKey} />
      ) : (
        hasFile && <State task={task} menu={session?.state === "waiting" && slots.question?.(session)} />
      )}
      {session?.warning && session.warning !== task.run?.warning && (
        <p className="task-reason muted">
          <TriangleAlert />
          <Sentence text={session.warning} />
        </p>
      )}
      {task.run && !task.handedIn && <Evidence task={task} run={task.run} />}
      {task.run?.pullRequest && <PullPanel task={task} pull={task.run.pullRequest} />}
      <Ties task={task} />
      {task.run && <Preview key={task.run.id} task={task} run={task.run} />}
      {task.race && <Comparison race={task} />}
      <ErrorText error={detail.error} />
      <TaskTabs task={task} detail={detail.data} view={view} onView={onView} slots={slots} />
    </article>
  );
}

/** With the focus, the page scrolls by keyboard and a screen reader says where it is. */
function takeFreeFocus(page: HTMLElement | null) {
  if (document.activeElement === document.body) page?.focus();
}
