//! A session's undelivered messages. Each is given to the agent at most once, and counts as delivered only
//! when the agent confirms it: through a hook, or by reading every byte.

use std::time::Duration;

use agentboard_agents::{Agent, is_receipt};
use agentboard_journal::SessionRecord;
use agentboard_model::{
    Driver, Exit, Message, MessageId, MessageState, Time,
    status::{Activity, AgentEvent, Composer},
};
use agentboard_terminal::Look;

use super::witnesses::Evidence;

/// How long an agent may sit idle without confirming a message.
const RECEIPT_PATIENCE: Duration = Duration::from_secs(15);
/// How long a message stands in the agent's input box before we take it that its Enter was lost.
const ENTER_LOST: Duration = Duration::from_secs(2);
/// A person's latest key may not be on the screen yet.
const AFTER_KEY: Duration = Duration::from_millis(700);

pub struct Outbox {
    before: Vec<Message>,
    messages: Vec<Message>,
}

pub fn queued(record: &SessionRecord, id: MessageId, text: String) -> Message {
    let (session, reason) = (record.id.clone(), "About to be typed.".into());
    Message { id, session, text, state: MessageState::Queued, reason, created: Time::now(), sent: None }
}

impl Outbox {
    pub fn new(messages: Vec<Message>) -> Self {
        Self { before: messages.clone(), messages }
    }

    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    pub fn changed(&self) -> impl Iterator<Item = &Message> {
        self.messages.iter().zip(&self.before).filter(|(now, before)| now != before).map(|(now, _)| now)
    }

    pub fn next(&self) -> Option<&Message> {
        self.messages.iter().find(|message| message.state == MessageState::Queued)
    }

    pub fn waiting_since(&self) -> Option<Time> {
        self.next().map(|message| message.created)
    }

    pub fn awaits_receipt(&self) -> bool {
        self.messages.iter().any(|message| message.state == MessageState::Sent)
    }

    /// A message among the program's arguments is sent once the program runs.
    pub fn note_launch(&mut self, record: &mut SessionRecord, agent: &Agent, look: &Look, now: Time) {
        let opening = record.opening.clone().filter(|_| !matches!(look.exit, Some(Exit::NotStarted(_))));
        let is_queued =
            |id: &MessageId| self.messages.iter().any(|it| it.id == *id && it.state == MessageState::Queued);
        if let Some(id) = opening.filter(is_queued) {
            self.note_typing(&id, now);
            self.note_typed(record, agent, &id, true, now);
        }
    }

    pub fn note_typing(&mut self, id: &MessageId, at: Time) {
        if let Some(message) = self.messages.iter_mut().find(|message| message.id == *id) {
            (message.state, message.sent) = (MessageState::Sent, Some(at));
            message.reason = "Waiting for the agent to confirm it.".into();
        }
    }

    pub fn note_typed(
        &mut self,
        record: &mut SessionRecord,
        agent: &Agent,
        id: &MessageId,
        read: bool,
        at: Time,
    ) {
        let Some(message) = self.sent().filter(|message| message.id == *id) else { return };
        if !read {
            unconfirmed(record, message, "The program did not read all of it.");
        } else if !agent.reports() {
            delivered(message);
            record.heard.apply(0, at, false, AgentEvent::Prompt(String::new()));
            record.heard.prompted = record.heard.conversation.is_some();
        }
    }

    pub fn note_prompt(&mut self, record: &mut SessionRecord, prompt: &str) {
        record.unconfirmed = None;
        // An agent that turns out not to have the conversation gets the opening message's other text.
        let is_afresh = |message: &Message| {
            record.opening.as_ref() == Some(&message.id)
                && record.afresh.as_ref().is_some_and(|text| is_receipt(prompt, text))
        };
        self.sent().filter(|message| is_receipt(prompt, &message.text) || is_afresh(message)).map(delivered);
    }

    /// An agent that sits idle, with no dialog open, has not taken the message.
    pub fn note_silence(&mut self, record: &mut SessionRecord, evidence: &mut Evidence, now: Time) {
        let idle = evidence.published.filter(|published| published.activity == Activity::Idle);
        let at_its_prompt = evidence.sight.composer != Composer::Absent && !record.heard.is_mid_turn();
        let (Some(message), Some(idle), true) = (self.sent(), idle, at_its_prompt) else { return };
        let since = message.sent.unwrap_or(now).max(idle.at).max(evidence.sight.changed);
        if evidence.has_come(since + RECEIPT_PATIENCE, now) {
            unconfirmed(record, message, "The agent did not confirm it; it may still be in its input box.");
        }
    }

    /// A busy CLI takes the Enter after a paste for a new line. It gets one more while the message stands in
    /// its input box, with no dialog open and no key of a person since.
    pub fn needs_enter(
        &self,
        record: &SessionRecord,
        look: &Look,
        evidence: &mut Evidence,
        now: Time,
    ) -> bool {
        let sent = self.messages.iter().find(|it| it.state == MessageState::Sent).and_then(|it| it.sent);
        let stands = record.driver == Driver::Hooks
            && !look.typing
            && evidence.sight.composer == Composer::Draft
            && evidence.published.is_some_and(|published| published.activity == Activity::Idle)
            && !record.heard.is_mid_turn();
        sent.filter(|sent| stands && look.screen.last_key.max(record.pressed) < *sent)
            .is_some_and(|sent| evidence.has_come(sent.max(evidence.sight.changed) + ENTER_LOST, now))
    }

    /// The session has ended. With `keep_queued`, what was never typed waits for its next launch.
    pub fn give_up(&mut self, record: &mut SessionRecord, keep_queued: bool) {
        for message in self.messages.iter_mut().filter(|message| message.state.is_pending()) {
            let sent = message.state == MessageState::Sent;
            // An agent that failed before it was ready has not had its opening message.
            if keep_queued
                && (!sent
                    || (record.driver != Driver::Screen
                        && !record.heard.ready
                        && record.heard.doubt.is_none()))
            {
                (message.state, message.sent) = (MessageState::Queued, None);
                continue;
            }
            let reason = if sent {
                "The session ended before it confirmed it."
            } else {
                "The session ended before it could take it."
            };
            unconfirmed(record, message, reason);
        }
    }

    /// Says what the queued messages wait for. Returns whether the next can be typed.
    pub fn hold_or_release(
        &mut self,
        obstacle: Option<&str>,
        last_key: Time,
        evidence: &mut Evidence,
        now: Time,
    ) -> bool {
        for message in self.messages.iter_mut().filter(|message| message.state == MessageState::Queued) {
            obstacle.unwrap_or("About to be typed.").clone_into(&mut message.reason);
        }
        self.next().is_some() && obstacle.is_none() && evidence.has_come(last_key + AFTER_KEY, now)
    }

    fn sent(&mut self) -> Option<&mut Message> {
        self.messages.iter_mut().find(|message| message.state == MessageState::Sent)
    }
}

fn delivered(message: &mut Message) {
    (message.state, message.reason) = (MessageState::Delivered, "Delivered.".into());
}

fn unconfirmed(record: &mut SessionRecord, message: &mut Message, reason: &str) {
    (message.state, message.reason) = (MessageState::Unconfirmed, reason.into());
    record.unconfirmed = Some(reason.into());
}
