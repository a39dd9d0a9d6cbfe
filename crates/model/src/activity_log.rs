use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{SessionId, TaskId, Time, timeline::shortened};

/// One decision in the activity log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LogEntry {
    pub at: Time,
    /// A token, a rule, the terminal or `config.toml`.
    pub by: String,
    pub deed: Deed,
    /// The request, the rule, or what became of the task.
    pub subject: String,
    pub dangerous: bool,
    /// Where a rule applies, or why a request was denied.
    pub detail: Option<String>,
    pub project: Option<String>,
    pub task: Option<TaskId>,
    pub session: Option<SessionId>,
}

#[derive(
    Debug,
    Clone,
    Copy,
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
pub enum Deed {
    Allowed,
    Denied,
    /// The request ended without an answer from us: in the terminal, or because the agent gave it up.
    Withdrawn,
    Merged,
    OpenedPullRequest,
    /// Marked done, with nothing to merge.
    Accepted,
    OverrodeCheck,
    ApprovedPlan,
    AddedRule,
    RemovedRule,
    /// Moved to the bin.
    Deleted,
    Restored,
    /// Removed from the bin for good.
    Purged,
    SavedSecret,
    RemovedSecret,
    /// A flow's.
    RanCommand,
    /// A conductor, or a user in a chat, has answered an agent.
    Answered,
    AddedTask,
    /// A conductor has left something to a person.
    PassedOn,
    KeptNotes,
    /// A conductor tried what it may not do.
    WasRefused,
    /// A channel did not take a message.
    Undelivered,
    /// A device.
    Paired,
    /// A token or a device.
    Revoked,
    /// An address, after too many wrong tries.
    Blocked,
}

impl LogEntry {
    pub fn new(by: impl Into<String>, deed: Deed, subject: &str) -> Self {
        Self {
            at: Time::now(),
            by: by.into(),
            deed,
            subject: shortened(subject),
            dangerous: false,
            detail: None,
            project: None,
            task: None,
            session: None,
        }
    }
}

/// Entries, the latest first.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LogPage {
    pub entries: Vec<LogEntry>,
    /// Give it as `before` for the entries that come next. Null at the end.
    pub next: Option<i64>,
}
