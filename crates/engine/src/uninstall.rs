//! Taking back all that agentboard has put outside its home. The home itself is for the caller to delete, once the
//! daemon has stopped.

use std::sync::Arc;

use agentboard_agents::Agent;
use agentboard_model::{Error, QueueChange, Result, Sweep, Token, Uninstall, Uninstalled};

use crate::{Cleanup, Flows, Machine, Queue, Sessions};

pub struct Uninstaller {
    pub(crate) machine: Arc<Machine>,
    pub(crate) sessions: Sessions,
    pub(crate) queue: Queue,
    pub(crate) cleanup: Cleanup,
    pub(crate) flows: Flows,
}

impl Uninstaller {
    /// It changes nothing if that would remove unmerged work. After any other failure it can be repeated.
    pub async fn uninstall(&self, caller: &Token, Uninstall { keep_data }: Uninstall) -> Result<Uninstalled> {
        let mut report = Uninstalled::default();
        if !keep_data {
            self.refuse_unmerged().await?;
        }
        let queue = self.queue.status().await?;
        if queue.running + queue.queued > 0 {
            self.queue.change(QueueChange { paused: Some(true), ..QueueChange::default() }).await?;
            report.kept.extend(keep_data.then(|| "Tasks that were under way are paused.".into()));
        }
        for run in self.flows.events.journal.open_flow_runs().await? {
            self.flows.stop(&run.id).await?;
        }
        for session in self.sessions.live().await? {
            self.sessions.stop(&session.id).await?;
        }
        if !keep_data {
            // Their agents may have worked until they were stopped.
            self.refuse_unmerged().await?;
            for session in self.sessions.listed().await?.iter().filter(|it| it.worktree.is_some()) {
                let reason = self.sessions.remove(&session.id, true).await?.reason;
                report.removed.push(format!("The session {}: {reason}", session.id));
            }
            self.cleanup.sweep(None, Some(Sweep::default())).await?;
            for secret in self.flows.secrets.list() {
                match self.flows.secrets.remove(caller, &secret.name).await {
                    Ok(_) => report.removed.push(format!("The secret {}", secret.name)),
                    Err(error) => report.kept.push(error.message),
                }
            }
        }
        for dir in self.sessions.skills.take_all_back().await? {
            report.removed.push(format!("Links to skills in {}", dir.display()));
        }
        for agent in self.equipped_agents().await {
            let taken =
                agent.take_all_back(&self.machine.surroundings_of(&agent).await, &self.machine.home).await?;
            report.removed.extend(taken.removed);
            report.kept.extend(taken.kept);
        }
        Ok(report)
    }

    /// Each on each account, and in each other folder that a group's variables give it.
    async fn equipped_agents(&self) -> Vec<Agent> {
        let settings = self.machine.settings();
        let mut agents = Agent::on_all_accounts(&settings);
        for variables in settings.groups.keys().flat_map(|name| self.machine.group_variables(Some(name))) {
            let moved = Agent::all(&settings).into_iter().filter(|it| it.is_moved_by(&variables));
            agents.extend(moved.map(|agent| agent.with_variables(variables.clone(), &settings)));
        }
        agents
    }

    async fn refuse_unmerged(&self) -> Result<()> {
        let leftovers = self.cleanup.sweep(None, None).await?.into_iter().filter(|it| !it.safe);
        let mut held: Vec<String> = leftovers.map(|it| format!("{}: {}", it.task, it.reason)).collect();
        for session in self.sessions.listed().await? {
            if let Some(own) = &session.worktree
                && !self.sessions.has_landed(own).await?
            {
                held.push(format!(
                    "The session {}: It holds work that is not on {}.",
                    session.id, own.target
                ));
            }
        }
        if held.is_empty() {
            return Ok(());
        }
        Err(Error::refused(format!("Nothing was removed, since work may be lost.\n{}", held.join("\n")))
            .hint("Merge or discard it, or keep it with --keep-data."))
    }
}
