use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    ApprovalId, ApprovalState, FlowRunId, MessageId, MessageState, Phase, SessionId, State, TaskId, TaskName,
    Time, flow::FlowState,
};

/// One change. Numbers only rise, so a client that reconnects can ask for what it missed.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Event {
    pub seq: i64,
    pub at: Time,
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Change {
    Project {
        project: String,
    },
    /// Its file changed, by any hand.
    Task {
        project: String,
        task: TaskId,
    },
    Note {
        project: String,
        note: String,
    },
    Templates,
    Bin,
    Run {
        project: String,
        task: TaskId,
        phase: Phase,
        reason: String,
    },
    Session {
        session: SessionId,
        state: State,
        reason: String,
    },
    Message {
        session: SessionId,
        message: MessageId,
        state: MessageState,
    },
    Approval {
        approval: ApprovalId,
        state: ApprovalState,
    },
    /// More has been spent, by these among others.
    Usage {
        tasks: Vec<TaskName>,
        sessions: Vec<SessionId>,
    },
    /// An account has been parked or has returned, or a budget's period has ended.
    Accounts,
    /// The activity log has grown.
    Activity,
    /// A token was made or revoked, or may do more or less.
    Token,
    /// Phone access was turned on or off, or a device was paired.
    Phone,
    /// A host was added, changed or removed, or its link has come or gone.
    Hosts,
    /// A newer agentboard was looked for, or installed.
    Updates,
    /// Something on a canvas was moved or written.
    Canvas,
    SideBars,
    /// A flow's file changed, or what it needs of a person.
    Flows,
    FlowRun {
        flow: String,
        run: FlowRunId,
        state: FlowState,
    },
    /// A channel has more or less to send, or its trouble has begun or ended.
    Channels,
    /// `config.toml` changed.
    Settings,
    /// Files in the vault changed that are no task's, or too many to name.
    Vault,
}
