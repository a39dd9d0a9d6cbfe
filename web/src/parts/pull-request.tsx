// How a pull request reads, wherever it is shown.

import { GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft } from "lucide-react";
import { Fragment } from "react";
import type { PullRequest } from "@/api/types";
import { count } from "@/ui/format";
import { OutsideLink } from "@/ui/outside-link";
import type { Look } from "./task-state";

const looks: Record<PullRequest["state"], Look> = {
  draft: { icon: GitPullRequestDraft, tone: "muted" },
  open: { icon: GitPullRequest, tone: "good" },
  merged: { icon: GitMerge, tone: "muted" },
  closed: { icon: GitPullRequestClosed, tone: "bad" },
};

export function failedChecks({ checks }: PullRequest) {
  return checks.filter(({ result }) => result === "failed" || result === "timed_out");
}

type Fact = [text: string, tone: Look["tone"]];

function checksFact(pull: PullRequest): Fact | false {
  const failed = failedChecks(pull).length;
  if (failed > 0) return [`${count(failed, "check")} failed`, "bad"];
  if (pull.checks.some(({ result }) => result === "running")) return ["checks running", "working"];
  return pull.checks.length > 0 && ["checks pass", "good"];
}

function factsOf(pull: PullRequest): Fact[] {
  const { state, review, newComments, outsideComments } = pull;
  if (state === "merged" || state === "closed") return [];
  const facts: (Fact | false)[] = [
    checksFact(pull),
    review === "approved" && ["approved", "good"],
    review === "changes_requested" && ["changes requested", "bad"],
    newComments > 0 && [count(newComments, "new comment"), review === "approved" ? "muted" : "needs-you"],
    outsideComments > 0 && [count(outsideComments, "outside comment"), "muted"],
  ];
  return facts.filter((fact) => !!fact);
}

export function PullLine({ pull }: { pull: PullRequest }) {
  const { icon: Icon, tone } = looks[pull.state];
  return (
    <p className="pull-line muted">
      <Icon className={tone} />
      <span>
        <OutsideLink href={pull.url} aria-label={`Pull request #${pull.number}`}>
          #{pull.number}
        </OutsideLink>{" "}
        {pull.state}
        {factsOf(pull).map(([text, tone]) => (
          <Fragment key={text}>
            {" · "}
            <span className={`pull-fact ${tone}`}>{text}</span>
          </Fragment>
        ))}
      </span>
    </p>
  );
}
