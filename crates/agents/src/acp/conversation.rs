//! The bridge's loop: one prompt at a time, since a second would cancel the first.

use std::{
    collections::{HashMap, VecDeque},
    io,
    process::ExitCode,
    sync::mpsc::{self, Receiver, SyncSender},
    time::{Duration, Instant},
};

use agentboard_model::{
    EntryKind, Time, TimelineEntry, prompt,
    status::{AgentEvent, Ending, Report},
    text::one_line,
};
use agentboard_terminal::hook;
use regex::Regex;
use serde_json::{Value, json};

use super::{
    AUTH_REQUIRED, Spec,
    calls::Call,
    requests::Ask,
    tokens::Meter,
    view::{Footer, Intent, Look, View},
    wire::{Input, Wire},
};
use crate::provider;

/// How long an agent may take to end its turn once it is asked to.
const CANCEL_PATIENCE: Duration = Duration::from_secs(10);

/// Why the bridge ends.
pub enum End {
    Closed,
    Fault(String),
}

pub struct Conversation {
    pub spec: Spec,
    pub wire: Wire,
    pub view: View,
    inputs: Receiver<Input>,
    pub sender: SyncSender<Input>,
    /// The agent's id for it, once it is open.
    pub id: Option<String>,
    /// While its history is being loaded: how much of that has come.
    pub replayed: Option<usize>,
    pub prompts: VecDeque<String>,
    pub turn: Option<Turn>,
    pub asks: VecDeque<Ask>,
    pub asked: u64,
    pub calls: HashMap<String, Call>,
    /// The message or thought that is coming in pieces.
    pub speech: Option<(EntryKind, String)>,
    pub meter: Meter,
    /// When to give up on the agent, and what it then has failed to do.
    pub deadline: Option<(Instant, &'static str)>,
    junk: u64,
}

#[derive(Default)]
pub struct Turn {
    pub last_words: String,
    /// Their entry on the timeline, until something follows them.
    pub untold: Option<TimelineEntry>,
    /// What the agent was to be told with each refusal.
    pub refusals: Vec<String>,
    cancelled: bool,
}

pub fn run(spec: Spec) -> io::Result<ExitCode> {
    let (sender, inputs) = mpsc::sync_channel(64);
    let (wire, view) = (Wire::start(&spec, &sender)?, View::open(sender.clone())?);
    let mut conversation = Conversation {
        meter: Meter::new(spec.protocol.tokens),
        spec,
        wire,
        view,
        inputs,
        sender,
        id: None,
        replayed: None,
        prompts: VecDeque::new(),
        turn: None,
        asks: VecDeque::new(),
        asked: 0,
        calls: HashMap::new(),
        speech: None,
        deadline: None,
        junk: 0,
    };
    let Err(end) = conversation.converse();
    conversation.end_speech();
    let End::Fault(fault) = end else { return Ok(ExitCode::SUCCESS) };
    let complaints = Vec::from(std::mem::take(&mut conversation.wire.complaints)).join("\n");
    conversation.view.say(Look::Output, &complaints);
    conversation.view.say(Look::Error, &fault);
    let entry = entry(EntryKind::Error, &fault).map(|entry| entry.detailed(&complaints));
    conversation.report(AgentEvent::Fault(fault), entry);
    Ok(ExitCode::FAILURE)
}

pub fn entry(kind: EntryKind, text: &str) -> Option<TimelineEntry> {
    (!text.trim().is_empty()).then(|| TimelineEntry::new(Time::now(), kind, text))
}

impl Conversation {
    fn converse(&mut self) -> Result<std::convert::Infallible, End> {
        self.open()?;
        loop {
            match self.prompts.pop_front() {
                Some(prompt) => self.take_turn(prompt)?,
                None => drop(self.step()?),
            }
        }
    }

