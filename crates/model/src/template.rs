use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{NewTodos, Priority};

/// A task, or a to-do line, that is written often.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Template {
    /// Its file's name. It is ignored when a template is saved.
    pub id: String,
    pub name: String,
    pub kind: TemplateKind,
    /// A task's title, or to-do lines with their markers.
    pub text: String,
    pub description: String,
    pub agent: Option<String>,
    pub priority: Option<Priority>,
    pub labels: Vec<String>,
    /// False has the agent work in the user's own checkout.
    pub worktree: Option<bool>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TemplateKind {
    #[default]
    Task,
    Line,
}

impl Template {
    /// What the to-dos leave out comes from the template. Its agent is for the caller to apply to each line.
    pub fn fill(&self, new: NewTodos) -> NewTodos {
        NewTodos {
            text: if new.text.trim().is_empty() { self.text.clone() } else { new.text },
            description: Some(
                format!("{}\n\n{}", self.description, new.description.unwrap_or_default()).trim().into(),
            ),
            priority: new.priority.or(self.priority),
            labels: [self.labels.clone(), new.labels].concat(),
            worktree: new.worktree.or(self.worktree),
            ..new
        }
    }
}
