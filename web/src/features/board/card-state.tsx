import { Bot, Check, Info, RotateCw, TriangleAlert } from "lucide-react";
import { useLive, usePreviews, useRunApproval, useSubtasks } from "@/api/live";
import type { Run, Task } from "@/api/types";
import { ApprovalBrief, asksTo } from "@/parts/approval";
import { isUnderReview, reviewFinding } from "@/parts/cross-review";
import { FixButton } from "@/parts/fix-button";
import { openPull } from "@/parts/forge";
import { PullLine } from "@/parts/pull-request";
import {
  activities,
  approvalLook,
  isUnreachable,
  isWorking,
  LineCounts,
  type Look,
  lookOf,
  shortCommit,
  WorkedTime,
} from "@/parts/task-state";
import { capitalised, Sentence } from "@/ui/error-text";
import { count } from "@/ui/format";
import { Ago } from "@/ui/time";
import { Line } from "./card-line";

/** Why the card is where it is. */
export function CardState({ task }: { task: Task }) {
  const warning = useLive((state) => state.sessions.get(task.run?.session ?? "")?.warning);
  const news = task.run?.news;
  return (
    <>
      <Standing task={task} />
      {task.run?.pullRequest && (
        <div className="small">
          <PullLine pull={task.run.pullRequest} />
        </div>
      )}
      {news && (
        <Line icon={Info} tone="muted">
          <Sentence text={news} />
        </Line>
      )}
      {task.actions.includes("fix") && <FixButton task={task} />}
      {task.batch?.working === 0 && <BatchWait batch={task} />}
      {warning && !task.finished && (
        <Line icon={TriangleAlert} tone="muted">
          <Sentence text={warning} />
        </Line>
      )}
    </>
  );
}

function Standing({ task }: { task: Task }) {
  const { run } = task;
  const look = lookOf(task);
  const approval = useRunApproval(run);

  if (approval) {
    return (
      <>
        <Line {...approvalLook(approval)}>
          {run && isUnderReview(run) ? `Its reviewer ${asksTo(approval)}` : capitalised(asksTo(approval))}
        </Line>
        <ApprovalBrief key={approval.id} approval={approval} />
      </>
    );
  }
  if (run && isUnreachable(task)) {
    return (
      <Line {...look}>
        <Sentence text={run.warning ?? task.reason} />
      </Line>
    );
  }
  if (task.handedIn && task.attention === "review") return <Line {...look}>Handed in for review</Line>;
  if (run && (task.attention === "review" || (run.phase === "ready" && !task.attention)))
    return <Finished run={run} look={look} />;
  if (run?.phase === "landing") return <Landing run={run} look={look} />;
  if (run && isUnderReview(run) && !task.attention) return <Review run={run} />;
  if (run && isWorking(task)) return <Underway run={run} look={look} />;
  if (run?.landed && !task.attention && !task.claimedBy) {
    return (
      <Line {...look}>
        Landed {shortCommit(run.landed)} · <Ago at={run.since} />
        {run.confirmedBy && ` · confirmed by ${run.confirmedBy}`}
      </Line>
    );
  }
  if (!run && !task.attention && !task.claimedBy) return null;
  return (
    <Line {...look}>
      <Sentence text={task.reason} />
    </Line>
  );
}

/** A batch has no run of its own, so it waits for what its first queued task waits for. */
function BatchWait({ batch }: { batch: Task }) {
  const first = useSubtasks(batch).find(({ run, attention }) => run?.phase === "queued" && !attention);
  if (!first) return null;
  return (
    <Line {...lookOf(first)}>
      <Sentence text={first.reason} />
    </Line>
  );
}

function Landing({ run, look }: { run: Run; look: Look }) {
  const check = run.mergeCheck?.result === "running" && run.mergeCheck;
  // The reason says which task it is behind.
  return (
    <>
      <Line {...look}>
        {check ? `Checking its merge with ${run.target}` : <Sentence text={run.reason} />}
      </Line>
      {check && <p className="mono muted truncate">{check.command}</p>}
    </>
  );
}

function Review({ run }: { run: Run }) {
  const finding = run.crossReview && reviewFinding(run.crossReview);
  return finding && <Line {...finding}>{finding.text}</Line>;
}

function Underway({ run, look }: { run: Run; look: Look }) {
  const subagents = useLive((state) => state.sessions.get(run.session ?? "")?.subagents);
  const returns = useLive((state) => state.sessions.get(run.session ?? "")?.returns);
  const isStarting = useLive((state) => state.sessions.get(run.session ?? "")?.state === "starting");
  const lastLine = usePreviews((previews) =>
    previews[run.session ?? ""]
      ?.map((line) => line.map((span) => span.text).join(""))
      .findLast((line) => line.trim()),
  );
  const output = run.phase === "checking" ? run.check?.command : run.phase === "working" && lastLine;
  const agentIs = isStarting ? "Starting" : run.planning && "Planning";
  if (returns) {
    return (
      <Line icon={RotateCw} tone="working">
        Restarting · <Sentence text={run.reason} />
      </Line>
    );
  }
  return (
    <>
      <Line {...look}>
        {(run.phase === "working" && agentIs) || activities[run.phase]} · <WorkedTime run={run} />
      </Line>
      {output && <p className="mono muted truncate">{output}</p>}
      {subagents && subagents.length > 0 && (
        <Line icon={Bot} tone="muted">
          {count(subagents.length, "subagent")}: {subagents.join(", ")}
        </Line>
      )}
    </>
  );
}

function Finished({ run, look }: { run: Run; look: Look }) {
  return (
    <>
      {!run.check && !openPull(run) && <Line {...look}>Ready for review</Line>}
      {run.check?.result === "passed" && !openPull(run) && (
        <Line icon={Check} tone="good">
          Checks pass
        </Line>
      )}
      {run.check && run.check.result !== "passed" && (
        <Line icon={TriangleAlert} tone="bad">
          Check overridden
        </Line>
      )}
      <Review run={run} />
      <p className="card-totals row small">
        <LineCounts run={run} />
        <span className="muted">
          {count(run.changedFiles ?? 0, "file")} · <WorkedTime run={run} />
        </span>
      </p>
    </>
  );
}