    fn take_turn(&mut self, mut prompt: String) -> Result<(), End> {
        let mut was_nudged = false;
        let ending = loop {
            self.view.say(Look::Prompt, &prompt);
            self.report(AgentEvent::Prompt(prompt.clone()), entry(EntryKind::Prompt, &prompt));
            self.turn = Some(Turn::default());
            let params = json!({"sessionId": self.id, "prompt": [{"type": "text", "text": prompt}]});
            let reply = self.call("session/prompt", params)?;
            self.end_speech();
            self.withdraw_requests();
            let Turn { last_words, untold, mut refusals, cancelled } = self.turn.take().unwrap_or_default();
            (self.deadline, self.calls) = (None, HashMap::new());
            if let Some(usage) = self.meter.turn(&reply["result"]["usage"]) {
                self.report(AgentEvent::Spent(usage), None);
            }
            // The protocol has no place for a reason, and some agents end their turn at a refusal. One that gives
            // no reason is told once at most, or an agent that tries again would be prompted without end.
            let notice = self.spec.protocol.refusal_text.as_ref();
            let fell_silent =
                untold.is_none() || notice.is_some_and(|it| last_words.trim_end().ends_with(it));
            refusals.retain(|told| prompt::gives_reason(told) || (fell_silent && !was_nudged));
            refusals.dedup();
            match Some(refusals.join("\n\n")).filter(|told| !cancelled && !told.is_empty()) {
                Some(told) => {
                    self.report(AgentEvent::Progress, untold);
                    (prompt, was_nudged) = (told, true);
                }
                None if cancelled => {
                    self.report(AgentEvent::Progress, untold);
                    break Ending::Interrupted("it was cancelled".into());
                }
                None => break self.ending(&reply, last_words),
            }
        };
        match &ending {
            Ending::Said(_) => {}
            Ending::Failed(cause)
            | Ending::Limited(cause)
            | Ending::Unavailable(cause)
            | Ending::SignedOut(cause) => self.view.say(Look::Error, cause),
            Ending::Interrupted(how) => self.view.say(Look::Error, &format!("Interrupted: {how}.")),
        }
        self.report(AgentEvent::ended(ending), None);
        Ok(())
    }

    fn ending(&self, reply: &Value, words: String) -> Ending {
        let error_text =
            self.spec.protocol.error_text.as_deref().and_then(|pattern| Regex::new(pattern).ok());
        match reply["result"]["stopReason"].as_str() {
            None if reply["error"].is_object() => provider::ending(self.cause(&reply["error"])),
            Some("end_turn") if error_text.is_some_and(|it| it.is_match(&words)) => {
                provider::ending_of_message(words)
            }
            Some("end_turn") => Ending::Said(words),
            Some("cancelled") => Ending::Interrupted("the agent cancelled it".into()),
            Some("max_tokens") => Ending::Failed("It reached the most tokens that a reply may have.".into()),
            Some("max_turn_requests") => {
                Ending::Failed("It reached the most model calls that a turn may have.".into())
            }
            Some("refusal") => Ending::Failed("The model refused to go on.".into()),
            _ => Ending::Failed(format!(
                "It ended with an answer that we do not know: {:.200}",
                reply["result"].to_string()
            )),
        }
    }

    /// An error of the protocol's, in words.
    pub fn cause(&self, error: &Value) -> String {
        let status =
            error["code"].as_i64().filter(|code| (100..600).contains(code)).map(|code| code.to_string());
        let parts = [status.as_deref(), error["message"].as_str(), error["data"]["details"].as_str()];
        let cause = one_line(&parts.into_iter().flatten().collect::<Vec<_>>().join(": "), 500);
        if error["code"] == AUTH_REQUIRED {
            format!("{} It says: {cause}", self.spec.signed_out)
        } else {
            cause
        }
    }

    /// Returns the whole reply, with its `result` or `error`.
    pub fn call(&mut self, method: &str, params: Value) -> Result<Value, End> {
        let id = self.wire.call(method, params);
        loop {
            // An error without an id answers a call that the agent could not read.
            if let Some(reply) = self.step()?.filter(|reply| reply["id"] == id || reply["id"].is_null()) {
                return Ok(reply);
            }
        }
    }

