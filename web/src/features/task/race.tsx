import "./race.css";
import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { GitMerge } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useProject, useSubtasks } from "@/api/live";
import type { Task } from "@/api/types";
import { reviewFinding } from "@/parts/cross-review";
import { landsByPull, openPull, useForge } from "@/parts/forge";
import { merge } from "@/parts/merging";
import PullDialog from "@/parts/pull-dialog";
import { rivalName } from "@/parts/race";
import { taskPage, useScope } from "@/parts/scope";
import { pick, retry } from "@/parts/task-calls";
import { type Finding, LineCounts, lookOf } from "@/parts/task-state";
import { costOf, describeUsage, roundedTokens, tokensOf } from "@/parts/usage";
import { DecisionButton, useHasSettled } from "@/ui/decision";
import { Sentence } from "@/ui/error-text";
import { count, duration } from "@/ui/format";
import { toastError } from "@/ui/toast";
import { BatchLimit } from "./batch-tasks";
import { checkFinding, wordsOf } from "./evidence";

const checkResults = { passed: "Passes", failed: "Fails", timed_out: "Timed out", running: "Running" };

/** A race's rivals, side by side. */
export function Comparison({ race }: { race: Task }) {
  const rivals = useSubtasks(race);
  const isWon = rivals.some(({ run }) => run?.phase === "landing" || run?.phase === "landed");
  const hasOthers = rivals.filter(({ run }) => run?.phase !== "discarded").length > 1;
  return (
    <section className="task-section" aria-label="Comparison">
      <header className="row">
        <h2 className="grow">Comparison</h2>
        {!race.finished && <BatchLimit task={race} />}
      </header>
      {!isWon && hasOthers && (
        <p className="muted">
          Each agent has the same task, and one result lands. Pick keeps one for further review and discards
          the others. Landing one discards them too.
        </p>
      )}
      <ul className="rivals plain-list">
        {rivals.map((rival) => (
          <Rival key={rival.id} task={rival} isWon={isWon} hasOthers={hasOthers} />
        ))}
      </ul>
    </section>
  );
}

function Rival({ task, isWon, hasOthers }: { task: Task; isWon: boolean; hasOthers: boolean }) {
  const { run, id } = task;
  const page = taskPage(task, useScope());
  const { icon: Icon, tone } = lookOf(task);
  const call = useMutation({ mutationFn: (act: () => Promise<unknown>) => act(), onError: toastError });
  const isInert = !useHasSettled([run?.commit, task.actions, hasOthers].join()) || call.isPending;
  const decision = (title: string, act: () => Promise<unknown>) => ({
    "aria-label": `${title} ${id}`,
    children: title,
    isPending: isInert,
    onPress: () => call.mutate(act),
  });
  const isReady = !isWon && task.attention === "review";
  const merges = isReady && task.actions.includes("merge");
  const isHosted = !!useForge(task.project).data;
  const byPull = landsByPull(task, useProject(task.project));
  const [isProposing, setProposing] = useState(false);
  const hasEnded = !isWon && (task.attention === "failed" || run?.phase === "stopped");

  return (
    <li className="rival panel" aria-label={id} data-phase={run?.phase}>
      <h3 className="row">
        <Link className="grow truncate" {...page}>
          {rivalName(task)}
        </Link>
        <span className="fixed small muted">{id}</span>
      </h3>
      <p className={`rival-state task-reason small ${tone}`} title={task.reason}>
        <Icon />
        <Sentence text={isReady && !run?.pullRequest ? run?.news || "Ready for review" : task.reason} />
      </p>
      <dl className="small">
        {Object.entries(measuresOf(task)).map(([name, value]) => (
          <div key={name}>
            <dt className="muted">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <p className="rival-summary small muted sentence">{run?.summary}</p>
      <div className="rival-buttons row wrap">
        {!!run?.changedFiles && run.phase !== "discarded" && (
          <Link
            className="button"
            aria-label={`Changes of ${id}`}
            {...page}
            search={{ ...page.search, tab: "changes" }}
          >
            Changes
          </Link>
        )}
        {isReady && hasOthers && task.actions.includes("pick") && (
          <DecisionButton tip="Discard the others" {...decision("Pick", () => pick(task))} />
        )}
        {merges && (isHosted || byPull) && !openPull(run) && (
          <DecisionButton
            aria-label={`Pull request for ${id}`}
            tip="Open one for it, and discard the others"
            isPending={isInert}
            onPress={() => setProposing(true)}
          >
            Pull request…
          </DecisionButton>
        )}
        {isProposing && <PullDialog task={task} onClose={() => setProposing(false)} />}
        {merges && !byPull && (
          <DecisionButton
            icon={GitMerge}
            tip="Land it, and discard the others"
            {...decision("Merge", () => merge(task, { to: run?.commit }))}
          />
        )}
        {hasEnded && task.actions.includes("retry") && (
          <DecisionButton {...decision("Retry", () => retry(task))} />
        )}
      </div>
    </li>
  );
}

function measuresOf({ run, usage }: Task): Record<string, ReactNode> {
  const said = (finding: Finding, brief = finding.text) => (
    <span className={finding.tone} title={wordsOf(finding)}>
      {brief}
    </span>
  );
  const none = (words: string) => <span className="muted">{words}</span>;
  const check = run?.check;
  return {
    Check: check
      ? said(checkFinding(check), check.overridden ? "Overridden" : checkResults[check.result])
      : none("Not run"),
    Reviewer: run?.crossReview ? said(reviewFinding(run.crossReview)) : none("None"),
    Lines:
      run?.changedFiles != null ? (
        <>
          <LineCounts run={run} /> · {count(run.changedFiles, "file")}
        </>
      ) : (
        none("Not counted")
      ),
    Time: run && run.phase !== "queued" ? duration(run.totalSeconds) : none("Not started"),
    Cost: usage ? (
      <span title={describeUsage(usage).whole}>
        {costOf(usage)}
        {tokensOf(usage) > 0 && ` · ${roundedTokens(usage)} tokens`}
      </span>
    ) : (
      none("Not reported")
    ),
  };
}
