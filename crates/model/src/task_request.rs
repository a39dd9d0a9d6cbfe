//! What callers send to make or change a task.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_with::rust::double_option;
use utoipa::{IntoParams, ToSchema};

use crate::{Model, Priority, Task, TaskId, TaskOptions};

/// To-do lines to turn into tasks.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct NewTodos {
    pub text: String,
    /// What Split has proposed. Each title is read as a line, and comes with a description of its own.
    pub proposals: Vec<crate::routing::Proposal>,
    /// For lines without `+project`.
    pub project: Option<String>,
    /// The caller's folder, which picks the project when none is named.
    #[schema(value_type = Option<String>)]
    pub dir: Option<PathBuf>,
    /// Write the tasks without queueing them.
    pub backlog: bool,
    /// Tasks that must land first.
    pub after: Vec<TaskId>,
    /// The machine that their agents work on, if not this one.
    pub host: Option<String>,
    pub base: Option<String>,
    pub branch: Option<String>,
    /// A branch that exists, on which the task carries on.
    pub on_branch: Option<String>,
    pub worktree: Option<bool>,
    pub description: Option<String>,
    pub priority: Option<Priority>,
    pub labels: Vec<String>,
    /// In minutes, 1 to 240.
    pub time_limit: Option<u32>,
    /// Each agent starts read-only, and works only once its plan is approved.
    pub plan: bool,
    /// Make one task of all the text: its first line is the title, and the rest the description.
    pub single: bool,
    /// Make them subtasks of this one.
    pub parent: Option<TaskId>,
    pub assignee: Option<String>,
    /// A template's name. It gives whatever is left out here, the text included.
    pub template: Option<String>,
    /// Make them the tasks of a new batch with this title, which comes first in the answer.
    pub batch: Option<String>,
    /// How many of that batch's tasks run at once. Without it, all may.
    pub parallel: Option<u32>,
    /// Run one to-do on each of these 2 to 20 agents or accounts. The race comes first in the answer.
    pub race: Vec<String>,
}

/// What to-do lines would become.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct TodosPreview {
    pub todos: Vec<TodoPreview>,
    /// Ticked items, headings and rules, which make no task.
    pub skipped: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TodoPreview {
    pub title: String,
    /// Null when it is not clear which one is meant.
    pub project: Option<String>,
    pub agent: Option<String>,
    pub group: Option<String>,
    pub model: Option<Model>,
    pub after_previous: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct NewTask {
    pub title: String,
    pub description: String,
    /// Without it, the project's.
    pub priority: Option<Priority>,
    pub labels: Vec<String>,
    pub blocked_by: Vec<TaskId>,
    pub parent: Option<TaskId>,
    /// `agent`, the default, or `human`.
    pub assignee: Option<String>,
    /// Without it, it goes last.
    pub order: Option<f64>,
    #[serde(flatten)]
    pub options: TaskOptions,
    pub start: Start,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    #[default]
    Backlog,
    Queue,
    /// At once, past the queue's limit.
    Now,
}

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct TaskChange {
    pub title: Option<String>,
    pub priority: Option<Priority>,
    pub labels: Option<Vec<String>>,
    pub order: Option<f64>,
    /// `agent` or `human`.
    pub assignee: Option<String>,
    /// Replaces all of them. A cycle is refused.
    pub blocked_by: Option<Vec<TaskId>>,
    /// Null makes it a task of its own.
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub parent: Option<Option<TaskId>>,
    pub archived: Option<bool>,
    /// How many of its subtasks may run at once, which makes it a batch.
    pub parallel: Option<u32>,
    /// Replaces all of them.
    pub options: Option<TaskOptions>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewDescription {
    pub description: String,
    /// What changed, and why.
    #[serde(default)]
    pub summary: Option<String>,
    /// The text that was edited. If the task no longer has it, the change is refused.
    #[serde(default)]
    pub previous: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FollowUp {
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct NewComment {
    pub text: String,
    /// Also give it to the task's agent, which carries on.
    #[serde(default)]
    pub send: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewStatus {
    /// The id or name of one of its project's statuses.
    pub status: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewFlag {
    /// Whether it needs input.
    pub blocked: bool,
    /// The question, or the answer. It is kept as a comment.
    #[serde(default)]
    pub comment: Option<String>,
}

/// An agent's word that its work on a task has ended.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Completion {
    pub summary: String,
    /// It could not finish, and the summary says what it needs.
    #[serde(default)]
    pub blocked: bool,
    /// Without it, the task of the caller's run, or the one that the caller has claimed.
    #[serde(default)]
    pub task: Option<TaskId>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct NextTask {
    /// Only among this task's own subtasks.
    pub parent: Option<TaskId>,
    /// Only `agent` or `human` ones.
    pub assignee: Option<String>,
}

/// Which tasks to list, in order of number.
#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct TaskFilter {
    /// With the project `-`: only the project that holds this folder, if one does.
    #[param(value_type = Option<String>)]
    pub dir: Option<PathBuf>,
    /// The archived tasks, in place of the others.
    pub archived: Option<bool>,
    /// A status, a run's phase, or one of `pending`, `running`, `verifying`, `review`, `done`, `blocked` and `open`.
    pub status: Option<String>,
    pub priority: Option<Priority>,
    pub label: Option<String>,
    pub assignee: Option<String>,
    /// Only this task's own subtasks.
    pub parent: Option<TaskId>,
    /// How many to pass over.
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

impl TaskFilter {
    /// The words that `status` takes beside a project's own.
    pub const STATES: [&str; 7] = ["pending", "running", "verifying", "review", "done", "blocked", "open"];

    pub fn admits(&self, task: &Task) -> bool {
        let (fields, same) = (&task.fields, |a: &str, b: &str| a.to_lowercase() == b.to_lowercase());
        let has_status = |status: &String| {
            same(status, &fields.status) || same(status, task.state()) || (status == "open" && !task.finished)
        };
        fields.archived == self.archived.unwrap_or(false)
            && self.status.iter().all(has_status)
            && self.priority.is_none_or(|priority| priority == fields.priority)
            && self.label.iter().all(|label| fields.labels.iter().any(|own| same(own, label)))
            && self.assignee.iter().all(|assignee| same(assignee, &fields.assignee))
            && (self.parent.is_none() || self.parent == fields.parent)
    }
}
