import { useMay } from "@/api/may";
import type { Issue, Project, Task } from "@/api/types";
import { TaskLine } from "@/parts/task-line";
import { useHasSettled } from "@/ui/decision";
import { Dialog, DialogButtons } from "@/ui/dialog";
import { ErrorText } from "@/ui/error-text";
import { OutsideLink } from "@/ui/outside-link";
import { reveal } from "@/ui/reveal";
import { WholeText } from "@/ui/whole-text";
import { FixIssue } from "./fix-issue";
import { IssueFacts } from "./issue-facts";
import { useQueueIssues } from "./queries";
import { QueueButtons } from "./queue-buttons";

interface Props {
  project: Project;
  issue: Issue;
  task: Task | undefined;
  /** It may have been edited since it was listed. */
  onRefused: () => void;
  onClose: () => void;
}

/** The text is never rendered, since Markdown can hide from a person what an agent would read. */
export function IssueDialog({ project, issue, task, onRefused, onClose }: Props) {
  const { number, title, body, url, author, outsider, version } = issue;
  const queue = useQueueIssues(project.slug);
  const may = useMay();
  const hasSettled = useHasSettled(version);
  return (
    <Dialog wide title={reveal(title)} onClose={onClose}>
      <IssueFacts issue={issue} />
      {outsider && (
        <p className="bad sentence">
          {author} is not one of the repository's people. An agent would act on this text, so read all of it
          first.
        </p>
      )}
      {body.trim() ? <WholeText text={body} /> : <p className="muted">It has only its title.</p>}
      {task && <TaskLine task={task} />}
      <ErrorText error={queue.error} />
      <DialogButtons>
        <OutsideLink href={url}>Open on GitHub</OutsideLink>
        {!task && may("admin") && (
          <FixIssue project={project.slug} issue={issue} isRead={hasSettled} onStarted={onClose} />
        )}
        {!task && may("tasks:control") && (
          <QueueButtons
            project={project}
            title="Queue"
            isPending={!hasSettled || queue.isPending}
            onQueue={(how) =>
              queue.mutate(
                { ...how, issues: [{ number, read: version }] },
                { onSuccess: onClose, onError: () => onRefused() },
              )
            }
          />
        )}
      </DialogButtons>
    </Dialog>
  );
}