    /// Deals with the next input. Returns it if it is a reply to a call.
    fn step(&mut self) -> Result<Option<Value>, End> {
        self.view.draw(self.footer());
        let label = &self.spec.label;
        let input = match self.deadline {
            None => self.inputs.recv().map_err(|_| End::Closed)?,
            Some((deadline, failure)) => {
                let left = deadline.checked_duration_since(Instant::now());
                let input = left.and_then(|left| self.inputs.recv_timeout(left).ok());
                input.ok_or_else(|| End::Fault(format!("{label} {failure}, so it was ended.")))?
            }
        };
        match input {
            Input::Message(message) => match (message["method"].as_str(), &message["id"]) {
                (None, _) => return Ok(Some(message)),
                (Some("session/update"), _) => self.update(&message["params"]),
                (Some(_), Value::Null) => {}
                (Some("session/request_permission"), id) => self.ask(id, &message["params"]),
                (Some(_), id) => self
                    .wire
                    .send(json!({"id": id, "error": {"code": -32601, "message": "Method not found"}})),
            },
            Input::Junk(line) => self.note_junk(&line),
            Input::Complaint(line) => self.wire.note_complaint(one_line(&line, 500)),
            Input::Decided(number, decision) => self.decide(number, decision),
            Input::Terminal(event) => match self.view.take(event) {
                Some(Intent::Send(text)) => self.prompts.push_back(text),
                Some(Intent::Choose(number)) => self.choose(number),
                Some(Intent::Cancel) => self.cancel(),
                Some(Intent::Close) if self.turn.is_none() => return Err(End::Closed),
                _ => {}
            },
            Input::Exited(status) => {
                let how = status.map_or_else(|cause| cause.to_string(), |status| status.to_string());
                let when = match (&self.id, &self.turn, self.asks.front()) {
                    (None, ..) => "before it had opened a conversation",
                    (_, _, Some(_)) => "while it waited for an answer",
                    (_, Some(_), _) => "in the middle of its turn",
                    _ => "between turns",
                };
                return Err(End::Fault(format!("{label} ended {when} ({how}).")));
            }
        }
        Ok(None)
    }

    fn cancel(&mut self) {
        let Some(turn) = self.turn.as_mut().filter(|turn| !turn.cancelled) else { return };
        turn.cancelled = true;
        self.wire.send(json!({"method": "session/cancel", "params": {"sessionId": self.id}}));
        self.withdraw_requests();
        self.deadline = Some((Instant::now() + CANCEL_PATIENCE, "did not stop when it was asked to"));
    }

    fn note_junk(&mut self, line: &str) {
        self.junk += 1;
        if self.junk.is_power_of_two() {
            let (label, line) = (&self.spec.label, one_line(line, 120));
            self.doubt(format!("{label} printed text that is not ACP, which was ignored: “{line}”"));
        }
    }

    pub fn doubt(&mut self, doubt: String) {
        self.view.say(Look::Error, &doubt);
        self.report(AgentEvent::Doubt(doubt.clone()), entry(EntryKind::Error, &doubt));
    }

    fn footer(&self) -> Footer {
        let label = &self.spec.label;
        let queued = if self.prompts.is_empty() {
            String::new()
        } else {
            format!(" · {} queued", self.prompts.len())
        };
        match (self.asks.front(), &self.id, &self.turn) {
            (Some(ask), ..) => Footer::Choice(ask.shown),
            (_, None, _) => Footer::Composer(format!("{label} · starting{queued}")),
            (_, _, Some(turn)) if turn.cancelled => Footer::Composer(format!("{label} · stopping{queued}")),
            (_, _, Some(_)) => Footer::Composer(format!("{label} · working · esc to interrupt{queued}")),
            _ => Footer::Composer(format!("{label} · Enter sends · Ctrl+J adds a line · Ctrl+D closes")),
        }
    }

    /// History that is being loaded has been reported before.
    pub fn report(&self, event: AgentEvent, entry: Option<TimelineEntry>) {
        if self.replayed.is_none() {
            // Without its holder the bridge is about to end anyway.
            let _ = hook::call(self.payload(event, entry), None).and_then(hook::answer);
        }
    }

    pub fn payload(&self, event: AgentEvent, entry: Option<TimelineEntry>) -> String {
        let report = Report { conversation: self.id.clone(), entry, ..Report::of(event) };
        serde_json::to_string(&report).expect("it holds only text and numbers")
    }
}
