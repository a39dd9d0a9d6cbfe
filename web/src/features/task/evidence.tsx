import { BadgeCheck, Check, GitCommitHorizontal, LoaderCircle, Minus, TriangleAlert, X } from "lucide-react";
import { useSession } from "@/api/live";
import type { Run, Schemas, Task } from "@/api/types";
import { reviewFinding } from "@/parts/cross-review";
import { type Finding, LineCounts, shortCommit, WorkedTime } from "@/parts/task-state";
import { describeUsage } from "@/parts/usage";
import { count } from "@/ui/format";
import { useConflicts } from "./conflicts";
import { ReviewFindings } from "./cross-review";

export function checkFinding(check: Schemas["Check"], on = shortCommit(check.commit)): Finding {
  const { command, result, overridden } = check;
  if (overridden)
    return { icon: TriangleAlert, tone: "bad", text: `Check overridden on ${on}: ${overridden}` };
  if (result === "passed") return { icon: Check, tone: "good", command, text: `passes on ${on}` };
  if (result === "running")
    return { icon: LoaderCircle, tone: "working", command, text: `is running on ${on}` };
  return { icon: X, tone: "bad", command, text: `${result === "failed" ? "fails" : "timed out"} on ${on}` };
}

export function wordsOf({ command, text }: Finding): string {
  return command ? `${command} ${text}` : text;
}

export function FindingText({ finding, className = "" }: { finding: Finding; className?: string }) {
  return (
    <span className={`sentence ${className}`}>
      {finding.command && <code>{finding.command}</code>}
      {finding.command ? ` ${finding.text}` : finding.text}
    </span>
  );
}

export function mergeCheckFinding({ mergeCheck, target }: Run): Finding | undefined {
  return mergeCheck ? checkFinding(mergeCheck, `its merge with ${target}`) : undefined;
}

function crossReviewFinding(review: Schemas["CrossReview"]): Finding {
  const finding = reviewFinding(review);
  return { ...finding, text: `${finding.text} · round ${review.round}, on ${shortCommit(review.commit)}` };
}

function mergeFinding(conflicts: string[], target: string): Finding {
  if (conflicts.length === 0) return { icon: Check, tone: "good", text: `Merges cleanly into ${target}` };
  return { icon: X, tone: "bad", text: `Conflicts with ${target} in ${conflicts.join(", ")}` };
}

/** What is known about the work, as against what the agent says of it. */
export function Evidence({ task, run }: { task: Task; run: Run }) {
  const conflicts = useConflicts(task);
  const isFinished = task.attention === "review" || run.phase === "ready" || run.phase === "landed";
  const found: (Finding | false | null | undefined | "")[] = [
    run.landed && {
      icon: GitCommitHorizontal,
      tone: "good",
      text: `Landed on ${run.target} as ${shortCommit(run.landed)}`,
    },
    run.phase === "landed" &&
      run.confirmedBy && { icon: BadgeCheck, tone: "good", text: `Confirmed by ${run.confirmedBy}` },
    run.check && checkFinding(run.check),
    !run.check && isFinished && { icon: Minus, tone: "muted", text: "No check was run" },
    mergeCheckFinding(run),
    run.crossReview && crossReviewFinding(run.crossReview),
    conflicts && mergeFinding(conflicts, run.target),
  ];
  const findings = found.filter((finding) => !!finding);
  // A task's usage is that of all its runs, and only its session has a context.
  const latest = useSession(run.session)?.usage;
  const spent = task.usage ?? latest;
  const usage = spent && describeUsage({ ...spent, context: latest?.context });
  if (findings.length === 0 && !run.workingSince && !usage?.brief) return null;

  return (
    <section className="evidence panel small" aria-label="Evidence">
      {findings.map((finding) => (
        <p key={finding.text} className={`row ${finding.tone}`} title={wordsOf(finding)}>
          <finding.icon />
          <FindingText finding={finding} className="truncate" />
        </p>
      ))}
      <p className="evidence-totals muted">
        {run.changedFiles != null && (
          <>
            <LineCounts run={run} /> · {count(run.changedFiles, "file")} ·{" "}
          </>
        )}
        <WorkedTime run={run} />
        {run.workingSince ? ` of ${run.timeLimit}m` : " of work"}
        {usage?.brief && <span title={usage.whole}> · {usage.brief}</span>}
      </p>
      {run.crossReview && <ReviewFindings task={task} review={run.crossReview} />}
    </section>
  );
}
