// How a task's state looks, wherever it is shown.

import {
  Bot,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  ClipboardList,
  Clock,
  Flag,
  GitCommitHorizontal,
  GitPullRequest,
  GitPullRequestArrow,
  Hand,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
  Unplug,
} from "lucide-react";
import type { Approval, Attention, Run, Task } from "@/api/types";
import { duration } from "@/ui/format";
import { Elapsed } from "@/ui/time";

export interface Look {
  icon: LucideIcon;
  tone: "muted" | "working" | "needs-you" | "good" | "bad";
}

/** One thing that is known about the work. */
export interface Finding extends Look {
  /** The subject of `text`, if that is a command. */
  command?: string;
  text: string;
}

export const attentionLooks: Record<Attention, Look & { label: string }> = {
  approval: { icon: Hand, tone: "needs-you", label: "Needs approval" },
  question: { icon: Flag, tone: "needs-you", label: "Needs your answer" },
  plan: { icon: ClipboardList, tone: "needs-you", label: "Plan to approve" },
  stalled: { icon: Hourglass, tone: "needs-you", label: "May have stalled" },
  failed: { icon: CircleAlert, tone: "bad", label: "Failed" },
  review: { icon: GitPullRequestArrow, tone: "good", label: "Ready for review" },
};

export const unreachableLook: Look = { icon: Unplug, tone: "bad" };

export function approvalLook({ dangerous }: Approval): Look & { label: string } {
  return dangerous
    ? { icon: TriangleAlert, tone: "bad", label: "Dangerous request" }
    : attentionLooks.approval;
}

/** The phases in which something is being done, and what. */
export const activities: Partial<Record<Run["phase"], string>> = {
  preparing: "Preparing",
  working: "Working",
  checking: "Checking",
  landing: "Merging",
};

export function isUnderway(task: Task): boolean {
  return !task.attention && !!task.run && task.run.phase in activities;
}

/** Nobody knows whether an agent on an unreachable host is. */
export function isWorking(task: Task): boolean {
  return isUnderway(task) && !task.run?.unreachable;
}

export function isUnreachable(task: Task): boolean {
  return !task.attention && !!task.run?.unreachable;
}

/** While it has one, its status and its flag follow the run. */
export function hasOpenRun({ run, actions }: Task): boolean {
  if (!run || run.phase === "landed" || run.phase === "discarded") return false;
  // One that has ended is open only for the work that it has left.
  return (run.phase !== "stopped" && run.phase !== "failed") || actions.includes("discard");
}

export function lookOf(task: Task): Look {
  if (task.attention) return attentionLooks[task.attention];
  if (isUnreachable(task)) return unreachableLook;
  if (isWorking(task)) return { icon: LoaderCircle, tone: "working" };
  // Finished work that needs nobody here waits in its pull request.
  if (task.run?.phase === "ready") return { icon: GitPullRequest, tone: "muted" };
  if (task.run?.phase === "queued") return { icon: Clock, tone: "muted" };
  if (task.claimedBy) return { icon: Bot, tone: "working" };
  if (task.run?.landed) return { icon: GitCommitHorizontal, tone: "muted" };
  return { icon: task.finished ? CircleCheck : CircleDashed, tone: "muted" };
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

/** While it works, the time that counts toward its limit. Otherwise all of it. */
export function WorkedTime({ run }: { run: Run }) {
  return run.workingSince ? <Elapsed since={run.workingSince} /> : duration(run.totalSeconds);
}

export function LineCounts({ run }: { run: Run }) {
  return (
    <span>
      <span className="good">+{run.added}</span> <span className="bad">−{run.removed}</span>
    </span>
  );
}
