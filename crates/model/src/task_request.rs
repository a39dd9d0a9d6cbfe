//! What callers send to make or change a task.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Model, Priority, TaskId, TaskOptions};

/// To-do lines to turn into tasks.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct NewTodos {
    pub text: String,
    /// For lines without `+project`.
    pub project: Option<String>,
    /// The caller's folder, which picks the project when none is named.
    #[schema(value_type = Option<String>)]
    pub dir: Option<PathBuf>,
    /// Write the tasks without queueing them.
    pub backlog: bool,
    /// Tasks that must land first.
    pub after: Vec<TaskId>,
    pub base: Option<String>,
    pub branch: Option<String>,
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
#[serde(default, deny_unknown_fields)]
pub struct TaskChange {
    pub title: Option<String>,
    pub priority: Option<Priority>,
    pub labels: Option<Vec<String>>,
    pub order: Option<f64>,
    pub blocked: Option<bool>,
    pub archived: Option<bool>,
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
