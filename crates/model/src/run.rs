use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    ApprovalId, CrossReview, Error, Model, PullRequest, Result, RunId, SessionId, Stage, TaskId, Time,
};

/// One attempt at a task by one agent in one workspace.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub id: RunId,
    /// Rises with each run of its task.
    pub number: u32,
    pub phase: Phase,
    /// When it entered this phase.
    pub since: Time,
    pub reason: String,
    /// While it is ready: what its reason says beyond its evidence and the state of its pull request.
    pub news: Option<String>,
    /// It has failed, or its agent's last turn ended in an error.
    pub failed: bool,
    /// It is queued, and each account that could take it is signed out.
    pub awaits_sign_in: bool,
    /// The approval that it waits for.
    pub approval: Option<ApprovalId>,
    pub agent: String,
    /// `default` is its agent's own. The queue chooses it when the run starts.
    pub account: String,
    pub model: Model,
    pub session: Option<SessionId>,
    pub branch: Option<String>,
    /// The branch it starts from.
    pub base: String,
    /// The local branch it lands on.
    pub target: String,
    #[schema(value_type = Option<String>)]
    pub worktree: Option<PathBuf>,
    /// The first of its ten.
    pub port: Option<u16>,
    /// Present while the project's dev command runs for it.
    pub preview: Option<DevServer>,
    /// It works in the user's own checkout, where nothing is committed.
    pub in_checkout: bool,
    /// Its agent and its check run in a sandbox.
    pub sandboxed: bool,
    /// The machine that its agent works on, if not this one.
    pub host: Option<String>,
    /// That machine cannot be reached, and has work that has not come back.
    pub unreachable: bool,
    /// It only reads, until its plan is approved.
    pub planning: bool,
    /// Its agent's latest plan.
    pub plan: Option<String>,
    /// What the agent said it did.
    pub summary: Option<String>,
    /// The commit that holds the finished work.
    pub commit: Option<String>,
    /// How many files that commit changes.
    pub changed_files: Option<usize>,
    /// How many lines it adds.
    pub added: usize,
    /// How many lines it removes.
    pub removed: usize,
    /// Files that the set-up command or the check made, which are not committed. At most 100.
    pub generated: Vec<String>,
    pub check: Option<Check>,
    /// The latest.
    pub cross_review: Option<CrossReview>,
    /// The merge queue's check of its work on top of the target.
    pub merge_check: Option<Check>,
    pub pull_request: Option<PullRequest>,
    /// The prerequisite on whose branch it began.
    pub stacked_on: Option<TaskId>,
    /// The session whose agent queued it.
    pub queued_by: Option<SessionId>,
    /// The flow whose step it is.
    pub flow: Option<String>,
    /// Who or what had it land, completing "Confirmed by …".
    pub confirmed_by: Option<String>,
    /// The commit that the target was moved to.
    pub landed: Option<String>,
    /// What was printed by the step that failed or flagged it.
    pub output: Option<String>,
    /// Ignored files that were too large for the snapshot taken when it was discarded.
    pub left_out: Vec<String>,
    /// In minutes.
    pub time_limit: u32,
    /// The time that has counted toward the limit.
    pub worked_seconds: u64,
    /// All the time that its agent has worked.
    pub total_seconds: u64,
    /// While that time runs: the moment at which it would have been zero.
    pub working_since: Option<Time>,
    pub warning: Option<String>,
    pub created: Time,
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    #[default]
    Queued,
    Preparing,
    Working,
    Checking,
    Ready,
    /// It is in the merge queue.
    Landing,
    Landed,
    /// A person must answer.
    Blocked,
    Failed,
    Stopped,
    Discarded,
}

impl Phase {
    /// What follows "its run".
    pub fn as_verb(self) -> String {
        format!("{} {self}", if matches!(self, Self::Landed | Self::Failed) { "has" } else { "is" })
    }

    /// Where this phase puts the task. Blocked and failed leave it where it was.
    pub fn stage(self) -> Option<Stage> {
        match self {
            Self::Queued => Some(Stage::Todo),
            Self::Preparing | Self::Working | Self::Checking => Some(Stage::InProgress),
            Self::Ready | Self::Landing => Some(Stage::InReview),
            Self::Landed => Some(Stage::Done),
            Self::Stopped | Self::Discarded => Some(Stage::Backlog),
            Self::Blocked | Self::Failed => None,
        }
    }

    pub fn needs_person(self) -> bool {
        matches!(self, Self::Blocked | Self::Failed)
    }

    /// It will move on without anyone's help.
    pub fn is_underway(self) -> bool {
        matches!(self, Self::Queued | Self::Preparing | Self::Working | Self::Checking | Self::Landing)
    }

    pub fn is_over(self) -> bool {
        matches!(self, Self::Landed | Self::Failed | Self::Stopped | Self::Discarded)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DevServer {
    pub session: SessionId,
    pub url: String,
}

/// One run of the project's check. It is evidence for one commit only.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Check {
    pub command: String,
    pub commit: String,
    pub result: CheckResult,
    /// Its last lines.
    pub output: String,
    /// Why a person let the work through although the check had not passed.
    pub overridden: Option<String>,
}

impl Check {
    pub fn running(command: &str, commit: &str) -> Self {
        let (command, commit, result) = (command.into(), commit.into(), CheckResult::Running);
        Self { command, commit, result, output: String::new(), overridden: None }
    }

    pub fn lets_through(&self, commit: &str) -> bool {
        self.commit == commit && (self.result == CheckResult::Passed || self.overridden.is_some())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum CheckResult {
    Running,
    Passed,
    Failed,
    #[strum(serialize = "timed out")]
    TimedOut,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Retry {
    /// Start again from the base. The old workspace is discarded, and `undo` brings it back.
    pub fresh: bool,
    pub agent: Option<String>,
    /// In minutes, 1 to 240.
    pub time_limit: Option<u32>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Recheck {
    /// Do not run it: let the work through, and record this as the reason.
    #[serde(rename = "override")]
    pub overridden: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PlanApproval {
    /// The plan that was read. If the run has another by now, the approval is refused.
    pub plan: Option<String>,
}

/// A run's time limit in minutes: the given one if it is allowed, else the default.
pub fn time_limit(minutes: Option<u32>) -> Result<u32> {
    match minutes.unwrap_or(60) {
        minutes @ 1..=240 => Ok(minutes),
        minutes => Err(Error::usage(format!("A time limit of {minutes} minutes is not allowed."))
            .hint("Give 1 to 240 minutes.")),
    }
}

/// How many ports a run's agent and jobs have. Its dev server has as many again, after those.
pub const PORTS: u16 = 10;

/// What tells a program its ports.
pub fn port_variables(first: u16) -> [(&'static str, String); 2] {
    let all: Vec<String> = (first..first + PORTS).map(|port| port.to_string()).collect();
    [("PORT", first.to_string()), ("AGENTBOARD_PORTS", all.join(" "))]
}
