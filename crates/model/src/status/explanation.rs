//! What each witness saw, in words.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Activity, Composer, Ending, Heard, Published, Sight, Turn};
use crate::{
    State, Time, marker,
    text::{counted, listed, one_line},
};

/// Why a session is in its state.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Explanation {
    pub state: State,
    pub reason: String,
    /// The witness whose word decided.
    pub decisive: Witness,
    /// Why that gave this state.
    pub because: String,
    pub witnesses: Vec<Testimony>,
    pub settings: Vec<SourcedSetting>,
}

/// One of a session's settings, and where it came from.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SourcedSetting {
    pub name: String,
    pub value: String,
    /// Such as "the group work".
    pub source: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Witness {
    Process,
    /// Its hooks, or its side of ACP.
    Reports,
    /// Its status file or window title, or how its terminal behaves.
    Signs,
    Screen,
    Outbox,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Testimony {
    pub witness: Witness,
    /// What to call it for this session: "its hooks".
    pub name: String,
    pub saw: String,
    /// When it last had anything new to say.
    pub at: Option<Time>,
}

impl Testimony {
    pub fn new(witness: Witness, name: &str, saw: String, at: Time) -> Self {
        Self { witness, name: name.into(), saw, at: Some(at).filter(|at| *at != Time::default()) }
    }
}

impl Heard {
    pub fn testimony(&self, name: &str) -> Testimony {
        let short = |text: &str| one_line(text, 200);
        let turn = match &self.turn {
            Turn::None if self.ready => "It has started, and no turn is under way.".into(),
            Turn::None => "Nothing has come.".into(),
            Turn::Running => "A turn is under way.".into(),
            Turn::Paused => "The turn waits for a subagent.".into(),
            Turn::Ended(Ending::Said(words)) => {
                format!("The turn ended with “{}”.", short(&marker::outcome(words)))
            }
            Turn::Ended(Ending::Failed(cause) | Ending::Unavailable(cause) | Ending::SignedOut(cause)) => {
                format!("The turn failed: {}", short(cause))
            }
            Turn::Ended(Ending::Limited(cause)) => format!("The turn met a usage limit: {}", short(cause)),
            Turn::Ended(Ending::Interrupted(how)) => format!("The turn was interrupted: {how}."),
        };
        let tools: Vec<_> = self.tools.iter().map(|tool| &tool.summary).collect();
        let requests: Vec<_> = self.requests.iter().map(|request| &request.tool.summary).collect();
        let sentences = [
            Some(turn),
            (!tools.is_empty()).then(|| format!("Open tool calls: {}.", listed(&tools))),
            (!requests.is_empty()).then(|| format!("Open requests: {}.", listed(&requests))),
            (!self.subagents.is_empty())
                .then(|| format!("{} at work.", counted(self.subagents.len(), "subagent"))),
            self.doubt.clone(),
            self.fault.clone(),
        ];
        let saw = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Testimony::new(Witness::Reports, name, saw, self.latest.max(self.changed))
    }
}

impl Published {
    pub fn testimony(&self) -> Testimony {
        let saw = match self.activity {
            Activity::Busy => "Busy.",
            Activity::Idle => "Idle.",
            Activity::Waiting => "Waiting for a person.",
        };
        Testimony::new(Witness::Signs, self.source, saw.into(), self.at)
    }
}

impl Sight {
    pub fn testimony(&self) -> Testimony {
        let saw = match (&self.dialog, self.composer) {
            (Some(dialog), _) => format!("A dialog: {dialog}."),
            (_, Composer::Empty) => "A place to type, which is empty.".into(),
            (_, Composer::Draft) => "A place to type, with text in it.".into(),
            (_, Composer::Absent) => "No place to type, and no dialog that we know.".into(),
        };
        Testimony::new(Witness::Screen, "its screen", saw, self.changed)
    }
}
