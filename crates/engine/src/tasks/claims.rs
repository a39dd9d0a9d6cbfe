//! Which task is next, and claims, which keep two agents from taking the same one.

use std::{cmp::Reverse, collections::HashSet, fs::File, sync::Arc};

use agentboard_model::{
    Change, Error, ErrorKind, NextTask, ProjectFile, Result, Stage, State, Task, TaskFields, TaskId, Time,
    Token, fields, holding_session, text::listed,
};
use agentboard_os::lock;
use agentboard_vault::{Edit, IndexedTask, TaskFile};
use tokio::task::block_in_place;

use super::Tasks;
use crate::{TaskAddress, events::RETRY};

impl Tasks {
    /// The first by order and then priority that can be worked on, and that nobody has.
    pub async fn next(
        &self,
        caller: &Token,
        project: &str,
        wanted: &NextTask,
        claim: bool,
    ) -> Result<Option<Task>> {
        let project = self.projects.find(project)?;
        let assignee = wanted.assignee.as_deref().map(fields::assignee).transpose()?;
        wanted.parent.iter().try_for_each(|parent| self.projects.require_parent(&project, parent, None))?;
        self.release_ended().await?;
        // Without a claim an agent is only asking, and its own task is an answer.
        let own = (caller.is_agent() && !claim).then(|| caller.holder());
        let mut runs = self.runs.unsettled().await?;
        runs.retain(|run| run.task.project == project.slug && run.is_open());
        let running: HashSet<&TaskId> = runs.iter().map(|run| &run.task.id).collect();
        let is_wanted = |task: &TaskFields| {
            is_free(&project, task, own.as_deref())
                && (wanted.parent.is_none() || wanted.parent == task.parent)
                && assignee.iter().all(|assignee| *assignee == task.assignee)
                && !running.contains(&task.id)
                && task.parallel.is_none()
        };
        let mut candidates: Vec<Arc<IndexedTask>> = block_in_place(|| {
            self.projects.vault.with_index(&project, |index| {
                index.tasks().filter(|it| is_wanted(&it.fields)).cloned().collect()
            })
        })?;
        let rank = |it: &TaskFields| (Reverse(it.priority), it.id.number());
        candidates.sort_unstable_by(|a, b| {
            a.fields.order.total_cmp(&b.fields.order).then_with(|| rank(&a.fields).cmp(&rank(&b.fields)))
        });
        let projects = self.projects.all_from(&project)?;
        // One whose file cannot be read may well be unfinished.
        let is_open = |id| match self.projects.indexed(&projects, id) {
            Some((project, task)) => !project.is_finished(&task.fields.status),
            None => self.projects.vault.with_index(&project, |index| index.is_damaged(id)).unwrap_or(true),
        };
        for candidate in candidates.iter().filter(|it| !it.fields.blocked_by.iter().any(is_open)) {
            let address = TaskAddress::new(&project.slug, &candidate.fields.id);
            if self.take(caller, &address, own.as_deref(), claim).await? {
                return Ok(Some(Task { body: None, subtasks: None, ..self.as_it_is(&address).await? }));
            }
        }
        Ok(None)
    }

    /// Puts it back for another agent to take.
    pub async fn release(&self, caller: &Token, address: &TaskAddress) -> Result<()> {
        let edit =
            Edit { claim: Some(None), hand_in: (!caller.is_agent()).then_some(false), ..Edit::default() };
        self.write_as_holder(caller, address, edit).await
    }

    /// An agent may not move a task that another has.
    pub(super) async fn write_as_holder(
        &self,
        caller: &Token,
        address: &TaskAddress,
        edit: Edit,
    ) -> Result<()> {
        self.release_ended().await?;
        self.write_if(caller, address, edit, |task| refuse_claimed(caller, &task.fields)).await
    }

    /// For an agent that is leaving.
    pub async fn release_all(&self, caller: &Token) -> Result<()> {
        for (address, _) in self.claims()?.iter().filter(|(_, holder)| *holder == caller.holder()) {
            self.release(caller, address).await?;
        }
        Ok(())
    }

    /// The task files of a project that cannot be read, and so are never next.
    pub fn damaged(&self, project: &str) -> Result<Vec<Error>> {
        self.projects.vault.with_index(&self.projects.find(project)?, |index| index.damaged())
    }

    /// Ends the claims of each session that has ended.
    pub(crate) async fn tend_claims(self) {
        let mut listener = self.events.listen();
        loop {
            match self.release_ended().await {
                Ok(()) => {
                    listener
                        .until(|change| matches!(change, Change::Session { state: State::Exited, .. }))
                        .await
                }
                Err(_) => tokio::time::sleep(RETRY).await,
            }
        }
    }

