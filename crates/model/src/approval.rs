use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ApprovalId, SessionId, TaskId, Time};

/// One question from an agent, answered once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Approval {
    pub id: ApprovalId,
    pub session: SessionId,
    pub task: Option<TaskId>,
    /// The agent's name for the tool, or `trust` when it asks to trust a repository.
    pub tool: String,
    #[serde(default)]
    pub kind: ToolKind,
    /// The whole request: the command, or the file and its change.
    pub text: String,
    pub dangerous: bool,
    /// The rules that "always allow this here" would add. Empty where no rule can allow it.
    #[serde(default)]
    pub rules: Vec<String>,
    pub state: ApprovalState,
    pub created: Time,
    pub settled: Option<Time>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ApprovalState {
    Pending,
    Allowed,
    Denied,
    /// Answered in the terminal, or no longer asked.
    Withdrawn,
}

/// What a tool does, whatever its agent calls it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ToolKind {
    Command,
    Read,
    Edit,
    Question,
    /// It ends planning, and starts the work.
    Plan,
    /// No tool: the agent asks to trust a repository.
    Trust,
    #[default]
    Other,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub allow: bool,
    /// What the agent is told with a refusal.
    #[serde(default)]
    pub reason: Option<String>,
    /// Also add the approval's `rules` to its project, or else to its folder.
    #[serde(default)]
    pub always: bool,
}

/// The approvals that the caller has seen. One that has come since is never among those allowed.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AllowAll {
    pub approvals: Vec<ApprovalId>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct AllowedAll {
    pub allowed: Vec<Approval>,
    /// Those that are still pending, and have to be answered one by one.
    pub left: Vec<Approval>,
}

impl Approval {
    pub fn may_be_allowed_in_bulk(&self) -> bool {
        !self.dangerous && !matches!(self.kind, ToolKind::Trust | ToolKind::Plan)
    }
}
