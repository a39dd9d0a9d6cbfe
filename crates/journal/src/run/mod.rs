//! A run as it is stored.

mod meaning;

use std::{path::PathBuf, time::Duration};

use agentboard_model::{
    ApprovalId, Check, Comment, CrossReview, DevServer, FlowRunId, LogEntry, MessageId, Model,
    NewPullRequest, Permissions, Phase, Priority, PullRequest, RunId, SessionId, Stage, TaskId, TaskName,
    TaskOptions, Time, Trouble, host::Edits,
};
use serde::{Deserialize, Serialize};

/// Names a task for good. Other programs reuse an id once its task is deleted, so the id is not enough.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TaskRef {
    pub vault: String,
    pub project: String,
    pub id: TaskId,
    pub created: Time,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    pub id: RunId,
    pub task: TaskRef,
    pub number: u32,
    pub created: Time,

    // Copied when it is queued, so that no later edit of a file changes what runs.
    pub title: String,
    pub request: String,
    pub issue: Option<u64>,
    pub prerequisites: Vec<TaskId>,
    pub priority: Priority,
    pub order: f64,
    pub agent: String,
    /// Its id. Until the run starts, the one that it would like.
    pub account: String,
    pub choice: Choice,
    /// Its task's parent, which limits it if that is a batch.
    pub parent: Option<TaskId>,
    /// It waits for the router until then.
    pub routing: Option<Time>,
    pub model: Model,
    pub repository: PathBuf,
    /// The part of that in which its agent and its jobs start.
    pub folder: PathBuf,
    pub base: String,
    pub target: String,
    /// As the task's file had them.
    pub options: TaskOptions,
    /// The most that it may do unasked, when an agent has queued it.
    pub ceiling: Option<Permissions>,
    /// Its agent and all that runs its code are in a sandbox.
    pub sandboxed: bool,
    /// The machine that its agent works on, if not this one.
    pub host: Option<String>,
    pub visit: Option<Visit>,
    /// For a run that another board has placed here: how much of that board's feedback it has had.
    pub relayed: usize,
    pub queued_by: Option<SessionId>,
    /// The flows that have led to it.
    pub flows: Vec<String>,
    /// The run of a flow and its step, if it is that step's work.
    pub step: Option<(FlowRunId, String)>,
    pub time_limit: u32,
    pub warning: Option<String>,
    /// The session whose conversation it carries on.
    pub follows: Option<SessionId>,
    /// It is to start whatever the queue's settings.
    pub at_once: bool,
    /// Its agent may only read, until its plan is approved.
    pub planning: bool,
    pub plan: Option<String>,

    pub phase: Phase,
    /// When it entered this phase.
    pub since: Time,
    pub stage: Stage,
    pub reason: String,
    /// While it is ready: what its reason says beyond its evidence and the state of its pull request.
    pub news: Option<String>,
    /// The next step, for someone at the command line.
    pub hint: Option<String>,
    /// Why it is blocked.
    pub flag: Option<Flag>,
    /// It is unfinished because of an error or a usage limit, and not a question.
    pub turn_failed: bool,
    /// What its agent's dialog asks for.
    pub approval: Option<ApprovalId>,
    /// What was printed by the step that failed or flagged it.
    pub output: Option<String>,
    /// It is to take in what its base has gained, before it is next checked.
    pub updating: bool,
    /// Why a merge last sent it back to its agent.
    pub returned: Option<String>,
    /// How often that has happened since a person last acted on it.
    pub returns: u32,
    /// Files whose conflicts had no markers, so that nothing tells whether its agent has resolved them.
    pub unmarked: Vec<String>,
    /// Time spent working, before the present phase.
    pub worked: Duration,
    /// Time spent working before its limit last began anew.
    pub worked_earlier: Duration,
    /// What has sent it back to the queue since its agent last finished a turn.
    pub setbacks: Vec<Trouble>,
    /// Whether its first finished work passed the check, once that is known.
    pub first_try: Option<bool>,
    /// How often a person has sent its finished work back.
    pub review_rounds: u32,
    /// What its task's file has yet to be told.
    pub unwritten: Option<Vec<Comment>>,
    /// What goes into the activity log when it is saved.
    #[serde(skip)]
    pub deeds: Vec<LogEntry>,
    /// Who last decided on it: by a merge, an override or the approval of its plan.
    pub decider: String,

    pub workspace: Option<Workspace>,
    /// Present if it works in the user's checkout. It then has no `workspace`.
    pub checkout: Option<Checkout>,
    /// Present if its branch began on that of a prerequisite.
    pub stack: Option<Stack>,
    /// The change that its new worktree is to be rid of: from one commit to another.
    pub reverting: Option<(String, String)>,
    pub trial: Option<Trial>,
    /// The first of its ports, until it is over.
    pub port: Option<u16>,
    pub preview: Option<DevServer>,
    /// An earlier run's agent has worked in its workspace.
    pub inherits_work: bool,
    /// The set-up command or check that is running, or was about to.
    pub job: Option<Job>,
    /// How many jobs it has had. The count names each one's folder.
    pub jobs: u32,
    /// The latest of those that was about its work, and not its base.
    pub shown_job: u32,

    pub session: Option<SessionId>,
    /// The agents that have handed it on, each with its session.
    pub earlier_sessions: Vec<(String, SessionId)>,
    /// Everything for the agent after the task itself.
    pub feedback: Vec<Feedback>,
    /// How much of the feedback the session has been given; none until it has had the opening prompt.
    pub given: Option<usize>,
    /// What the session has been sent, oldest first.
    pub letters: Vec<Letter>,
    /// The session's count of turns when we last acted on the end of one.
    pub turns_seen: u64,
    /// While it is queued: each account that could take it is signed out.
    pub awaits_sign_in: bool,
    /// How many failed checks have gone back to the agent since a person last spoke.
    pub rounds: u32,
    /// The latest check was asked for by a person, so its failure is for them.
    pub checked_on_request: bool,
    /// Why a person lets the work through, until it has been committed and the override is recorded.
    pub overriding: Option<String>,

    pub summary: Option<String>,
    pub commit: Option<String>,
    /// Where that commit left the target's history.
    pub fork_point: Option<String>,
    pub changed_files: Option<usize>,
    /// How many lines that commit adds and removes.
    pub lines: (usize, usize),
    /// What was compared when a person last commented on the work.
    pub reviewed: Option<(String, String)>,
    pub check: Option<Check>,
    /// How it has failed a check, while its base is tried alone.
    pub failure: Option<String>,
    /// A commit of its base that fails as its `check` did. An override then holds only while the target fails too.
    pub broken_base: Option<String>,
    pub cross_review: Option<CrossReview>,
    /// The id of the account that has its cross-review, while that runs.
    pub reviewer: Option<String>,
    /// How many cross-reviews have gone back to the agent since a person last spoke.
    pub cross_rounds: u32,
    /// What the last of those found.
    pub findings: Option<String>,
    /// Files that the set-up command or the check made, which are not committed.
    pub generated: Vec<String>,
    /// It joins the merge queue as soon as it can, without being asked.
    pub lands_by: Option<Lander>,
    /// Present while it is in the merge queue.
    pub landing: Option<Landing>,
    pub merge_check: Option<Check>,
    /// It is to land by a pull request, and `base` is the remote's branch.
    pub lands_on_remote: bool,
    /// What a person has asked its pull request to be opened with, until it is.
    pub proposal: Option<NewPullRequest>,
    /// Its latest pull request.
    pub pull: Option<Pull>,
    /// The commit that the target is being moved to or, once landed, was.
    pub result: Option<String>,
    /// What its workspace held when it was removed.
    pub saved: Option<Saved>,
    /// Its processes and its workspace still have to be dealt with.
    pub teardown: Option<Teardown>,
}

