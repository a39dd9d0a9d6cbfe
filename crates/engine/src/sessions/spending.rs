//! Keeping sessions to their budgets. For a run that is at work, the queue does that.

use std::collections::HashSet;

use agentboard_agents::Agent;
use agentboard_journal::SessionRecord;
use agentboard_model::{Change, Driver, Result, SHELL, SessionId, State, budget};

use super::Sessions;
use crate::events::RETRY;

impl Sessions {
    /// Refuses what would start a turn on an account that its project has since ruled out, or past a budget.
    pub(crate) async fn require_leave(&self, record: &SessionRecord) -> Result<()> {
        if record.agent == SHELL || record.local.is_some() || record.errand.is_some() {
            return Ok(());
        }
        let agent = Agent::on(&record.agent, &record.account, &self.machine.settings());
        self.accounts.require_allowed(record.project.as_deref(), &agent)?;
        self.budgets.require_room_for(record.spender()).await
    }

    pub(crate) async fn keep_to_budgets(self) {
        let (mut listener, mut interrupted) = (self.events.listen(), HashSet::new());
        loop {
            match self.interrupt_overspenders(&mut interrupted).await {
                Ok(()) => {
                    listener
                        .until(|change| {
                            matches!(
                                change,
                                Change::Usage { .. }
                                    | Change::Settings
                                    | Change::Session { state: State::Working, .. }
                            )
                        })
                        .await
                }
                Err(_) => tokio::time::sleep(RETRY).await,
            }
        }
    }

    /// `interrupted` has the turns that have been, since a second Escape would open a menu.
    async fn interrupt_overspenders(&self, interrupted: &mut HashSet<(SessionId, u64)>) -> Result<()> {
        if self.machine.settings().budgets.is_empty() {
            return Ok(());
        }
        let mut sessions = self.live().await?;
        sessions.retain(|it| {
            it.task.is_none() && it.local.is_none() && it.driver != Driver::Screen && it.heard.is_mid_turn()
        });
        interrupted.retain(|(id, turn)| sessions.iter().any(|it| (&it.id, it.heard.turns) == (id, *turn)));
        let statuses = self.budgets.statuses(&Vec::from_iter(sessions.iter().map(SessionRecord::spender)));
        for session in sessions.iter().filter(|session| session.state == State::Working) {
            let Some(hold) = budget::hold(&statuses, &session.spender()) else { continue };
            let turn = (session.id.clone(), session.heard.turns);
            // Its turn may have just ended. If it works on instead, its next response brings us back here.
            if !interrupted.contains(&turn) && self.interrupt(&session.id).await.is_ok() {
                interrupted.insert(turn);
                self.amend(&session.id, |record| {
                    record.warning = Some(format!("Its turn was interrupted. {}", hold.message))
                })
                .await?;
            }
        }
        Ok(())
    }
}
