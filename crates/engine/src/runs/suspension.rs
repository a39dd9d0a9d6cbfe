//! Sending a run back to the queue in the middle of its work, and taking it up on another account or agent.
//!
//! Its agent is ended, and its workspace and conversation stay. A usage limit, an outage, a spent budget and
//! Pause all are all this one move.

use agentboard_agents::Agent;
use agentboard_journal::{Feedback, RunRecord, SessionRecord, Teardown};
use agentboard_model::{
    AccountSwitch, DEFAULT_ACCOUNT, EntryKind, Error, MessageState, Phase, Result, Session, SessionId,
    Trouble, prompt, text::one_line,
};

use super::{Runs, record::Transitions};
use crate::TaskAddress;

/// So many in a row, and it waits for a person.
const MAX_SETBACKS: usize = 20;
const HAND_OFF_STEPS: usize = 12;

impl Runs {
    /// Moves a session to another account of its agent. A run's may also go to another agent, with a hand-off.
    pub async fn switch_account(
        &self,
        id: &SessionId,
        AccountSwitch { account }: AccountSwitch,
    ) -> Result<Session> {
        let session = self.sessions.get(id).await?;
        let name = if account == DEFAULT_ACCOUNT { &session.agent } else { &account };
        let to = self.machine.agent(Some(name), &session.dir).await?;
        self.accounts.require_allowed(session.project.as_deref(), &to)?;
        if (&to.name, agentboard_model::account_name(&to.name, &to.account))
            == (&session.agent, &session.account)
        {
            return Err(Error::refused(format!("It is on {} already.", to.account_label()))
                .hint("`agentboard account list` shows the others."));
        }
        let taken = match session.task {
            Some(task) => self.take_run(&TaskAddress { project: session.project, id: task }).await.ok(),
            None => None,
        };
        let Some((_turn, mut run)) = taken.filter(|(_, run)| run.session.as_ref() == Some(id)) else {
            return self.sessions.switch_account(id, &to).await;
        };
        if !self.accounts.takes_runs(&to) {
            let (id, account) = (&to.account, self.accounts.view(&to, &[]));
            return Err(match account.parked {
                Some(parked) => Error::refused(parked.reason)
                    .hint(format!("`agentboard account resume {id}` tries it now.")),
                None => Error::refused(format!("{} gets no tasks.", account.label))
                    .hint(format!("`agentboard account limit {id}` changes that.")),
            });
        }
        to.require_limits(run.planning)?;
        if run.is_at_work() {
            self.suspend(&mut run, format!("Moving to {}.", to.account_label())).await?;
            run.at_once = true;
        }
        (run.agent, run.account) = (to.name.clone(), to.account.clone());
        self.save(&mut run).await?;
        self.tear_down(&mut run).await?;
        if to.name == session.agent {
            self.follow_account(&mut run, &to).await?;
            self.save(&mut run).await?;
        }
        self.sessions.get(id).await
    }

    /// Unless its agent has stopped working meanwhile.
    pub(crate) async fn pause(&self, judged: &RunRecord, reason: String) -> Result<()> {
        let _turn = self.turn(&judged.task).await;
        let mut run = self.load(&judged.id).await?;
        self.follow(&mut run).await?;
        if run.is_at_work() {
            self.suspend(&mut run, reason).await?;
            self.save(&mut run).await?;
            self.tear_down(&mut run).await?;
        }
        Ok(())
    }

    /// Returns whether its agent was cut short by something that passes, and the run is to carry on.
    pub(super) async fn outlasts(
        &self,
        run: &mut RunRecord,
        session: &SessionRecord,
        has_stalled: bool,
    ) -> Result<bool> {
        // The ending of a turn that has been dealt with stays until the next one begins.
        let (ending, is_news) = (session.heard.ending(), session.heard.turns > run.turns_seen);
        let has_slept = !self.machine.naps_since(self.sessions.previews.progressed(session)).is_empty();
        let (trouble, reason) = match &session.setback {
            _ if (is_news && ending.is_some() && session.cut_off_by_nap) || (has_stalled && has_slept) => {
                (Trouble::Outage, "Its turn was cut off while the machine slept.".into())
            }
            Some(setback) if (is_news || ending.is_none()) && self.may_wait_or_move(run).await => (
                setback.trouble,
                format!("{} {}.", self.agent_of(run).account_label(), setback.trouble.describe()),
            ),
            _ => return Ok(false),
        };
        if run.setbacks.len() >= MAX_SETBACKS {
            return Ok(false);
        }
        if run.setbacks.last() != Some(&trouble) {
            run.note(reason.clone());
        }
        // Waiting for a sign-in uses up nothing.
        if run.setbacks.last() != Some(&Trouble::SignedOut) || trouble != Trouble::SignedOut {
            run.setbacks.push(trouble);
        }
        self.suspend(run, reason).await.map(|()| true)
    }

    async fn may_wait_or_move(&self, run: &RunRecord) -> bool {
        let settings = self.machine.settings();
        let takes_it = |id: &String| self.accounts.takes_runs(&Agent::of_account(id, &settings));
        settings.queue.resume
            || self
                .accounts
                .choices(run, &self.accounts.pool(&run.task.project).await)
                .iter()
                .flatten()
                .any(takes_it)
    }

    async fn suspend(&self, run: &mut RunRecord, reason: String) -> Result<()> {
        if let Some(letter) = run.letters.last().filter(|_| run.given.is_some()) {
            // What it has not confirmed, it is told again.
            if self
                .events
                .journal
                .message(&letter.message)
                .await?
                .is_none_or(|it| it.state != MessageState::Delivered)
            {
                run.given = run.given.min(Some(letter.start));
            }
            if run.has_given_all() {
                run.feedback.push(Feedback { text: prompt::CARRY_ON.into(), by_person: false });
            }
        }
        if run.visit.is_some() {
            run.feedback.push(Feedback { text: prompt::CARRY_ON.into(), by_person: false });
        }
        run.enter(Phase::Queued, reason);
        run.teardown = Some(Teardown::Processes);
        Ok(())
    }

    /// Brings its session to the run's account or, if that is another agent's, leaves it for a new one.
    pub(super) async fn follow_account(&self, run: &mut RunRecord, to: &Agent) -> Result<()> {
        let Some(id) = run.session.clone() else { return Ok(()) };
        let Some(earlier) = self.events.journal.session(&id).await?.filter(|it| it.account != to.account)
        else {
            return Ok(());
        };
        let from = Agent::on(&earlier.agent, &earlier.account, &self.machine.settings());
        let moved = format!("Moved from {} to {}", from.account_label(), to.account_label());
        run.warning = None;
        if earlier.agent == to.name {
            run.note(format!("{moved}."));
            return self.sessions.move_to_account(&id, to).await;
        }
        self.end_processes(run).await?;
        if earlier.heard.turns > 0 {
            let kinds = [EntryKind::Message, EntryKind::Command, EntryKind::FileEdit];
            let entries = self.sessions.entries(&id).into_iter().filter(|entry| kinds.contains(&entry.kind));
            let steps: Vec<String> =
                entries.map(|entry| format!("{}: {}", entry.kind, one_line(&entry.text, 300))).collect();
            let text = prompt::hand_off(from.label(), &steps[steps.len().saturating_sub(HAND_OFF_STEPS)..]);
            run.feedback.push(Feedback { text, by_person: false });
            run.inherits_work = true;
        }
        run.note(format!("{moved}, with a hand-off."));
        run.earlier_sessions.push((earlier.agent, id));
        run.letters.iter_mut().for_each(|letter| letter.from = None);
        (run.session, run.given) = (None, None);
        Ok(())
    }
}
