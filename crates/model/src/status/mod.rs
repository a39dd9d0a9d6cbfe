//! A session's state, from several witnesses.
//!
//! Hooks are prompt but miss things: none fires on an interrupt, or on an answer typed in the terminal.
//! What a CLI publishes (a status file, its title, its screen) is complete but lags. So hooks are believed
//! at once, and the other witnesses overrule them only after disagreeing for a while.

mod heard;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use heard::*;

use crate::{State, Time, text::one_line};

/// How long a CLI may show nothing that we know before we ask a person to look.
const STARTUP_PATIENCE: Duration = Duration::from_secs(20);

pub struct Witnesses<'a> {
    pub heard: &'a Heard,
    pub published: Option<Published>,
    pub sight: &'a Sight,
    /// A message has been given to the agent, which has not confirmed it yet.
    pub awaiting_receipt: bool,
    pub now: Time,
}

/// What the CLI itself says that it is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Published {
    pub activity: Activity,
    /// When it began to say so.
    pub at: Time,
    /// Where it says so: "its status file".
    pub source: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Busy,
    Idle,
    Waiting,
}

/// What the screen shows.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sight {
    pub composer: Composer,
    /// What a start-up dialog asks, completing "It asks …".
    pub dialog: Option<String>,
    pub changed: Time,
}

/// The box in which a person types to the agent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Composer {
    #[default]
    Absent,
    Empty,
    Draft,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Status {
    pub state: State,
    pub reason: String,
    /// No turn is under way or about to be: what the last one said is final.
    pub at_rest: bool,
    /// When the same evidence would give another answer.
    pub recheck: Option<Time>,
}

pub fn weigh(witnesses: &Witnesses) -> Status {
    let Witnesses { heard, published, sight, awaiting_receipt, now } = *witnesses;
    let says = |activity| published.filter(|published| published.activity == activity);
    let mut recheck = None;
    let mut has_come = |time: Time| {
        recheck = (now < time).then_some(time);
        now >= time
    };
    let limited = matches!(heard.turn, Turn::Ended(Ending::Limited(_)));
    let begun = heard.ready || sight.composer != Composer::Absent;

    let (state, reason, at_rest) = if let Some(request) = heard.requests.first() {
        (State::Waiting, request.reason(), false)
    } else if let Some(dialog) = sight.dialog.as_ref().filter(|_| !begun) {
        (State::Waiting, format!("Needs you: it asks {dialog}."), false)
    } else if let Some(waiting) =
        says(Activity::Waiting).filter(|it| !limited && has_come(heard.believes(it)))
    {
        (State::Waiting, format!("Needs you: {} says that a dialog is open.", waiting.source), false)
    } else if !begun && has_come(sight.changed + STARTUP_PATIENCE) {
        (State::Waiting, "Needs you: it has not started, and its screen is not one we know.".into(), false)
    } else if !begun || (heard.turn == Turn::None && awaiting_receipt) {
        (State::Starting, "Starting.".into(), false)
    } else if heard.turn == Turn::Paused || heard.subagents.values().any(|subagent| subagent.outlasts_turn) {
        (State::Working, "Waiting for its subagents.".into(), false)
    } else if heard.turn == Turn::Running {
        let doing = heard.tools.last().map_or("Working.".into(), |tool| format!("Working: {}", tool.summary));
        (State::Working, doing, false)
    } else if let Some(busy) = says(Activity::Busy) {
        (State::Working, format!("Working, according to {}.", busy.source), false)
    } else if awaiting_receipt {
        (State::Working, "Taking a message.".into(), false)
    } else {
        let (state, reason) = resting(heard);
        (state, reason, true)
    };
    Status { state, reason, at_rest, recheck }
}

fn resting(heard: &Heard) -> (State, String) {
    let short = |text: &str| one_line(text, 300);
    match (&heard.turn, &heard.question) {
        (Turn::Ended(Ending::Limited(text)), _) => (State::Limited, format!("Usage limit: {}", short(text))),
        (Turn::Ended(Ending::Failed(text)), _) => (State::Idle, format!("Its turn failed: {}", short(text))),
        (_, Some(question)) => (State::Waiting, format!("Needs you: it asks “{}”", short(question))),
        (Turn::Ended(Ending::Said(words)), _) => (State::Idle, format!("Its turn ended: {}", short(words))),
        (Turn::Ended(Ending::Interrupted(how)), _) => {
            (State::Idle, format!("Its turn was interrupted: {how}."))
        }
        _ => (State::Idle, "Ready for a message.".into()),
    }
}

/// Why nothing may be typed now, if so. Any one witness is enough, since a stray Enter approves a dialog.
pub fn typing_obstacle(witnesses: &Witnesses) -> Option<&'static str> {
    let Witnesses { heard, published, sight, awaiting_receipt, .. } = *witnesses;
    let waiting = published.is_some_and(|published| published.activity == Activity::Waiting);
    if waiting || !heard.requests.is_empty() || sight.dialog.is_some() {
        Some("Waiting until the agent's dialog is answered.")
    } else if awaiting_receipt {
        Some("Waiting until the agent has taken the message before it.")
    } else if sight.composer == Composer::Draft {
        Some("Waiting until the text half typed in the terminal is sent or cleared.")
    } else if !heard.tools.is_empty() {
        // A tool call can open its permission dialog at any moment.
        Some("Waiting until the agent's tool call ends.")
    } else if sight.composer == Composer::Absent {
        Some("Waiting until the agent is ready for input.")
    } else {
        None
    }
}
