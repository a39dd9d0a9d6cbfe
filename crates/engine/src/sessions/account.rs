//! A session and its account: the trouble that it meets there, and moving to another.

use agentboard_agents::Agent;
use agentboard_journal::SessionRecord;
use agentboard_model::{
    Context, Driver, Error, Exit, Result, SHELL, Session, SessionId, Setback, Time, Trouble, prompt,
    status::{Ending, Heard},
};
use agentboard_os::environment::Environment;
use tokio::task::block_in_place;

use super::{Sessions, discovery::runs_in_tmux, new_id, witnesses::Evidence};

impl Sessions {
    /// For a session that is no run's. It carries on if it was working, or had been cut short by its account.
    pub(crate) async fn switch_account(&self, id: &SessionId, to: &Agent) -> Result<Session> {
        let before = self.current(id).await?.record;
        self.require_equipment(&SessionRecord { account: to.account.clone(), ..before.clone() }).await?;
        self.move_to_account(id, to).await?;
        let carries_on = before.heard.prompted && (before.heard.is_mid_turn() || before.setback.is_some());
        if before.exit.is_none() {
            let (_turn, message) =
                (self.turns.take(id).await, carries_on.then(|| (new_id().into(), prompt::CARRY_ON.into())));
            self.launch(self.record(id).await?, message, None).await?;
        }
        self.get(id).await
    }

    /// Ends it, since a CLI at its limit would carry on by itself after the reset.
    pub(crate) async fn move_to_account(&self, id: &SessionId, to: &Agent) -> Result<()> {
        let record = self.record(id).await?;
        if let Some(pane) = &record.pane {
            return Err(runs_in_tmux(pane));
        } else if record.agent == SHELL || record.local.is_some() {
            return Err(Error::refused("That session uses no account."));
        } else if record.agent != to.name {
            return Err(Error::refused(format!(
                "{} cannot take a conversation of {}.",
                to.account_label(),
                record.agent
            ))
            .hint("Choose an account of the same agent."));
        }
        self.stop(id).await?;
        let heard = self.carried_over(&self.record(id).await?, to).await?;
        self.amend(id, |record| {
            record.has_moved |= record.heard.prompted;
            record.account_source = "a switch of account".into();
            (record.account, record.setback, record.heard) = (to.account.clone(), None, heard);
        })
        .await
    }

    /// Its conversation, copied to that account. Where that cannot be done, it has none.
    pub(crate) async fn carried_over(&self, record: &SessionRecord, to: &Agent) -> Result<Heard> {
        let mut heard = record.heard.relaunched();
        match heard.transcript.clone().filter(|transcript| transcript.exists()) {
            // A sandbox has one home for all accounts.
            _ if record.account == to.account || record.sandboxed => {}
            Some(transcript) => {
                let environment = self.machine.surroundings_of(to).await.environment;
                let copy = || {
                    to.make_account_folders(&environment)
                        .and_then(|()| to.take_conversation(&transcript, &environment))
                };
                heard.transcript = Some(
                    block_in_place(copy)
                        .context(format!("copy its conversation to {}", to.account_label()))?,
                );
            }
            // An ACP agent says itself whether it has the conversation.
            None if record.driver == Driver::Acp => {}
            None => heard.forget_conversation(),
        }
        Ok(heard)
    }

    /// The account may be newer than the ground rules and the skills. What is wrong with either is shown beside them.
    pub(super) async fn equip_account(&self, agent: &Agent, environment: &Environment) -> Result<()> {
        agent.require_account()?;
        agent.make_account_folders(environment).context("create the account's folder")?;
        if let Some(rules) = self.machine.ground_rules().ok().filter(|rules| !rules.is_empty()) {
            let _ = agent.apply_ground_rules(&rules, environment);
        }
        let own = Agent::named(&agent.name, &self.machine.settings());
        if agent.has_skills(environment) == Some(false)
            && own.has_skills(&self.machine.surroundings_of(&own).await.environment) == Some(true)
        {
            let _ = agent.set_skills(true, environment);
        }
        Ok(())
    }

    /// Tells the account how the session fares, before its run can hear of it and look for another.
    pub(super) async fn mind_account(
        &self,
        before: &SessionRecord,
        record: &mut SessionRecord,
        agent: &Agent,
        evidence: &Evidence,
    ) -> Result<()> {
        if let Some(errand) = record.errand.as_ref().filter(|_| record.exit == Some(Exit::Code(0))) {
            return self.accounts.signed_in(&errand.agent).await;
        } else if record.local.is_some() {
            return Ok(());
        }
        let (heard, signed_out) =
            (&record.heard, |words: &str| Setback { trouble: Trouble::SignedOut, words: words.into() });
        let at_start = evidence.signed_out.then(|| signed_out("It asks for a sign-in."));
        let at_exit = heard.fault.as_deref().filter(|fault| agent.means_signed_out(fault)).map(signed_out);
        record.setback = heard.ending().and_then(Ending::setback).or(at_start).or(at_exit);
        let has_just_ended = (heard.turns, &heard.turn) != (before.heard.turns, &before.heard.turn);
        if has_just_ended {
            // A sleep cuts every connection, which says nothing about the account.
            record.cut_off_by_nap =
                matches!(heard.ending(), Some(Ending::Failed(_) | Ending::Unavailable(_)))
                    && before.heard.is_mid_turn()
                    && !self.machine.naps_since(before.heard.changed).is_empty();
        }
        match (record.setback.clone(), heard.ending()) {
            (_, Some(_)) if record.cut_off_by_nap => Ok(()),
            (Some(setback), Some(_)) if has_just_ended => {
                self.accounts.strike(&record.account, setback, heard.changed).await
            }
            (Some(setback), None) if before.setback.is_none() => {
                self.accounts.strike(&record.account, setback, Time::now()).await
            }
            (None, Some(Ending::Said(_))) if has_just_ended => {
                self.accounts.serve(&record.account, heard.changed).await
            }
            _ => Ok(()),
        }
    }

    /// The user has trusted this repository in this very CLI, on another account.
    pub(super) async fn is_trusted_elsewhere(&self, record: &SessionRecord) -> Result<bool> {
        let has_run_there = |other: &SessionRecord| {
            (&other.agent, &other.project) == (&record.agent, &record.project)
                && other.account != record.account
                && other.task.is_some()
                && other.heard.prompted
        };
        Ok(record.has_moved
            || (record.task.is_some()
                && self.events.journal.latest_sessions().await?.iter().any(has_run_there)))
    }
}
