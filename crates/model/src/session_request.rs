//! What can be asked of sessions.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_with::rust::double_option;
use utoipa::ToSchema;

use crate::{LocalModel, Model, SessionId};

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct NewSession {
    /// An agent or an account. `shell` is the user's shell.
    pub agent: Option<String>,
    /// An absolute path. Without it, its group's folder, or else `here`.
    #[schema(value_type = Option<String>)]
    pub dir: Option<PathBuf>,
    /// The folder that the caller is in.
    #[schema(value_type = Option<String>)]
    pub here: Option<PathBuf>,
    pub group: Option<String>,
    pub title: Option<String>,
    pub model: Model,
    /// For its agent, at every start.
    pub args: Vec<String>,
    pub prompt: Option<String>,
    /// Give it a worktree of the folder's repository.
    pub worktree: bool,
    /// The name of that worktree's new branch.
    pub branch: Option<String>,
    /// The branch that it starts from.
    pub base: Option<String>,
    /// Open an agent that is usually driven over ACP in its own terminal UI.
    pub own_terminal: bool,
    pub critical: bool,
    /// Run it in a sandbox, even if its project and its group do not say so.
    pub sandbox: bool,
    /// The machine that it runs on, if not this one. `dir` is then one there, and its home unless it is given.
    pub host: Option<String>,
    /// For the agents `chat`, `codex` and `aider`.
    pub local: Option<LocalModel>,
}

/// What is left out stays as it is. A change of `agent`, `dir` or `args` restarts one that is running.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct SessionChange {
    pub accepts_messages: Option<bool>,
    pub title: Option<String>,
    pub notes: Option<String>,
    pub critical: Option<bool>,
    pub unseen: Option<bool>,
    /// Archiving stops it. Its conversation and its worktree stay.
    pub archived: Option<bool>,
    /// Null takes it out of its group.
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub group: Option<Option<String>>,
    /// An agent or an account. Another agent begins a new conversation.
    pub agent: Option<String>,
    #[schema(value_type = Option<String>)]
    pub dir: Option<PathBuf>,
    pub args: Option<Vec<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct NewMessage {
    pub text: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Restart {
    /// Its first message.
    pub prompt: Option<String>,
    /// In a new conversation.
    pub fresh: bool,
    /// After running the set-up command again, in its own worktree.
    pub set_up: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SessionMove {
    /// The session that it goes above. Without one it goes last.
    pub before: Option<SessionId>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fork {
    pub title: Option<String>,
    /// Its first message.
    pub prompt: Option<String>,
    /// False has it work in its parent's folder. In a repository it otherwise gets a worktree.
    pub worktree: Option<bool>,
    /// The name of that worktree's new branch.
    pub branch: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Finish {
    /// For the commit and the task. Without it, the session's title.
    pub title: Option<String>,
}

/// A piece of one session's output, for another. Without `text` or `lines` it is its agent's last reply.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Forward {
    pub to: SessionId,
    /// The piece itself.
    pub text: Option<String>,
    /// So many lines from the end of its terminal.
    pub lines: Option<usize>,
    /// What the other is to do with it.
    pub note: Option<String>,
}
