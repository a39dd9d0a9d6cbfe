//! What an agent reports, in the vocabulary that all agents share.
//!
//! The ACP bridge sends these as they are, so their JSON is part of the holder's protocol.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Question, Reply, Setback, TimelineEntry, ToolKind, Trouble, Usage, text::one_line};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub conversation: Option<String>,
    pub transcript: Option<PathBuf>,
    pub from_subagent: bool,
    pub event: AgentEvent,
    /// What it adds to the timeline. The end of a turn is left out, since not every end has a report.
    pub entry: Option<TimelineEntry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentEvent {
    Ready,
    /// A restart would lose its conversation.
    CannotResume,
    Prompt(String),
    /// It is still at work.
    Progress,
    ToolStarted(Tool),
    ToolEnded(Tool),
    /// Every tool call so far has ended, refused ones too.
    ToolsEnded,
    Asks(Request),
    /// Questions that the agent does not wait on.
    AsksInPassing(Vec<Question>),
    SubagentStarted(String, Subagent),
    SubagentEnded(String),
    /// The turn stops until a subagent reports back.
    Paused,
    TurnEnded {
        ending: Ending,
        background_commands: bool,
    },
    Spent(Usage),
    Titled(String),
    /// Something that we could not make sense of, which a person should know.
    Doubt(String),
    /// Why it is about to exit.
    Fault(String),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tool {
    pub name: String,
    pub kind: ToolKind,
    /// One line on this call. It also matches a request to its call, since requests carry no id.
    pub summary: String,
    /// All of its input, for an agent whose request leaves that out.
    pub input: Option<String>,
    /// The same for the folder that a command runs in.
    pub folder: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Subagent {
    pub kind: String,
    /// Its CLI ends a turn without waiting for it, so only its own end says that it is done.
    pub outlasts_turn: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// With the agent's last words.
    Said(String),
    Failed(String),
    Limited(String),
    /// Its provider fails, or cannot be reached.
    Unavailable(String),
    SignedOut(String),
    /// With how we know.
    Interrupted(String),
}

/// Something that holds up the turn until it is answered.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// The number of the hook that brought it.
    pub seq: u64,
    pub tool: Tool,
    /// All of it, for the person who must judge it.
    pub text: String,
    /// Where a command runs, if the agent says.
    pub folder: Option<String>,
    /// The files that it reads or edits.
    pub files: Vec<String>,
    pub questions: Vec<Question>,
    /// Its text may not be all that would be done, so no rule can allow it.
    pub vague: bool,
    pub from_subagent: bool,
    /// The terminal shows no dialog for as long as the hook waits.
    pub hidden: bool,
    /// No hook waits, so only a key can answer.
    pub released: bool,
    /// The CLI has been seen to wait on it.
    pub confirmed: bool,
    /// It is being answered without a person.
    pub ruled: bool,
    /// That was tried and failed.
    pub by_hand: bool,
}

/// What a request is answered with.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Allow,
    /// With what the agent is told.
    Refuse(String),
    Reply(Vec<Reply>),
}

impl Ending {
    /// The CLI's words, if the turn ended in an error of any kind.
    pub fn error(&self) -> Option<&str> {
        match self {
            Self::Failed(words)
            | Self::Limited(words)
            | Self::Unavailable(words)
            | Self::SignedOut(words) => Some(words),
            Self::Said(_) | Self::Interrupted(_) => None,
        }
    }

    pub fn setback(&self) -> Option<Setback> {
        let trouble = match self {
            Self::Limited(_) => Trouble::Limit,
            Self::Unavailable(_) => Trouble::Outage,
            Self::SignedOut(_) => Trouble::SignedOut,
            _ => return None,
        };
        Some(Setback { trouble, words: one_line(self.error()?, 300) })
    }
}

impl Report {
    pub fn of(event: AgentEvent) -> Self {
        Self { conversation: None, transcript: None, from_subagent: false, event, entry: None }
    }
}

impl AgentEvent {
    pub fn ended(ending: Ending) -> Self {
        Self::TurnEnded { ending, background_commands: false }
    }
}

impl Tool {
    pub fn new(name: &str, kind: ToolKind, summary: &str) -> Self {
        Self { name: name.into(), kind, summary: one_line(summary, 200), ..Self::default() }
    }
}

impl Request {
    pub fn is_question(&self) -> bool {
        self.tool.kind == ToolKind::Question
    }

    pub(super) fn reason(&self) -> String {
        if self.is_question() {
            format!("Needs you: it asks “{}”", one_line(&self.text, 300))
        } else {
            format!("Needs your approval: {}", self.tool.summary)
        }
    }
}
