use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};
use serde_with::rust::double_option;
use utoipa::ToSchema;

use crate::{Priority, TaskId, Time, text::slug};

/// What a project's `project.md` says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProjectFile {
    /// The name of its folder in the vault.
    pub slug: String,
    pub name: String,
    pub key: String,
    /// Never empty. New tasks get the first; the last means finished.
    pub statuses: Vec<StatusDefinition>,
    pub labels: Vec<String>,
    pub created: Time,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StatusDefinition {
    /// When statuses are set, an empty one is made from the name.
    pub id: String,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub color: String,
}

/// The five statuses that a run moves its task through.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    Backlog,
    #[default]
    Todo,
    InProgress,
    InReview,
    Done,
}

impl ProjectFile {
    pub fn default_statuses() -> Vec<StatusDefinition> {
        [
            (Stage::Backlog, "Backlog", "gray"),
            (Stage::Todo, "Todo", "blue"),
            (Stage::InProgress, "In Progress", "yellow"),
            (Stage::InReview, "In Review", "purple"),
            (Stage::Done, "Done", "green"),
        ]
        .map(|(id, name, color)| StatusDefinition {
            id: id.to_string(),
            name: name.into(),
            color: color.into(),
        })
        .into()
    }

    /// The status that stands for a stage, if this project has one.
    pub fn status_for(&self, stage: Stage) -> Option<&str> {
        let named = self.statuses.iter().find(|status| status.id == stage.to_string());
        let status = match stage {
            Stage::Backlog => named.or(self.statuses.first()),
            Stage::Done => self.statuses.last(),
            _ => named,
        };
        status.map(|status| status.id.as_str())
    }

    /// By its id or its name, however that is spelled.
    pub fn status_named(&self, name: &str) -> Option<&str> {
        let by_id = self.statuses.iter().find(|status| status.id.eq_ignore_ascii_case(name));
        let by_name = || {
            let name = Some(slug(name)).filter(|name| !name.is_empty())?;
            self.statuses.iter().find(|status| slug(&status.id) == name || slug(&status.name) == name)
        };
        by_id.or_else(by_name).map(|status| status.id.as_str())
    }

    pub fn is_finished(&self, status: &str) -> bool {
        self.status_for(Stage::Done) == Some(status)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    /// The same as its slug.
    pub id: String,
    /// Other names that it answers to.
    pub aliases: Vec<String>,
    #[serde(flatten)]
    pub file: ProjectFile,
    /// Its repository on this machine.
    #[schema(value_type = Option<String>)]
    pub path: Option<PathBuf>,
    pub base: Option<String>,
    pub setup: Option<String>,
    pub check: Option<String>,
    /// Runs in a worktree before it is removed.
    pub teardown: Option<String>,
    /// Serves a task's preview, on `$PORT`.
    pub dev: Option<String>,
    /// The part of its repository that it is, if not the whole.
    #[schema(value_type = Option<String>)]
    pub folder: Option<PathBuf>,
    /// Where its worktrees go, if not in the home folder.
    #[schema(value_type = Option<String>)]
    pub worktrees: Option<PathBuf>,
    /// Whether worktrees get the files that are in LFS.
    pub lfs: bool,
    /// Its repository has scripts that nobody has allowed or denied.
    pub awaits_consent: bool,
    /// The task whose work the user's checkout shows.
    pub trying: Option<TaskId>,
    /// For tasks that name none.
    pub agent: Option<String>,
    /// For tasks that name none.
    pub priority: Priority,
    /// Null leaves it to each agent's setting.
    pub permissions: Option<Permissions>,
    /// Whether a task gets a worktree, unless it says otherwise.
    pub worktree: bool,
    /// An agent may set the last status of a task that it has taken, with no review.
    pub agents_finish: bool,
    /// Whether its plain lines are routed. Null leaves that to the queue.
    pub route: Option<bool>,
    /// The agent or account that reads finished work, or `auto` for any but its author. Null for none.
    pub reviewer: Option<String>,
    pub merge: MergeStyle,
    /// Work that has passed its check and its cross-review lands by itself.
    pub auto_merge: bool,
    /// Wherever work would be merged, a pull request is opened.
    pub pull_requests: bool,
    /// Its agents, and the commands that run their code, are in a sandbox.
    pub sandbox: bool,
    /// The only accounts that its work may use. Empty allows all.
    pub accounts: Vec<String>,
    pub task_count: usize,
    /// Tasks by status.
    pub counts: BTreeMap<String, usize>,
    pub blocked_count: usize,
}

/// Adds a project, or changes the given settings of the one that has this path.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct NewProject {
    /// An absolute path inside a git repository.
    #[schema(value_type = Option<String>)]
    pub path: Option<PathBuf>,
    /// The project is that very folder, and not its whole repository.
    pub subfolder: bool,
    pub name: Option<String>,
    pub key: Option<String>,
    #[serde(flatten)]
    pub settings: ProjectChange,
}

/// A setting that is left out stays as it is. Null or empty text removes one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ProjectChange {
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub base: Option<Option<String>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub setup: Option<Option<String>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub check: Option<Option<String>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub teardown: Option<Option<String>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub dev: Option<Option<String>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub worktrees: Option<Option<String>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub lfs: Option<Option<bool>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub agent: Option<Option<String>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub priority: Option<Option<Priority>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub permissions: Option<Option<Permissions>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub worktree: Option<Option<bool>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub agents_finish: Option<Option<bool>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub route: Option<Option<bool>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub reviewer: Option<Option<String>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub merge: Option<Option<MergeStyle>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub auto_merge: Option<Option<bool>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub pull_requests: Option<Option<bool>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<Option<bool>>,
    /// Replaces all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accounts: Option<Vec<String>>,
    /// Replaces all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aliases: Option<Vec<String>>,
    /// Replaces all of them. One that a task has cannot be left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statuses: Option<Vec<StatusDefinition>>,
}

/// How work is put on its target.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    ToSchema,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MergeStyle {
    #[default]
    Merge,
    Squash,
    Rebase,
}

/// A repository to clone and add as a project.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewClone {
    pub url: String,
    /// The folder in which the clone gets a folder of its own.
    #[schema(value_type = String)]
    pub parent: PathBuf,
}

/// How much an agent may do without asking, from least to most.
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
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Permissions {
    Ask,
    Edits,
    /// Whatever the CLI does when its user opens it by hand.
    #[default]
    Own,
}
