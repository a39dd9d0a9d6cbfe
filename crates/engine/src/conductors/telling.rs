//! What a conductor is told: a need in its groups, a trigger, or a person's words from a chat.

use std::{collections::BTreeMap, time::Duration};

use agentboard_model::{
    Dispatch, Error, Exit, MessageId, Need, NeedOwner, Notice, Result, SessionId, Time,
    conductor::news_of,
    status::{Ending, Turn},
};
use agentboard_os::digest;

use super::Conductors;

/// For one session in a day. Past that an agent and its conductor may be going round in circles.
pub(super) const MAX_ANSWERS: u32 = 30;
const ANSWERS: &str = "conductors/answers";
const MARK: &str = "conductors/replies";

/// The messages whose answers go back to a chat, each with its dispatch.
type Awaited = Vec<(SessionId, MessageId, Dispatch)>;

impl Conductors {
    /// Returns how long a person need not hear of it.
    pub(crate) async fn tell(&self, need: &Need) -> Duration {
        let told = async {
            let Some(name) = self.in_charge_of(need).await? else { return Ok(Duration::ZERO) };
            if self.answers_today(need, 0).await? >= MAX_ANSWERS {
                return Ok(Duration::ZERO);
            }
            self.wake(&name, &need.key.to_string(), news_of(need)).await?;
            Result::<_>::Ok(self.settings(&name)?.patience())
        };
        told.await
            .inspect_err(|error| tracing::info!("A conductor was not told: {error}"))
            .unwrap_or_default()
    }

    /// With so many more.
    pub(super) async fn answers_today(&self, need: &Need, more: u32) -> Result<u32> {
        let (_turn, today) = (self.turns.take(ANSWERS).await, Time::now().local_date());
        let (day, mut counts): (String, BTreeMap<String, u32>) = self.events.journal.mark(ANSWERS).await?;
        counts.retain(|_, _| day == today);
        let count = counts
            .entry(need.key.owner.name().into())
            .and_modify(|count| *count += more)
            .or_insert(more)
            .to_owned();
        if more > 0 {
            self.events.commit(|batch| batch.mark(ANSWERS, &(today, counts))).await?;
        }
        Ok(count)
    }

    /// Once, however often it is called with this key. One that has crashed is started, but not one that was stopped.
    pub(crate) async fn wake(&self, name: &str, key: &str, text: String) -> Result<(SessionId, MessageId)> {
        let (_turn, briefing) = (self.turns.take(name).await, self.briefing(name)?);
        let record =
            self.session(name).await?.filter(|it| it.exit != Some(Exit::Stopped)).ok_or_else(|| {
                Error::refused(format!("The conductor {name} is stopped."))
                    .hint(format!("`agentboard conductor setup {name}` starts it."))
            })?;
        self.sessions.require_leave(&record).await?;
        let (session, opening) = (record.id.clone(), format!("{briefing}\n\n{text}"));
        let id = MessageId::from(&digest(format!("{session}/{key}"))[..16]);
        let is_briefed = record.heard.prompted || !self.events.journal.outbox(&session).await?.is_empty();
        self.sessions
            .deliver(record, id.clone(), if is_briefed { text } else { opening.clone() }, opening)
            .await?;
        Ok((session, id))
    }

    /// `reply` is sent with its answer.
    pub(crate) async fn talk(&self, name: &str, text: &str, reply: &Dispatch) -> Result<()> {
        let text =
            format!("{text}\n\nI wrote that in a chat. Your last message goes back there, so keep it short.");
        let (session, message) = self.wake(name, &reply.id, text).await?;
        let notice = Notice::new(
            format!("The conductor {name} has answered"),
            NeedOwner::Session(session.clone()).path(),
        );
        let turn = self.turns.take(MARK).await;
        let mut awaited: Awaited = self.events.journal.mark(MARK).await?;
        awaited.push((session, message, Dispatch { notice, ..reply.clone() }));
        self.events.commit(|batch| batch.mark(MARK, &awaited)).await?;
        drop(turn);
        self.pass_replies().await
    }

    pub(crate) async fn pass_replies(&self) -> Result<()> {
        let (_turn, journal) = (self.turns.take(MARK).await, &self.events.journal);
        let mut awaited: Awaited = journal.mark(MARK).await?;
        for (session, message, mut reply) in awaited.clone() {
            // In this order, since a turn is under way by the time that its message has been delivered.
            let is_pending = journal.message(&message).await?.is_some_and(|it| it.state.is_pending());
            let record = journal.session(&session).await?.unwrap_or_default();
            if record.id == session && record.exit.is_none() && (is_pending || record.heard.is_mid_turn()) {
                continue;
            }
            reply.notice.detail = match record.heard.turn {
                Turn::Ended(Ending::Said(words)) if record.exit.is_none() && record.unconfirmed.is_none() => {
                    words
                }
                _ => record.unconfirmed.unwrap_or(record.reason),
            };
            awaited.retain(|(_, other, _)| *other != message);
            self.events
                .commit(|batch| batch.mark(MARK, &awaited).dispatch(&Dispatch { due: Time::now(), ..reply }))
                .await?;
        }
        Ok(())
    }
}
