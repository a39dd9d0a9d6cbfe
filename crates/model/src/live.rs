use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Account, Approval, Channel, Error, Group, PhoneAccess, Preferences, Project, QueueStatus, Scope, Session,
    SessionId, Task, TaskId, budget::BudgetStatus, flow::Flow, host::Host, release::UpdateStatus,
    side_bars::SideBars,
};

/// An empty update this often lets a screen tell a quiet board from a dead connection.
pub const HEARTBEAT: Duration = Duration::from_secs(15);
/// After which a connection counts as dead: two heartbeats, and a little more.
pub const SILENCE: Duration = Duration::from_secs(35);

/// What a screen needs to stay current. A list that is null has not changed.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Live {
    /// It holds everything, and replaces all that came before.
    pub whole: bool,
    /// The number that the screen sent. It now has every change from before that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caught_up: Option<u64>,
    /// The daemon's, which the times in its sentences are in.
    pub time_zone: Option<String>,
    pub preferences: Option<Preferences>,
    /// What this screen's token may do. A task's `actions` are only those that it may take.
    pub scopes: Option<Vec<Scope>>,
    /// Only for a token that may change it.
    pub phone: Option<PhoneAccess>,
    pub side_bars: Option<SideBars>,
    pub projects: Option<Vec<Project>>,
    /// Those that have settings or sessions, each before those inside it. A task may name another.
    pub groups: Option<Vec<Group>>,
    /// New and changed ones, without their bodies.
    pub tasks: Vec<Task>,
    pub gone_tasks: Vec<TaskName>,
    /// New and changed ones.
    pub sessions: Vec<Session>,
    pub gone_sessions: Vec<SessionId>,
    /// The pending ones.
    pub approvals: Option<Vec<Approval>>,
    pub queue: Option<QueueStatus>,
    pub accounts: Option<Vec<Account>>,
    pub budgets: Option<Vec<BudgetStatus>>,
    /// More has been spent.
    pub usage: bool,
    pub previews: Vec<Preview>,
    /// The projects whose notes have changed.
    pub notes: Vec<String>,
    /// A canvas has changed.
    pub canvas: bool,
    /// The templates have changed.
    pub templates: bool,
    /// What is in the bin has changed.
    pub bin: bool,
    /// Sent again whenever one of their runs has changed.
    pub flows: Option<Vec<Flow>>,
    pub channels: Option<Vec<Channel>>,
    pub hosts: Option<Vec<Host>>,
    pub updates: Option<UpdateStatus>,
    /// The activity log has grown.
    pub activity: bool,
    /// What is wrong beside any request, such as a damaged file.
    pub warnings: Option<Vec<Error>>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
pub struct TaskName {
    pub project: String,
    pub id: TaskId,
}

impl Task {
    /// Leaves out the actions that this token may not take.
    pub fn offer_only_to(&mut self, caller: &crate::Token) {
        self.actions.retain(|action| caller.may(*action));
    }

    pub fn name(&self) -> TaskName {
        TaskName { project: self.project.clone(), id: self.fields.id.clone() }
    }
}

/// The last lines that a session's program printed, without its input box.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Preview {
    pub session: SessionId,
    pub lines: Vec<Vec<Span>>,
}

/// Text in one style. A colour is a palette index from `0` to `255`, or `#rrggbb`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Span {
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fg: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bg: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bold: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dim: bool,
}
