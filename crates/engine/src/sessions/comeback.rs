//! Whether a session that has ended is to be started again. The watchdog then does that.

use std::time::Duration;

use agentboard_agents::Agent;
use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{Ability, Error, Exit, Result, SessionId, Time, prompt, text::counted};

use super::{Sessions, launch::conversation_to_resume, new_id, outbox::Outbox};

const MAX_RESTARTS: u32 = 5;
/// A launch that has lasted this long has not failed soon.
const STEADY: Duration = Duration::from_secs(300);
/// After a start that could not even be tried.
const POSTPONEMENT: Duration = Duration::from_secs(60);

impl Sessions {
    /// For a record that has just been given its exit. `had_work`: it was not at rest when it was last seen.
    pub(super) fn plan_return(&self, record: &mut SessionRecord, agent: &Agent, had_work: bool, now: Time) {
        let settings = self.machine.settings();
        let was_cut_off =
            self.absentees.lock().contains(&record.id) && record.exit.as_ref().is_some_and(Exit::is_cut_off);
        // A run's agent that was at rest is resumed when there is feedback for it.
        if record.pane.is_some() || (record.task.is_some() && (record.outcome().is_some() || !had_work)) {
            return;
        }
        let can_resume = agent.can(Ability::Resume) && record.errand.is_none();
        let would_lose = record.heard.prompted && conversation_to_resume(record).is_none();
        let outlook = if was_cut_off && settings.sessions.resume && can_resume && !would_lose {
            record.returns = Some(now);
            "It is about to be resumed.".into()
        } else if record.critical && (record.has_failed() || was_cut_off) {
            record.failures = if now.since(record.launched) > STEADY { 1 } else { record.failures + 1 };
            if record.failures > MAX_RESTARTS {
                record.failures = 0;
                format!("The watchdog has given up after {MAX_RESTARTS} restarts.")
            } else {
                let wait = settings.watchdog.backoff_seconds.get() * 2u32.pow(record.failures - 1);
                record.returns = Some(now + wait);
                format!("The watchdog restarts it after {}.", counted(wait.as_secs() as usize, "second"))
            }
        } else if was_cut_off && would_lose {
            "Its conversation cannot be resumed: the agent's record of it is gone.".into()
        } else {
            return;
        };
        record.reason = format!("{}. {outlook}", record.reason.trim_end_matches('.'));
    }

    /// Starts it again, unless someone has stopped or restarted it meanwhile.
    pub(crate) async fn bring_back(&self, id: &SessionId) -> Result<()> {
        let _turn = self.turns.take(id).await;
        let mut record = self.record(id).await?;
        if record.returns.is_none() {
            return Ok(());
        }
        let was_working = record.heard.is_mid_turn() && conversation_to_resume(&record).is_some();
        // Only a session that is meant to keep going is set to work again unasked.
        let carry_on = (was_working && record.critical).then(|| (new_id().into(), prompt::RESTARTED.into()));
        if was_working && !record.critical {
            record.warning = Some("It was cut off in the middle of a turn. Tell it to carry on.".into());
        }
        self.launch(record, carry_on, None).await
    }

    /// Lets the others that are due go first.
    pub(crate) async fn postpone_return(&self, id: &SessionId, error: &Error) -> Result<()> {
        self.amend(id, |record| {
            record.returns = record.returns.map(|_| Time::now() + POSTPONEMENT);
            record.warning = Some(format!("It could not be started again. {error}"));
        })
        .await
    }

    pub(super) async fn call_off_return(&self, mut record: SessionRecord) -> Result<SessionRecord> {
        if record.returns.take().is_none() {
            return Ok(record);
        }
        let (mut outbox, mut batch) =
            (Outbox::new(self.events.journal.outbox(&record.id).await?), Batch::default());
        outbox.give_up(&mut record, false);
        (record.exit, record.reason) =
            (Some(Exit::Stopped), "It was stopped before it was started again.".into());
        outbox.changed().fold(&mut batch, Batch::message).changed_session(&record);
        self.events.commit_batch(batch).await.map(|()| record)
    }
}
