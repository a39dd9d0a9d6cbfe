//! What agents see of each other, and ask of each other.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{SessionId, State, TaskId};

pub const MAX_PEER_MESSAGE_CHARS: usize = 20_000;

/// A session, as another agent sees it.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Peer {
    pub id: SessionId,
    pub title: String,
    pub agent: String,
    pub project: Option<String>,
    pub task: Option<TaskId>,
    pub group: Option<String>,
    pub parent: Option<SessionId>,
    pub state: State,
    pub reason: String,
    pub accepts_messages: bool,
    /// It is the caller's own.
    pub you: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PeerOutput {
    pub peer: Peer,
    pub text: String,
}

/// A session that an agent opens.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewChild {
    pub agent: String,
    /// Without it, the child works in the caller's folder.
    pub project: Option<String>,
    /// That folder, for a caller that is no session's agent.
    #[schema(value_type = Option<String>)]
    pub dir: Option<PathBuf>,
    pub title: Option<String>,
    pub message: Option<String>,
    pub light: bool,
}
