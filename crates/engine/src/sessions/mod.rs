//! Sessions: starting agents and shells in holders, and everything that is said to them or asked by them.
//!
//! A session's record changes only in its turn. Every operation first observes the holder, so it acts on
//! the present and not on what the watcher last saw.

mod account;
mod answering;
mod approvals;
mod arranging;
mod changing;
mod comeback;
mod copying;
mod dialogs;
mod discovery;
mod explain;
mod files;
mod following;
mod forwarding;
mod interrupting;
mod launch;
mod observe;
mod outbox;
mod previews;
#[cfg(test)]
mod recordings;
mod removal;
mod resuming;
mod sandbox;
mod sending;
mod servers;
mod settings;
mod spending;
mod starting;
mod teamwork;
mod timeline;
mod titles;
mod viewing;
mod witnesses;
mod worktrees;

use std::{collections::HashSet, path::PathBuf, sync::Arc};

use agentboard_hosts::Method;
use agentboard_journal::SessionRecord;
use agentboard_model::{Context, Error, Restart, Result, Session, SessionId, State, TaskId, host::on_host};
use agentboard_os::random_hex;
use agentboard_terminal::{Holder, Presence};
pub(crate) use observe::Observed;
use parking_lot::Mutex;
pub(crate) use previews::Previews;
pub(crate) use removal::UNDOABLE;
pub(crate) use teamwork::{Origin, ceiling, closed, outside};
pub use viewing::Attached;
pub(crate) use worktrees::own_worktree;

use crate::{Accounts, Budgets, Events, Hosts, Machine, Projects, Rules, Skills, Tokens, turns::Turns};

#[derive(Clone)]
pub struct Sessions {
    machine: Arc<Machine>,
    events: Events,
    tokens: Tokens,
    projects: Projects,
    rules: Rules,
    accounts: Accounts,
    budgets: Budgets,
    pub(crate) skills: Skills,
    pub(crate) hosts: Hosts,
    turns: Turns,
    /// Those that ended while there was no daemon, until they have been looked at.
    absentees: Arc<Mutex<HashSet<SessionId>>>,
    pub(crate) previews: Previews,
}

impl Sessions {
    pub(crate) fn new(
        machine: Arc<Machine>,
        events: Events,
        tokens: Tokens,
        projects: Projects,
        rules: Rules,
        accounts: Accounts,
        budgets: Budgets,
    ) -> Self {
        let (turns, absentees, previews): (_, _, Previews) = Default::default();
        let hosts = Hosts::new(machine.clone(), events.clone(), previews.clone());
        let skills = Skills::new(machine.clone(), events.clone(), projects.clone());
        Self {
            machine,
            events,
            tokens,
            projects,
            rules,
            accounts,
            budgets,
            skills,
            hosts,
            turns,
            absentees,
            previews,
        }
    }

    pub(crate) async fn live(&self) -> Result<Vec<SessionRecord>> {
        self.events.journal.live_sessions().await
    }

    /// In their order, without those that have been cleared.
    pub async fn list(&self, archived: bool) -> Result<Vec<Session>> {
        self.discover().await;
        self.known(archived).await
    }

    pub(crate) async fn known(&self, archived: bool) -> Result<Vec<Session>> {
        let mut sessions = Vec::new();
        for record in self.listed().await?.into_iter().filter(|record| record.archived == archived) {
            sessions.push(self.view(&record).await?);
        }
        sessions.extend(self.hosts.sessions().into_iter().filter(|session| session.archived == archived));
        Ok(sessions)
    }

    /// As it was last seen, here or on a host. None if it has been removed.
    pub(crate) async fn last_seen(&self, id: &SessionId) -> Result<Option<Session>> {
        match self.events.journal.session(id).await?.filter(|record| !record.is_removed()) {
            Some(record) => self.view(&record).await.map(Some),
            None => Ok(self.hosts.session(id)),
        }
    }

    pub async fn get(&self, id: &SessionId) -> Result<Session> {
        if on_host(id.as_str()).is_some() {
            let present = self.hosts.pass_on(None, Method::GET, ["sessions", id.as_str(), ""], &()).await;
            return present.or_else(|error| {
                self.hosts
                    .session(id)
                    .filter(|it| it.state == State::Unreachable || it.exit.is_some())
                    .ok_or(error)
            });
        }
        // While its holder or the disk fails us, what we last knew is still worth showing.
        let record = match self.current(id).await {
            Ok(observed) => observed.record,
            Err(_) => self.record(id).await?,
        };
        self.view(&record).await
    }

