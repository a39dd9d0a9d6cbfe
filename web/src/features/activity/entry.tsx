import { Link } from "@tanstack/react-router";
import {
  ArchiveRestore,
  Ban,
  Check,
  CircleCheck,
  ClipboardCheck,
  Forward,
  GitMerge,
  GitPullRequestArrow,
  KeyRound,
  ListMinus,
  ListPlus,
  type LucideIcon,
  MailX,
  MessageSquare,
  NotebookPen,
  ShieldOff,
  ShieldX,
  Smartphone,
  SquareTerminal,
  Trash2,
  Undo2,
  X,
} from "lucide-react";
import { memo } from "react";
import { useProject, useSession } from "@/api/live";
import type { Schemas } from "@/api/types";
import { taskPage } from "@/parts/scope";
import { Sentence } from "@/ui/error-text";
import { reveal } from "@/ui/reveal";
import { Ago } from "@/ui/time";

export type Deed = Schemas["Deed"];

export const deeds: Record<Deed, { icon: LucideIcon; label: string; tone?: string; isCode?: boolean }> = {
  allowed: { icon: Check, label: "Allowed", tone: "good", isCode: true },
  denied: { icon: X, label: "Denied", tone: "bad", isCode: true },
  withdrawn: { icon: Undo2, label: "Withdrawn", isCode: true },
  merged: { icon: GitMerge, label: "Merged", tone: "good" },
  opened_pull_request: { icon: GitPullRequestArrow, label: "Pull request opened" },
  accepted: { icon: CircleCheck, label: "Marked as done", tone: "good" },
  overrode_check: { icon: ShieldOff, label: "Check overridden", tone: "bad" },
  approved_plan: { icon: ClipboardCheck, label: "Plan approved", tone: "good" },
  added_rule: { icon: ListPlus, label: "Rule added", isCode: true },
  removed_rule: { icon: ListMinus, label: "Rule removed", isCode: true },
  deleted: { icon: Trash2, label: "Deleted" },
  restored: { icon: ArchiveRestore, label: "Restored" },
  purged: { icon: Trash2, label: "Deleted for good", tone: "bad" },
  saved_secret: { icon: KeyRound, label: "Secret saved", isCode: true },
  removed_secret: { icon: KeyRound, label: "Secret removed", isCode: true },
  ran_command: { icon: SquareTerminal, label: "Command run", isCode: true },
  answered: { icon: MessageSquare, label: "Answered" },
  added_task: { icon: ListPlus, label: "Task added" },
  passed_on: { icon: Forward, label: "Passed on" },
  kept_notes: { icon: NotebookPen, label: "Notes kept" },
  was_refused: { icon: ShieldX, label: "Forbidden attempt", tone: "bad" },
  paired: { icon: Smartphone, label: "Device paired" },
  revoked: { icon: KeyRound, label: "Access revoked" },
  blocked: { icon: Ban, label: "Address blocked", tone: "bad" },
  undelivered: { icon: MailX, label: "Not delivered", tone: "bad" },
};

const longestLine = 200;

interface Props {
  entry: Schemas["LogEntry"];
  scope: string | undefined;
}

export const Entry = memo(function Entry({ entry, scope }: Props) {
  const { at, by, deed, dangerous, detail, project, task } = entry;
  const { icon: Icon, label, tone = "muted", isCode } = deeds[deed];
  const session = useSession(entry.session);
  const projectName = useProject(project)?.name ?? project;
  const subject = reveal(entry.subject);
  const start = subject.split("\n", 1)[0]?.slice(0, longestLine);
  const style = `activity-subject ${isCode ? "mono" : ""} ${dangerous ? "bad" : ""}`;
  return (
    <li className="activity-entry">
      <Icon className={tone} />
      <div className="grow">
        <p>
          <b>{label}</b> by <Sentence text={by} /> {dangerous && <span className="chip bad">dangerous</span>}
        </p>
        {start === subject ? (
          <p className={style}>{subject}</p>
        ) : (
          <details className="fold">
            <summary className={style}>{start}…</summary>
            <p className={style}>{subject}</p>
          </details>
        )}
        {detail && <p className="small muted sentence">{detail}</p>}
      </div>
      <div className="activity-place small muted">
        <Ago at={at} />
        {project && task ? (
          <Link className="link" {...taskPage({ project, id: task }, scope)}>
            {task}
          </Link>
        ) : session ? (
          <Link
            className="link truncate"
            to="/sessions/$id"
            params={{ id: session.id }}
            search={{ project: scope }}
          >
            {session.title}
          </Link>
        ) : (
          !scope && <span className="truncate">{projectName}</span>
        )}
      </div>
    </li>
  );
});
