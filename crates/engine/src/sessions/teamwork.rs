//! Sessions that agents have started: what they may do, and what their parents hear of them.

use agentboard_agents::{Agent, is_built_in};
use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{
    Error, ErrorKind, HandedOver, Message, MessageId, Permissions, Result, SHELL, Session, SessionId, State,
    Time, Token,
    marker::Marker,
    prompt,
    status::{Ending, Turn},
    text::last_lines,
};

use super::{Sessions, ended, new_id, outbox, witnesses::Evidence};

/// Of a child's last words.
const REPORT_LINES: usize = 200;

/// Where a session that an agent starts comes from.
pub struct Origin {
    /// None for an agent outside our sessions.
    pub parent: Option<SessionId>,
    pub depth: u32,
    pub ceiling: Permissions,
    /// The flows that have led to it.
    pub flows: Vec<String>,
}

/// The most that an agent may do unasked when `caller` starts it. `parent` is the caller's session.
///
/// One CLI's own setting says nothing of another's, so only its own kind inherits what the caller has.
pub fn ceiling(caller: &Token, parent: Option<&SessionRecord>, agent: &Agent) -> Result<Permissions> {
    let own = parent.map_or(Permissions::Own, |parent| parent.permissions);
    let is_own_kind = match parent {
        Some(parent) => parent.agent == agent.name,
        None => caller.outsider.as_ref().is_some_and(|name| name.starts_with(&agent.name)),
    };
    // We limit neither the user's own agents, nor one that they have opened by hand.
    let is_unlimited = own == Permissions::Own && parent.is_none_or(|parent| !is_built_in(&parent.agent));
    if is_own_kind || (is_unlimited && !agent.is_built_in()) {
        Ok(own)
    } else if agent.can_be_made_to_ask() {
        Ok(Permissions::Ask)
    } else {
        let cause = format!("{} cannot be made to ask, so it might do more than you may.", agent.label());
        Err(Error::new(ErrorKind::Forbidden, cause)
            .hint("Choose another agent, or add a task to the backlog for a person to queue."))
    }
}

pub fn closed(record: &SessionRecord) -> Error {
    let why = if record.agent == SHELL {
        "is a shell, which no agent may use"
    } else {
        "has opted out of other agents"
    };
    Error::new(ErrorKind::Forbidden, format!("The session {} {why}.", record.id)).hint("Choose another.")
}

pub fn outside(record: &SessionRecord) -> Error {
    Error::new(ErrorKind::Forbidden, format!("The session {} is outside your sandbox.", record.id))
        .hint("Ask the person you work for.")
}

impl Sessions {
    pub(crate) async fn of_caller(&self, caller: &Token) -> Result<Option<SessionRecord>> {
        match &caller.session {
            Some(id) => self.record(id).await.map(Some),
            None => Ok(None),
        }
    }

    /// Records how the turn that is under way is to count once it ends.
    pub(crate) async fn declare(&self, id: &SessionId, marker: Option<Marker>) -> Result<()> {
        self.current(id).await?;
        self.amend(id, |record| record.declared = marker.map(|marker| (record.heard.turns, marker))).await
    }

    pub(crate) async fn send_from(
        &self,
        sender: Option<&SessionId>,
        id: &SessionId,
        text: &str,
    ) -> Result<Message> {
        let turn = self.turns.take(id).await;
        let mut record = self.observe(id).await?.record;
        if record.exit.is_some() {
            return Err(ended(id).hint("Choose one that is running, or start another."));
        }
        self.require_leave(&record).await?;
        record.owes_parent |= sender.is_some() && sender == record.parent.as_ref();
        let is_answer = record.asked.extract_if(.., |asked| Some(&*asked) == sender).count() > 0;
        if let Some(sender) = sender.filter(|it| !is_answer && Some(*it) != record.parent.as_ref()) {
            record.note_handover(sender, HandedOver::Asked);
        }
        let (message, text) = (new_id().into(), addressed(&record, text));
        self.enqueue(record, &message, text).await?;
        drop(turn);
        if let Some(sender) = sender.filter(|_| !is_answer) {
            self.amend(sender, |own| {
                own.asked.retain(|asked| asked != id);
                own.asked.push(id.clone());
            })
            .await?;
        }
        self.message(id, &message).await
    }

