//! A session's state, from several witnesses.
//!
//! Hooks are prompt but miss things: none fires on an interrupt, or on an answer typed in the terminal.
//! What a CLI publishes (a status file, its title, its screen) is complete but lags. So hooks are believed
//! at once, and the other witnesses overrule them only after disagreeing for a while.

mod explanation;
mod heard;
mod report;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use explanation::*;
pub use heard::*;
pub use report::*;

use crate::{Question, State, Time, marker, text::one_line};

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
    /// A dialog that no report tells of, completing "Needs you: …".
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
    /// Whose word decided, and why.
    pub because: (Witness, &'static str),
    /// When the same evidence would give another answer.
    pub recheck: Option<Time>,
}

pub fn weigh(witnesses: &Witnesses) -> Status {
    let Witnesses { heard, published, sight, awaiting_receipt, now } = *witnesses;
    let says = |activity| published.filter(|published| published.activity == activity);
    let mut recheck = None;
    let mut has_come = |time: Time| {
        recheck = recheck.into_iter().chain((now < time).then_some(time)).min();
        now >= time
    };
    let limited = matches!(heard.turn, Turn::Ended(Ending::Limited(_)));
    // With reports that we cannot read, its signs are all that we have.
    let works_unheard = !heard.ready && heard.doubt.is_some() && says(Activity::Busy).is_some();
    let begun = heard.ready || works_unheard || sight.composer != Composer::Absent;

    let mut at_rest = false;
    let (state, reason, because) = if let Some(request) = heard.requests.iter().find(|it| !it.ruled) {
        (
            State::Waiting,
            request.reason(),
            (Witness::Reports, "It has made a request, and nothing shows an answer yet."),
        )
    } else if let Some(request) = heard.requests.first() {
        let because = "It has made a request, which is being answered without a person.";
        (State::Working, format!("Working: {}", request.tool.summary), (Witness::Reports, because))
    } else if let Some(dialog) = &sight.dialog {
        let because = "Its screen shows a dialog, of which it reports nothing.";
        (State::Waiting, format!("Needs you: {dialog}."), (Witness::Screen, because))
    } else if let Some(waiting) =
        says(Activity::Waiting).filter(|it| !limited && has_come(heard.believes(it)))
    {
        let because = "It has kept showing that it waits, and no report says for what.";
        let reason = format!("Needs you: {} says that a dialog is open.", waiting.source);
        (State::Waiting, reason, (Witness::Signs, because))
    } else if !begun && has_come(sight.changed + STARTUP_PATIENCE) {
        let because = "It has reported nothing, and its screen has been still for 20 seconds.";
        let reason = "Needs you: it has not started, and its screen is not one we know.";
        (State::Waiting, reason.into(), (Witness::Screen, because))
    } else if !begun || (heard.turn == Turn::None && awaiting_receipt && !works_unheard) {
        let because = "It runs, and has yet to show that it is ready or to take its first message.";
        (State::Starting, "Starting.".into(), (Witness::Process, because))
    } else if heard.turn == Turn::Paused || heard.subagents.values().any(|subagent| subagent.outlasts_turn) {
        let because = "A subagent has started, and has not ended.";
        (State::Working, "Waiting for its subagents.".into(), (Witness::Reports, because))
    } else if heard.turn == Turn::Running {
        let doing = heard.tools.last().map_or("Working.".into(), |tool| format!("Working: {}", tool.summary));
        (
            State::Working,
            doing,
            (Witness::Reports, "A turn has begun, and no witness shows that it has ended."),
        )
    } else if let Some(busy) = says(Activity::Busy) {
        let because = "No turn is known to be under way, but it shows that it is busy.";
        (State::Working, format!("Working, according to {}.", busy.source), (Witness::Signs, because))
    } else if awaiting_receipt {
        let because = "A message has been typed, and it has not confirmed that yet.";
        (State::Working, "Taking a message.".into(), (Witness::Outbox, because))
    } else {
        let (state, reason) = resting(heard);
        at_rest = true;
        (state, reason, (Witness::Reports, "No turn is under way, and no witness says that it is busy."))
    };
    Status { state, reason, at_rest, because, recheck }
}

fn resting(heard: &Heard) -> (State, String) {
    let short = |text: &str| one_line(text, 300);
    match (&heard.turn, heard.questions.as_slice()) {
        (Turn::Ended(Ending::Limited(text)), _) => (State::Limited, format!("Usage limit: {}", short(text))),
        (Turn::Ended(Ending::Failed(text) | Ending::Unavailable(text) | Ending::SignedOut(text)), _) => {
            (State::Idle, format!("Its turn failed: {}", short(text)))
        }
        (_, asked @ [_, ..]) => {
            (State::Waiting, format!("Needs you: it asks “{}”", short(&Question::all_text(asked))))
        }
        (Turn::Ended(Ending::Said(words)), _) if words.trim().is_empty() => {
            (State::Idle, "Its turn ended.".into())
        }
        (Turn::Ended(Ending::Said(words)), _) => {
            (State::Idle, format!("Its turn ended: {}", short(&marker::outcome(words))))
        }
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
