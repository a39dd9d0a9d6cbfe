//! The conversations that agents' CLIs keep, whoever opened them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{SessionId, Time};

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ConversationSearch {
    /// Words, all of which are in one message. The last may be the start of one, and quotes make a phrase.
    pub text: String,
    /// An agent or an account.
    pub agent: Option<String>,
    /// 50 unless given, and 500 at most.
    pub limit: Option<usize>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct ConversationHits {
    /// One for each conversation, the latest first.
    pub hits: Vec<ConversationHit>,
    /// So many conversations have yet to be indexed. Ask again for what they hold.
    pub unread: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConversationHit {
    /// The agent's own id for it.
    pub conversation: String,
    pub agent: String,
    pub account: String,
    #[schema(value_type = Option<String>)]
    pub dir: Option<PathBuf>,
    /// The start of its first message.
    pub title: String,
    /// Of the latest message that has the words.
    pub snippet: String,
    pub by_person: bool,
    pub at: Time,
    /// The session that has it.
    pub session: Option<SessionId>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Resume {
    /// Where to carry it on, if not in its own folder.
    #[schema(value_type = Option<String>)]
    pub dir: Option<PathBuf>,
    pub group: Option<String>,
}

/// Where a conversation is kept, and how far it has been read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    /// A file, or a database that holds many.
    pub path: PathBuf,
    /// Its id in that database.
    pub row: Option<String>,
    pub agent: String,
    /// Its id.
    pub account: String,
    pub conversation: String,
    pub dir: Option<PathBuf>,
    pub title: String,
    /// When its file was made, and its length or the time of its last change.
    pub stamp: (i64, u64),
    pub offset: u64,
    pub latest: Time,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Said {
    pub at: Time,
    pub by_person: bool,
    pub text: String,
}