/// A run's task on its host.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Visit {
    /// What the host knows it by.
    pub key: String,
    /// Where the host keeps the project.
    pub repository: PathBuf,
    pub task: Option<TaskName>,
    /// A commit with the files that both machines last had.
    pub common: String,
    /// What has been pushed there since, and may not have been applied.
    pub edits: Option<Edits>,
    /// Its agent may be at work, so there may be changes that we do not have.
    pub is_open: bool,
    /// The last try to reach it has failed.
    pub is_unreachable: bool,
    /// Its agent is to be ended.
    pub is_recalled: bool,
    /// A retry has taken its place.
    pub is_replaced: bool,
    /// Work has come back that no drain has listed.
    pub is_untold: bool,
    /// When its run there entered the phase that we last saw, by the host's clock.
    pub seen: Time,
}

impl Visit {
    /// Under `refs/agentboard/`, on both machines: the files that were last sent.
    pub fn sent(&self) -> String {
        format!("visits/{}/sent", self.key)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Letter {
    pub message: MessageId,
    /// Where its feedback starts. None if it opened a launch, or has been taken back.
    pub from: Option<usize>,
    /// Where its feedback starts, in any case.
    #[serde(default)]
    pub start: usize,
}

/// How a run came by its agent, which says how readily it changes that.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    /// It starts wherever there is the most room.
    Any,
    /// By a default or the router. It changes while all that agent's accounts are parked.
    Usual,
    #[default]
    Named,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Feedback {
    pub text: String,
    /// A retry is told of it too.
    pub by_person: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    /// A task that it waits for will not land by itself.
    Prerequisite,
    /// The agent is in the middle of a turn, at a dialog. It keeps its slot.
    Dialog,
    /// The agent is in the middle of a turn, and shows no progress. It keeps its slot, and its time runs.
    Stalled,
    /// The agent's plan waits for a person.
    Plan,
    /// The agent ended its turn without finishing.
    Unfinished,
    /// Its work could not be committed, failed the check, or could not land.
    Gate,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Workspace {
    pub branch: String,
    pub path: PathBuf,
    pub state: WorkspaceState,
    /// Pairs of trees from before and after a job. What a job changed is not the agent's work.
    pub byproducts: Vec<Byproduct>,
    /// Where the branch was, if it is the user's own. That is never deleted.
    pub adopted: Option<String>,
    /// The snapshot from when it was last shelved, which has its small ignored files.
    pub shelved_as: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stack {
    pub task: TaskRef,
    /// The latest of that task's work which this one has.
    pub commit: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Landing {
    /// Its place in the queue.
    pub since: Time,
    /// A person's own, for the commit.
    pub message: Option<String>,
    /// The work as it was confirmed.
    pub commit: Option<String>,
    /// The target's tip, on which `result` is built.
    pub onto: Option<String>,
    /// No person has confirmed it.
    pub by_itself: bool,
    /// It is pushed to a pull request, and the target stays as it is.
    pub by_pull: bool,
    /// Other work is being merged into its worktree, so what changes there is no one's edit.
    #[serde(default)]
    pub takes_in: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pull {
    /// As it was last seen.
    pub request: PullRequest,
    /// Nothing more can come of it.
    pub is_over: bool,
    /// Its base is the branch of the task that it is stacked on.
    pub is_stacked: bool,
    /// The latest of the run's work that it has.
    pub pushed: String,
    /// The forge's, from when its comments were last read.
    pub stamp: String,
    /// The comments that its agent has been given.
    pub given: Vec<String>,
    /// When something last happened to it.
    pub changed: Time,
    /// Why the last push or look failed.
    pub trouble: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lander {
    /// They have asked in advance: for a revert, or for a pull request, which gets all later work.
    Person,
    /// By its project's setting.
    Itself,
}

/// A worktree of one commit, in which that is tried. It holds nobody's work.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub commit: String,
    pub path: PathBuf,
    pub state: WorkspaceState,
    /// The reviewer that reads it.
    pub session: Option<SessionId>,
}

/// The run's work in the user's checkout is what changed from `fork_point` to `commit`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkout {
    /// Its agent may be changing the files, so `commit` is not up to date.
    pub open: bool,
    /// The commit that was checked out at `fork_point`.
    pub head: String,
    /// Commits were made or checked out while its agent worked. They are never taken back.
    pub has_moved: bool,
    /// What git ignored whenever the agent began. None of it is ever the run's work.
    pub ignored: Vec<String>,
    /// Present while its changes are taken back.
    pub discarded: Option<Standing>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Byproduct {
    pub before: String,
    pub after: String,
    /// Only files that the job added count. A person may edit the others while a check runs.
    pub only_added: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WorkspaceState {
    /// Its names are chosen. Whatever has them is half made and holds no work.
    Planned,
    /// It is being brought back from what was saved.
    Restoring,
    /// Its worktree has been removed, and its branch has all the work.
    Shelved,
    Made,
    /// The project's set-up command has run in it.
    SetUp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub kind: JobKind,
    pub command: String,
    pub started: Time,
    /// The workspace's files when it started. None in a trial.
    pub tree: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    Setup,
    Check,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// The snapshot commit.
    pub commit: String,
    pub workspace: Workspace,
    pub left_out: Vec<String>,
    pub standing: Standing,
}

/// Where a run stood before it was discarded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub phase: Phase,
    pub flag: Option<Flag>,
    pub stage: Stage,
    pub reason: String,
    pub news: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Teardown {
    /// End its agent and its job.
    Processes,
    /// Its workspace has been saved, and is to be removed.
    Workspace,
    /// The same for its worktree alone.
    Worktree,
    /// Its changes are to leave the user's checkout, or to come back.
    Checkout,
}