    /// The task of the caller's run, or else the one that it has claimed.
    pub(super) async fn own_task(&self, caller: &Token) -> Result<TaskAddress> {
        if let Some((project, id)) =
            self.sessions.of_caller(caller).await?.and_then(|own| Some((own.project, own.task?)))
        {
            return Ok(TaskAddress { project, id });
        }
        let mut own = self.claims()?;
        own.retain(|(_, holder)| *holder == caller.holder());
        let ids: Vec<&TaskId> = own.iter().map(|(address, _)| &address.id).collect();
        match ids.len() {
            1 => Ok(own.remove(0).0),
            0 => Err(Error::usage("You have no task of your own.").hint("Give its id.")),
            _ => Err(Error::usage(format!("You have claimed {}.", listed(&ids))).hint("Give the id of one.")),
        }
    }

    /// Whether its file, and not only the index, says that it is free. No run can begin in between.
    async fn take(
        &self,
        caller: &Token,
        address: &TaskAddress,
        own: Option<&str>,
        claim: bool,
    ) -> Result<bool> {
        let Ok((_turn, task, run)) = self.runs.take(address).await else { return Ok(false) };
        let project = &task.project;
        if run.is_some_and(|run| run.is_open()) || !is_free(project, &task.file.fields, own) {
            return Ok(false);
        } else if !claim {
            return Ok(true);
        }
        let status =
            project.status_for(Stage::InProgress).filter(|it| !project.is_finished(it)).map(str::to_owned);
        let edit = Edit { claim: Some(Some(caller.holder())), status, ..Edit::default() };
        // Another daemon may share the vault.
        match self
            .write_if(caller, address, edit, |now| {
                is_free(project, &now.fields, None).then_some(()).ok_or_else(taken)
            })
            .await
        {
            Err(error) if error.kind == ErrorKind::NotFound => Ok(false),
            written => written.map(|()| true),
        }
    }

    async fn release_ended(&self) -> Result<()> {
        for (address, holder) in self.claims()? {
            // One that we know nothing of may be on another machine.
            let has_ended = match holding_session(&holder) {
                Some(id) => self.events.journal.session(&id).await?.is_some_and(|session| !session.is_live()),
                None => {
                    File::open(self.machine.home.presence(&holder)).is_ok_and(|file| !lock::is_held(&file))
                }
            };
            if has_ended {
                let edit = Edit { claim: Some(None), ..Edit::default() };
                let is_still = |task: &TaskFile| {
                    (task.fields.claimed_by.as_ref() == Some(&holder)).then_some(()).ok_or_else(taken)
                };
                // One that cannot be written now is released the next time.
                let _ = self.write_if(&Token::default().lent_to(&holder), &address, edit, is_still).await;
            }
        }
        Ok(())
    }

    /// With who holds each.
    fn claims(&self) -> Result<Vec<(TaskAddress, String)>> {
        let (mut claims, vault, now) = (Vec::new(), &self.projects.vault, Time::now());
        for project in vault.projects()?.items {
            let claim = |TaskFields { id, .. }: &_, holder: &str| {
                (TaskAddress::new(&project.slug, id), holder.to_owned())
            };
            block_in_place(|| {
                vault.with_index(&project, |index| {
                    claims.extend(
                        index.tasks().filter_map(|it| Some(claim(&it.fields, it.fields.claimant(now)?))),
                    )
                })
            })?;
        }
        Ok(claims)
    }
}

pub(crate) fn refuse_claimed(caller: &Token, task: &TaskFields) -> Result<()> {
    match task.claimant(Time::now()).filter(|holder| caller.is_agent() && *holder != caller.holder()) {
        Some(other) => Err(Error::refused(format!("{} is claimed by {other}.", task.id))
            .hint("Comment on it, or have a person release it.")),
        None => Ok(()),
    }
}

/// `own` is a holder whose claim does not count.
fn is_free(project: &ProjectFile, task: &TaskFields, own: Option<&str>) -> bool {
    let is_claimed =
        task.claimed_by.is_some() && task.claimant(Time::now()).is_some_and(|holder| Some(holder) != own);
    !(project.is_finished(&task.status)
        || task.blocked
        || task.archived
        || task.handed_in.is_some()
        || is_claimed)
}

fn taken() -> Error {
    Error::not_found("It has just been taken.")
}
