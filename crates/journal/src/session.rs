//! A session as it is stored.

use std::path::PathBuf;

use agentboard_model::{
    ApprovalId, Exit, Message, MessageId, Model, Permissions, Session, SessionId, State, TaskId, Time,
    status::Heard,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionRecord {
    pub id: SessionId,
    pub title: String,
    pub agent: String,
    pub model: Model,
    pub permissions: Permissions,
    pub dir: PathBuf,
    pub task: Option<TaskId>,
    pub warning: Option<String>,
    pub created: Time,

    /// Rises with each start of its process. Each launch has a holder, a folder and sockets of its own.
    pub launch: u32,
    /// The message that this launch has among its arguments.
    pub opening: Option<MessageId>,
    pub pid: Option<u32>,
    pub exit: Option<Exit>,

    pub state: State,
    pub reason: String,
    pub since: Time,
    /// No turn is under way and no message is waiting.
    pub at_rest: bool,
    pub heard: Heard,
    /// The number of the holder's last signal that `heard` includes.
    pub cursor: u64,
    /// For an agent without hooks: the marker on its screen that has been acted on.
    pub marker: Option<SeenMarker>,
    /// Why its latest message may not have arrived.
    pub unconfirmed: Option<String>,
    /// A person has refused to trust its repository, which ends it.
    pub distrusted: bool,
    /// When its last viewer left; none while it has one.
    pub unwatched_since: Option<Time>,
    /// Its pending approvals.
    pub asks: Vec<Ask>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeenMarker {
    /// The marker's line and the one before it.
    pub lines: Vec<String>,
    /// How often that line was on the screen.
    pub count: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    pub approval: ApprovalId,
    /// The request behind it; none for the dialog that asks to trust a repository.
    pub request: Option<u64>,
    /// When we last pressed a key in that dialog.
    pub pressed: Time,
}

impl SessionRecord {
    pub fn view(&self, holder: PathBuf, outbox: Vec<Message>) -> Session {
        Session {
            id: self.id.clone(),
            title: self.title.clone(),
            agent: self.agent.clone(),
            state: self.state,
            reason: self.reason.clone(),
            since: self.since,
            at_rest: self.at_rest,
            dir: self.dir.clone(),
            task: self.task.clone(),
            pid: self.pid,
            exit: self.exit.clone(),
            conversation: self.heard.conversation.clone(),
            holder,
            outbox,
            warning: self.warning.clone(),
            created: self.created,
        }
    }
}