    /// Ends it and starts it again, in the same conversation if its agent can resume one.
    pub(crate) async fn restart(
        &self,
        id: &SessionId,
        Restart { prompt, fresh, set_up }: Restart,
    ) -> Result<Session> {
        let _turn = self.turns.take(id).await;
        let before = self.record(id).await?;
        if prompt.is_some() {
            self.require_leave(&before).await?;
        }
        if let Some(pane) = before.pane.as_ref().filter(|_| before.exit.is_none()) {
            return Err(discovery::runs_in_tmux(pane));
        }
        self.projects.require_allowed(&before.dir)?;
        self.require_equipment(&before).await?;
        if set_up {
            self.require_set_up_command(&before)?;
        }
        let mut record = self.end(id).await?;
        self.leave_tmux(&mut record);
        if let Some(own) = record.worktree.as_mut().filter(|_| set_up) {
            own.workspace.state = agentboard_journal::WorkspaceState::Made;
        }
        if fresh {
            record.heard.forget_conversation();
            (record.forks, record.warning) = (None, None);
        }
        self.launch(record, prompt.map(|text| (new_id().into(), text)), None).await?;
        self.view_if_started(&self.observe(id).await?.record).await
    }

    /// Returns once its program and all that it started are gone.
    pub async fn stop(&self, id: &SessionId) -> Result<Session> {
        let _turn = self.turns.take(id).await;
        let record = self.end(id).await?;
        self.view(&self.call_off_return(record).await?).await
    }

    /// Has a session that has ended begin a new conversation when it is next started.
    pub(crate) async fn forget_conversation(&self, id: &SessionId) -> Result<()> {
        self.amend(id, |record| record.heard.forget_conversation()).await
    }

    /// The session as it is this moment.
    pub(crate) async fn current(&self, id: &SessionId) -> Result<Observed> {
        let _turn = self.turns.take(id).await;
        self.observe(id).await
    }

    pub(crate) async fn record(&self, id: &SessionId) -> Result<SessionRecord> {
        let record = self.events.journal.session(id).await?;
        record.filter(|record| !record.is_removed()).ok_or_else(|| no_such_session(id))
    }

    pub(crate) async fn view(&self, record: &SessionRecord) -> Result<Session> {
        let outbox =
            if record.exit.is_none() { self.events.journal.outbox(&record.id).await? } else { Vec::new() };
        let spent = self.budgets.ledger.book().of_session(&record.id);
        let can_fork = agentboard_agents::can_fork(&record.agent, record.driver)
            && (record.heard.prompted || record.forks.is_some());
        Ok(Session { can_fork, ..record.view(self.holder(record).folder().to_owned(), outbox, spent) })
    }

    async fn view_if_started(&self, record: &SessionRecord) -> Result<Session> {
        match record.exit {
            Some(agentboard_model::Exit::NotStarted(_)) => Err(Error::failed(&record.reason)),
            _ => self.view(record).await,
        }
    }

    fn folder(&self, id: &SessionId) -> PathBuf {
        self.machine.home.sessions().join(id.as_str())
    }

    fn holder(&self, record: &SessionRecord) -> Holder {
        Holder::at(self.folder(&record.id).join(record.launch.to_string()))
    }

    async fn end(&self, id: &SessionId) -> Result<SessionRecord> {
        loop {
            let before = self.record(id).await?;
            let holder = self.holder(&before);
            if holder.presence() == Presence::NotStarted {
                // Its launch is on record, so it would otherwise start after we had stopped it.
                self.observe(id).await?;
            }
            holder.stop().await.context("stop the session")?;
            let record = self.observe(id).await?.record;
            // A set-up command may have just made way for its agent.
            if record.launch == before.launch {
                return Ok(record);
            }
        }
    }
}

pub(crate) fn new_id() -> String {
    random_hex(4)
}

fn no_such_session(id: &SessionId) -> Error {
    let task = TaskId::from(id.as_str());
    let of_task = task.parts().map(|_| format!(" For a task's, run `agentboard task attach {task}`."));
    let hint = format!("`agentboard session list` shows them.{}", of_task.unwrap_or_default());
    Error::not_found(format!("There is no session {id}.")).hint(hint)
}

fn ended(id: &SessionId) -> Error {
    Error::refused(format!("The session {id} has ended."))
        .hint(format!("`agentboard session read {id}` shows its output, and `agentboard session restart {id}` starts it again."))
}
