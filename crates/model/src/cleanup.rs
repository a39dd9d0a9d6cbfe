use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{TaskId, TaskName};

/// A worktree and branch that agentboard made, and what clean-up makes of them.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Leftover {
    pub project: String,
    pub task: TaskId,
    pub branch: String,
    /// Null once only the branch is left.
    #[schema(value_type = Option<String>)]
    pub worktree: Option<PathBuf>,
    /// The worktree's.
    pub bytes: u64,
    pub safe: bool,
    pub removed: bool,
    pub reason: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sweep {
    /// Only what these have left. Without it, all that is safe.
    pub tasks: Option<Vec<TaskName>>,
}
