use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Run, TaskId, Time};

/// The frontmatter of a task's file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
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
    #[serde(flatten)]
    pub options: TaskOptions,
}

/// How the task's author wants it run. Each falls back to the project's setting.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TaskOptions {
    pub agent: Option<String>,
    pub model: Option<Model>,
    pub group: Option<String>,
    pub base: Option<String>,
    /// In minutes, 1 to 240.
    pub time_limit: Option<u32>,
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
    ToSchema,
    strum::Display,
    strum::EnumString,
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
pub struct Task {
    #[serde(flatten)]
    pub fields: TaskFields,
    /// Left out of lists.
    #[serde(flatten)]
    pub body: Option<TaskBody>,
    pub project: String,
    /// It is at the project's last status.
    pub finished: bool,
    /// One sentence: what it is doing or waiting for.
    pub reason: String,
    /// The latest run.
    pub run: Option<Run>,
}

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
    pub description: Option<String>,
    pub priority: Priority,
    /// In minutes, 1 to 240.
    pub time_limit: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct NewComment {
    pub text: String,
    /// Also give it to the task's agent, which carries on.
    #[serde(default)]
    pub send: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Diff {
    /// A unified diff. Bytes that are not UTF-8 are replaced.
    pub diff: String,
    pub files: Vec<String>,
}
