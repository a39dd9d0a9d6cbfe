use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Attention, Driver, MessageId, Question, SessionId, TaskId, Time, Usage};

/// One running agent or shell, with its terminal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub id: SessionId,
    pub title: String,
    pub agent: String,
    /// `default` is its agent's own.
    pub account: String,
    pub driver: Driver,
    pub state: State,
    /// One sentence: why it is in this state.
    pub reason: String,
    pub since: Time,
    /// No turn is under way, and no message is waiting to start one.
    pub at_rest: bool,
    #[schema(value_type = String)]
    pub dir: PathBuf,
    /// The project that holds its folder.
    pub project: Option<String>,
    pub task: Option<TaskId>,
    pub group: Option<String>,
    /// Its own arguments for its agent.
    pub args: Vec<String>,
    /// A person's.
    pub notes: String,
    /// It has ended a turn since anyone looked at it.
    pub unseen: bool,
    pub archived: bool,
    /// Its agent can copy its conversation.
    pub can_fork: bool,
    /// Present if it has one of its own.
    pub worktree: Option<SessionWorktree>,
    /// Present if it runs in the user's tmux.
    pub pane: Option<Pane>,
    /// The session whose agent opened it.
    pub parent: Option<SessionId>,
    /// Its name, if it is a conductor.
    pub conductor: Option<String>,
    /// The other sessions that have given it work, the latest last.
    pub handovers: Vec<Handover>,
    /// Other agents may message it and read it.
    pub accepts_messages: bool,
    /// Its place among the sessions.
    pub order: f64,
    /// Why it needs a person.
    pub attention: Option<Attention>,
    /// It ended with an error, or its last turn did.
    pub failed: bool,
    /// What it asks a person.
    pub questions: Vec<Question>,
    /// The watchdog restarts it when it fails.
    pub critical: bool,
    pub sandboxed: bool,
    /// The machine that it runs on, if not this one. Its id then ends with `@` and that name.
    pub host: Option<String>,
    /// When it is due to be started again.
    pub returns: Option<Time>,
    /// Null where its agent reports none.
    pub usage: Option<Usage>,
    /// The kind of each subagent that is at work.
    pub subagents: Vec<String>,
    /// The agent's process, while it runs.
    pub pid: Option<u32>,
    pub exit: Option<Exit>,
    /// The folder of its holder, which has its raw output.
    #[schema(value_type = String)]
    pub holder: PathBuf,
    /// The agent's own id for the conversation.
    pub conversation: Option<String>,
    /// Messages that have not been delivered yet.
    pub outbox: Vec<Message>,
    /// Why its latest message may not have arrived.
    pub unconfirmed: Option<String>,
    pub warning: Option<String>,
    pub created: Time,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Handover {
    pub from: SessionId,
    pub how: HandedOver,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum HandedOver {
    /// By a message of its agent's.
    Asked,
    /// A person sent its output on.
    Forwarded,
    Forked,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SessionWorktree {
    #[schema(value_type = String)]
    pub path: PathBuf,
    pub branch: String,
    /// The branch that its work lands on.
    pub target: String,
}

/// Where in tmux an agent runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pane {
    #[schema(value_type = String)]
    pub socket: PathBuf,
    /// Such as `%3`.
    pub id: String,
    /// Such as `work:1.0`.
    pub name: String,
    /// The agent's process.
    pub pid: u32,
    /// The shell command that opens it.
    pub attach: String,
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    #[default]
    Starting,
    Working,
    /// For a person.
    Waiting,
    Idle,
    /// The agent's plan has reached its usage limit.
    Limited,
    /// It is on a host that cannot be reached, so nothing is known of it.
    Unreachable,
    Exited,
}

/// How a process ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "how", content = "detail", rename_all = "snake_case")]
pub enum Exit {
    Code(u32),
    Signal(String),
    /// We ended it.
    Stopped,
    /// It never ran, for this cause.
    NotStarted(String),
    /// Its holder is gone and left no word.
    Lost,
}

impl Exit {
    pub fn is_success(&self) -> bool {
        *self == Self::Code(0)
    }

    /// It ended as programs do when their machine shuts down: by SIGHUP, SIGKILL or SIGTERM, or with its holder.
    pub fn is_cut_off(&self) -> bool {
        match self {
            Self::Signal(signal) => ["1", "9", "15"].contains(&signal.as_str()),
            other => matches!(other, Self::Lost | Self::Code(129 | 137 | 143)),
        }
    }
}

/// Completes the sentence "The program …".
impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exited with code {code}"),
            Self::Signal(signal) => write!(f, "was ended by a signal ({signal})"),
            Self::Stopped => write!(f, "was stopped"),
            Self::NotStarted(cause) => write!(f, "could not start: {}", cause.trim_end_matches('.')),
            Self::Lost => write!(f, "is gone: its terminal was killed, or the machine restarted"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Message {
    pub id: MessageId,
    pub session: SessionId,
    pub text: String,
    pub state: MessageState,
    /// What it waits for, or why it was not confirmed.
    pub reason: String,
    pub created: Time,
    /// When it was given to the agent.
    pub sent: Option<Time>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MessageState {
    /// The session cannot take it yet.
    Queued,
    /// Given to the agent, which has not confirmed it yet.
    Sent,
    Delivered,
    /// It may not have arrived. It is never sent again.
    Unconfirmed,
}

impl MessageState {
    pub fn is_pending(self) -> bool {
        matches!(self, Self::Queued | Self::Sent)
    }
}

/// Plain text that a program printed.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Output {
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Size {
    pub cols: u16,
    pub rows: u16,
}

impl Default for Size {
    fn default() -> Self {
        Self { cols: 120, rows: 40 }
    }
}

/// How a viewer joins a terminal.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Viewing {
    /// None while it is hidden.
    pub size: Option<Size>,
    /// It takes control from no other viewer by joining, and is told the program's size.
    pub passive: bool,
}
