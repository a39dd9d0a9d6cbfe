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
    /// The whole request: the command, or the file and its change.
    pub text: String,
    pub dangerous: bool,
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub allow: bool,
    /// What the agent is told with a refusal.
    #[serde(default)]
    pub reason: Option<String>,
}