    /// Whether it is at rest only until it hears from a child, or from a peer that is at work on its message.
    pub(crate) async fn awaits_others(&self, record: &SessionRecord) -> Result<bool> {
        let outcome = record.outcome();
        if !record.at_rest || record.exit.is_some() || matches!(outcome, Some(Marker::Blocked(_))) {
            return Ok(false);
        }
        let is_awaited = |other: &SessionRecord| {
            (other.owes_parent && other.parent.as_ref() == Some(&record.id))
                || (outcome.is_none() && record.asked.contains(&other.id) && !other.at_rest)
        };
        // In this order, since their word is in its outbox before they cease to be awaited.
        Ok(self.live().await?.iter().any(is_awaited)
            || !self.events.journal.outbox(&record.id).await?.is_empty())
    }

    /// A session that an agent may not read is listed without what it has said or been told.
    pub fn as_seen_by(caller: &Token, session: Session) -> Session {
        let is_open = session.accepts_messages && (session.sandboxed || !caller.sandboxed);
        if !caller.is_agent() || is_open || caller.session.as_ref() == Some(&session.id) {
            return session;
        }
        Session {
            reason: String::new(),
            questions: Vec::new(),
            outbox: Vec::new(),
            notes: String::new(),
            args: Vec::new(),
            ..session
        }
    }

    /// At any depth, each before its own children.
    pub(crate) async fn stop_children(&self, id: &SessionId) -> Result<()> {
        let (mut all, mut parents) = (self.live().await?, vec![id.clone()]);
        while let Some(parent) = parents.pop() {
            for child in all.extract_if(.., |it| it.parent.as_ref() == Some(&parent)).collect::<Vec<_>>() {
                self.stop(&child.id).await?;
                parents.push(child.id);
            }
        }
        Ok(())
    }

    /// Part of an observation, so that the parent hears exactly once.
    pub(super) async fn report_to_parent(
        &self,
        record: &mut SessionRecord,
        evidence: &mut Evidence,
        batch: &mut Batch,
        now: Time,
    ) -> Result<()> {
        let Some(parent) = record.parent.clone().filter(|_| record.owes_parent && record.returns.is_none())
        else {
            return Ok(());
        };
        let stuck_at = record.since + self.machine.settings().teamwork.stuck_seconds.get();
        let (id, news, words): (MessageId, _, _) = if record.state == State::Waiting {
            let id = format!("stuck-{}-{}", record.id, record.since.millis()).into();
            if !evidence.has_come(stuck_at, now) || self.events.journal.message(&id).await?.is_some() {
                return Ok(());
            }
            (id, "is stuck until a person answers it", record.reason.clone())
        } else if record.exit.is_some() || (record.at_rest && !self.awaits_others(record).await?) {
            record.owes_parent = false;
            match &record.heard.turn {
                Turn::Ended(Ending::Said(words))
                    if record.unconfirmed.is_none()
                        && record.exit.as_ref().is_none_or(|it| it.is_success()) =>
                {
                    (new_id().into(), "has finished", last_lines(words, REPORT_LINES))
                }
                _ => (
                    new_id().into(),
                    "stopped without finishing",
                    record.unconfirmed.clone().unwrap_or(record.reason.clone()),
                ),
            }
        } else {
            return Ok(());
        };
        if let Some(parent) = self.events.journal.session(&parent).await?.filter(SessionRecord::is_live) {
            let text =
                prompt::from_child(&format!("The agent {} ({})", record.id, record.agent), news, &words);
            batch.message(&outbox::queued(&parent, id, addressed(&parent, &text)));
        }
        Ok(())
    }
}

/// A message reopens a run, whose agent must then say again how its work ends.
fn addressed(record: &SessionRecord, text: &str) -> String {
    if record.task.is_some() { prompt::follow_up(text, record.planning) } else { text.into() }
}
