use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Action, Attention, BatchProgress, Run, TaskId, Time, Usage, review::Conflict};

/// The activity entry for a raised needs-input flag.
pub const FLAGGED: &str = "Flagged: needs human input";
/// How long a claim outlasts the latest change to its task.
pub const CLAIM_LEASE: Duration = Duration::from_secs(4 * 3600);
/// A comment this near in time to a flag, and by the same author, is its question.
const QUESTION_WINDOW: Duration = Duration::from_secs(600);

/// The frontmatter of a task's file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TaskFields {
    pub id: TaskId,
    pub title: String,
    pub status: String,
    pub priority: Priority,
    pub assignee: String,
    pub parent: Option<TaskId>,
    pub order: f64,
    pub blocked_by: Vec<TaskId>,
    pub labels: Vec<String>,
    pub created: Time,
    pub updated: Time,
    pub version: u32,
    /// The task needs input from a person.
    pub blocked: bool,
    pub archived: bool,
    /// The landed task whose conversation it carries on.
    pub follows: Option<TaskId>,
    /// The number of the forge's issue that it was made of.
    pub issue: Option<u64>,
    /// The agent that has taken it, without a run.
    pub claimed_by: Option<String>,
    /// The status in which such an agent left it for review. Null once it has another.
    pub handed_in: Option<String>,
    /// It is a batch, and so many of its subtasks may run at once.
    pub parallel: Option<u32>,
    /// It is a batch whose tasks all do the same job, and of which one is to land.
    pub race: bool,
    #[serde(flatten)]
    pub options: TaskOptions,
}

impl TaskFields {
    /// Who has it now.
    pub fn claimant(&self, now: Time) -> Option<&str> {
        self.claimed_by.as_deref().filter(|_| now < self.updated + CLAIM_LEASE)
    }
}

/// How the task's author wants it run. Each falls back to the project's setting.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TaskOptions {
    /// An agent or an account.
    pub agent: Option<String>,
    pub model: Option<Model>,
    pub group: Option<String>,
    /// The machine that its agent works on, if not this one.
    pub host: Option<String>,
    pub base: Option<String>,
    /// The name of the branch to make for it.
    pub branch: Option<String>,
    /// A branch that exists, on which it carries on.
    pub on_branch: Option<String>,
    /// False has the agent work in the user's own checkout.
    pub worktree: Option<bool>,
    /// In minutes, 1 to 240.
    pub time_limit: Option<u32>,
    /// The agent starts read-only, and works only once its plan is approved.
    #[serde(default)]
    pub plan: bool,
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    ToSchema,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Priority {
    Low,
    #[default]
    Medium,
    High,
    Urgent,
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
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Model {
    Light,
    #[default]
    Normal,
    Heavy,
}

/// The sections of a task's file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TaskBody {
    pub description: String,
    /// Highest version first.
    pub updates: Vec<Update>,
    /// Oldest first.
    pub comments: Vec<Comment>,
    /// Newest first.
    pub activity: Vec<Activity>,
}

impl TaskBody {
    /// The comment that came with the latest needs-input flag.
    pub fn question(&self) -> Option<&str> {
        let flag = self.activity.iter().find(|entry| entry.note == FLAGGED)?;
        let distance =
            |it: &&Comment| it.timestamp.since(flag.timestamp) + flag.timestamp.since(it.timestamp);
        let nearest = self.comments.iter().rev().filter(|it| it.author == flag.author).min_by_key(distance);
        nearest.filter(|comment| distance(comment) < QUESTION_WINDOW).map(|comment| comment.text.as_str())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Update {
    pub version: u32,
    pub timestamp: Time,
    pub author: String,
    pub summary: String,
    pub description: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Comment {
    pub timestamp: Time,
    pub author: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Activity {
    pub timestamp: Time,
    pub author: String,
    pub note: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    #[serde(flatten)]
    pub fields: TaskFields,
    /// Left out of lists.
    #[serde(flatten)]
    #[schema(value_type = BodyIfAny)]
    pub body: Option<TaskBody>,
    /// In their order. Left out of lists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subtasks: Option<Vec<Subtask>>,
    pub subtask_progress: Progress,
    /// Null unless it is a batch.
    pub batch: Option<BatchProgress>,
    /// Of all its runs; for a batch, of all its tasks. Null where nothing is known.
    pub usage: Option<Usage>,
    /// What its needs-input flag asks.
    pub question: Option<String>,
    pub project: String,
    /// It is at the project's last status.
    pub finished: bool,
    /// One sentence: what it is doing or waiting for.
    pub reason: String,
    /// The next step, for someone at the command line.
    pub hint: Option<String>,
    /// Why it needs a person.
    pub attention: Option<Attention>,
    /// What can be done with it now.
    pub actions: Vec<Action>,
    /// The forecast: its target first, then other open tasks.
    pub conflicts: Vec<Conflict>,
    /// The latest run.
    pub run: Option<Run>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Subtask {
    pub id: TaskId,
    pub title: String,
    pub status: String,
    pub done: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

impl Progress {
    pub fn count(&mut self, done: bool) {
        (self.done, self.total) = (self.done + usize::from(done), self.total + 1);
    }
}

/// A task after a change of status, which for an agent may not be the one it asked for.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct NoticedTask {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
    #[serde(flatten)]
    pub task: Task,
}

/// The sections of a task's file, which lists leave out.
#[derive(ToSchema)]
#[expect(dead_code, reason = "a flattened option has no schema of its own that says this")]
struct BodyIfAny {
    description: Option<String>,
    updates: Option<Vec<Update>>,
    comments: Option<Vec<Comment>>,
    activity: Option<Vec<Activity>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Diff {
    /// A unified diff. Bytes that are not UTF-8 are replaced.
    pub diff: String,
    pub files: Vec<String>,
}
