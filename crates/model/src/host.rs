//! Other machines whose daemons this one reaches, and the tasks that it places on them.

use std::{fmt, num::NonZeroUsize, path::PathBuf, str::FromStr};

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use utoipa::ToSchema;

use crate::{ApprovalId, Error, Model, Permissions, Result, SessionId, TaskName, Time};

/// With this header a request has only those of its token's scopes that are listed.
pub const SCOPES_HEADER: &str = "agentboard-scopes";
/// Who acts on the board from which the owner's token is used.
pub const ACTOR_HEADER: &str = "agentboard-actor";

/// The id of a session or an approval on its own machine, and that host, if it is on one.
pub fn on_host(id: &str) -> Option<(&str, &str)> {
    id.split_once('@')
}

/// It is safe in an id, a path and the name of a branch.
pub fn require_plain(what: &str, name: &str) -> Result<()> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    if (1..=80).contains(&name.len()) && name.chars().all(is_plain) && !name.starts_with('-') {
        return Ok(());
    }
    Err(Error::usage(format!("`{name:.80}` cannot name {what}."))
        .hint("Use lower-case letters, digits, - and _."))
}

/// `USER@HOST`, or a name from `~/.ssh/config`. Nothing in it means anything to ssh's options or to a shell.
#[derive(Debug, Clone, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct SshTarget(String);

impl FromStr for SshTarget {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_word = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
                && word.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        text.trim().split('@').all(is_word).then(|| Self(text.trim().into())).ok_or_else(|| {
            format!("`{text:.80}` is not USER@HOST or a name from ~/.ssh/config; a port is given apart")
        })
    }
}

impl fmt::Display for SshTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Host {
    pub name: String,
    pub target: String,
    pub port: Option<u16>,
    /// How many of this board's tasks it runs at a time.
    pub parallel: usize,
    /// It also takes tasks that name no host, when there is no room for them here.
    pub overflow: bool,
    pub linked: bool,
    /// Why it is not. Null while the first try is under way.
    pub trouble: Option<Error>,
    /// When it was linked, or lost.
    pub since: Time,
    /// Those that it could run when it was last linked.
    pub agents: Vec<String>,
}

/// For a host that is there already, what is left out stays as it is.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewHost {
    /// `USER@HOST`, or a name from `~/.ssh/config`.
    #[schema(value_type = String)]
    pub target: SshTarget,
    pub port: Option<u16>,
    #[schema(value_type = Option<usize>)]
    pub parallel: Option<NonZeroUsize>,
    pub overflow: Option<bool>,
    /// First copy this program to `~/.local/bin` there.
    #[serde(default)]
    pub install: bool,
}

/// A task whose work has come back from a host.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Collected {
    pub task: TaskName,
    pub title: String,
    pub reason: String,
}

/// What a host tells whoever has signed in to it as its user.
#[derive(Serialize, Deserialize)]
pub struct Greeting {
    pub version: String,
    pub port: u16,
    pub token: String,
}

/// A repository that a host keeps for another board's project.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct GuestProject {
    /// The command that sets a worktree up.
    pub setup: Option<String>,
}

/// All that a host needs for a task of another board. Giving it again changes nothing.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Assignment {
    /// The guest project. The visit's branch has been pushed to it.
    pub project: String,
    /// False once the host is known to have the task, which is then not made anew.
    pub is_new: bool,
    #[schema(value_type = String)]
    pub folder: PathBuf,
    pub title: String,
    pub request: String,
    /// Without it, the host's usual one.
    pub agent: Option<String>,
    pub model: Model,
    pub time_limit: u32,
    /// The most that its agent may do unasked, whatever the host allows.
    pub ceiling: Permissions,
    pub sandboxed: bool,
    pub inherits_work: bool,
    /// All so far. The agent is given what it has not had.
    pub feedback: Vec<String>,
    /// What has changed in the task's files at home, to be made before that.
    pub edits: Option<Edits>,
}

/// From one commit's files to another's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Edits {
    pub from: String,
    pub to: String,
}

/// Where such a task stands.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct VisitReport {
    /// On the host's own board.
    pub task: TaskName,
    pub state: VisitState,
    /// When its run there entered its phase, by the host's clock.
    pub since: Time,
    pub reason: String,
    pub output: Option<String>,
    pub summary: Option<String>,
    pub agent: String,
    pub session: Option<SessionId>,
    pub approval: Option<ApprovalId>,
    /// A commit of all its files, once its agent is no longer at work.
    pub work: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum VisitState {
    Working,
    /// At a dialog.
    Asking,
    Stalled,
    Finished,
    /// Its agent has ended its turn without finishing.
    Unfinished,
    /// The same, by an error.
    Erred,
    Failed,
    Stopped,
}

impl VisitState {
    /// Its agent may still change files.
    pub fn is_at_work(self) -> bool {
        matches!(self, Self::Working | Self::Asking | Self::Stalled)
    }
}

/// In a guest project: the branch that a visit starts from.
pub fn visit_branch(key: &str) -> String {
    format!("visits/{key}")
}

/// Under `refs/agentboard/`, on both machines: the latest of its work there.
pub fn visit_work(key: &str) -> String {
    format!("visits/{key}/work")
}
