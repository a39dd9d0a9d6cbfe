use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Time;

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

    pub fn is_finished(&self, status: &str) -> bool {
        self.status_for(Stage::Done) == Some(status)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    #[serde(flatten)]
    pub file: ProjectFile,
    /// Its repository on this machine.
    #[schema(value_type = Option<String>)]
    pub path: Option<PathBuf>,
    pub base: Option<String>,
    pub setup: Option<String>,
    pub check: Option<String>,
    pub task_count: usize,
    /// Tasks by status.
    pub counts: BTreeMap<String, usize>,
    pub blocked_count: usize,
}

/// Adds a project, or changes the given settings of the one that has this path.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewProject {
    /// An absolute path inside a git repository.
    #[schema(value_type = Option<String>)]
    pub path: Option<PathBuf>,
    pub name: Option<String>,
    pub key: Option<String>,
    pub base: Option<String>,
    /// An empty command removes the setting.
    pub setup: Option<String>,
    /// An empty command removes the setting.
    pub check: Option<String>,
    pub agent: Option<String>,
}

/// How much an agent may do without asking, from least to most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Permissions {
    Ask,
    Edits,
    /// Whatever the CLI does when its user opens it by hand.
    #[default]
    Own,
}
