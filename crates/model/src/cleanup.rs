use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::TaskId;

/// A worktree and branch that agentboard made, and what clean-up makes of them.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Leftover {
    pub task: TaskId,
    pub branch: String,
    #[schema(value_type = String)]
    pub worktree: PathBuf,
    pub safe: bool,
    pub removed: bool,
    pub reason: String,
}
