//! A conductor's tools. What it may do with them is for the daemon to say.

use agentboard_client::Client;
use agentboard_model::{
    Result,
    conductor::{ConductorAct, ConductorDeed, news_of},
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Tool, entry,
    tool::{Answer, Effect, Entry},
};

pub fn own_tools() -> Vec<Entry> {
    vec![
        entry::<ListNeeds>(),
        entry::<AnswerAgent>(),
        entry::<AnswerRequest>(),
        entry::<PassOn>(),
        entry::<KeepNotes>(),
    ]
}

/// With those of any agent that read, and the one that queues a task.
pub fn tools() -> Vec<Entry> {
    let usual =
        crate::tools().into_iter().filter(|tool| tool.effect == Effect::Reads || tool.name == "add_task");
    own_tools().into_iter().chain(usual).collect()
}

fn act(board: &Client, act: ConductorAct) -> Result<Answer> {
    Ok(Answer(vec![board.conduct(&act)?.text]))
}

/// See what the agents of your groups wait for now.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListNeeds {}

impl Tool for ListNeeds {
    const NAME: &str = "list_needs";
    const EFFECT: Effect = Effect::Reads;

    fn call(self, board: &Client) -> Result<Answer> {
        let needs = board.own_needs()?;
        Ok(Answer(if needs.is_empty() {
            vec!["Nothing.".into()]
        } else {
            needs.iter().map(news_of).collect()
        }))
    }
}

/// Answer an agent's question.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AnswerAgent {
    /// Its id.
    question: String,
    /// Words, or an option's number. Give a line for each question if it has several.
    answer: String,
}

impl Tool for AnswerAgent {
    const NAME: &str = "answer_agent";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        act(
            board,
            ConductorAct {
                about: None,
                deed: ConductorDeed::Answer,
                text: self.answer,
                request: Some(self.question),
            },
        )
    }
}

/// Allow or deny what an agent asks permission for. You can never allow a dangerous request.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AnswerRequest {
    /// Its id.
    request: String,
    allow: bool,
    /// What the agent is told with a denial.
    reason: Option<String>,
}

impl Tool for AnswerRequest {
    const NAME: &str = "answer_request";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        let deed = if self.allow { ConductorDeed::Allow } else { ConductorDeed::Deny };
        act(
            board,
            ConductorAct {
                about: None,
                deed,
                text: self.reason.unwrap_or_default(),
                request: Some(self.request),
            },
        )
    }
}

/// Leave something to your user, or tell them what they must know now. It interrupts them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PassOn {
    /// The id of the task or the session that waits, if one does.
    agent: Option<String>,
    /// Why it is for them, and what you advise.
    message: String,
}

impl Tool for PassOn {
    const NAME: &str = "pass_on";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        act(
            board,
            ConductorAct {
                about: self.agent,
                deed: ConductorDeed::PassOn,
                text: self.message,
                request: None,
            },
        )
    }
}

/// Replace your notes, with which each of your conversations opens.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct KeepNotes {
    /// All of them, in Markdown.
    notes: String,
}

impl Tool for KeepNotes {
    const NAME: &str = "keep_notes";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        Ok(Answer(vec![board.keep_notes(self.notes)?.text]))
    }
}
