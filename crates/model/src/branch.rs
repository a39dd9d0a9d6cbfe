//! A project's branches and history.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{PullRequest, SessionId, TaskId, Time};

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Branches {
    /// What distances are measured from.
    pub base: String,
    /// Active ones first, then the latest.
    pub branches: Vec<Branch>,
    /// Why the forge did not tell of its pull requests.
    pub trouble: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Branch {
    pub name: String,
    /// Only a remote has it.
    pub is_remote: bool,
    /// The user's own checkout is on it.
    pub is_current: bool,
    /// It is current, or has an open task or a live session.
    pub is_active: bool,
    /// Those whose work is on it.
    pub tasks: Vec<TaskId>,
    /// The live ones in its checkout.
    pub sessions: Vec<SessionId>,
    #[schema(value_type = Option<String>)]
    pub worktree: Option<PathBuf>,
    pub commit: Commit,
    /// Commits that the base lacks.
    pub ahead: usize,
    /// Commits of the base that it lacks.
    pub behind: usize,
    /// Null if it has never been pushed.
    pub push: Option<Push>,
    /// Those of its tasks.
    pub issues: Vec<u64>,
    /// Unless it is a task's, its checks and comments are left out.
    pub pull_request: Option<PullRequest>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Push {
    pub upstream: String,
    pub ahead: usize,
    pub behind: usize,
    /// The remote has deleted it.
    pub gone: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Commit {
    pub id: String,
    pub parents: Vec<String>,
    pub subject: String,
    pub author: String,
    pub at: Time,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct DiskUse {
    #[schema(value_type = String)]
    pub worktree: PathBuf,
    pub bytes: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewBranch {
    pub name: String,
    /// A branch. Without one, the project's base.
    #[serde(default)]
    pub from: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Switch {
    pub branch: String,
}

/// Where a checkout stands.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct CheckoutState {
    /// Null if it is on none.
    pub branch: Option<String>,
    /// At most 1,000.
    pub uncommitted: Vec<String>,
}
