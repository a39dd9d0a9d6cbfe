//! Which task is next, and claims, which keep two agents from taking the same one.

use std::{cmp::Reverse, collections::HashSet, sync::Arc};

use agentboard_model::{
    Change, Error, ErrorKind, NextTask, ProjectFile, Result, Stage, State, Task, TaskFields, TaskId, Time,
    Token, fields, holding_session, text::listed,
};
use agentboard_vault::{Edit, IndexedTask};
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
        let mut runs = self.runs.unsettled().await?;
        runs.retain(|run| run.task.project == project.slug && run.is_open());
        let running: HashSet<&TaskId> = runs.iter().map(|run| &run.task.id).collect();
        let is_wanted = |task: &TaskFields| {
            is_free(&project, task)
                && (wanted.parent.is_none() || wanted.parent == task.parent)
                && assignee.iter().all(|assignee| *assignee == task.assignee)
                && !running.contains(&task.id)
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
        let is_open = |id| {
            self.projects
                .indexed(&projects, id)
                .is_some_and(|(project, it)| !project.is_finished(&it.fields.status))
        };
        for candidate in candidates.iter().filter(|it| !it.fields.blocked_by.iter().any(is_open)) {
            let address =
                TaskAddress { project: Some(project.slug.clone()), id: candidate.fields.id.clone() };
            if self.take(caller, &address, claim).await? {
                return Ok(Some(Task { body: None, subtasks: None, ..self.as_it_is(&address).await? }));
            }
        }
        Ok(None)
    }

    /// Puts it back for another agent to take.
    pub async fn release(&self, caller: &Token, address: &TaskAddress) -> Result<()> {
        let holder = caller.holder();
        self.write_if(caller, address, Edit { claim: Some(None), ..Edit::default() }, |task| {
            match task
                .fields
                .claimant(Time::now())
                .filter(|claimant| caller.is_agent() && *claimant != holder)
            {
                Some(other) => Err(Error::refused(format!("{} is claimed by {other}.", address.id))
                    .hint("A person can release it.")),
                None => Ok(()),
            }
        })
        .await
    }

    /// For an agent that is leaving.
    pub async fn release_all(&self, caller: &Token) -> Result<()> {
        for (address, _) in self.claims()?.iter().filter(|(_, holder)| *holder == caller.holder()) {
            self.release(caller, address).await?;
        }
        Ok(())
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
    async fn take(&self, caller: &Token, address: &TaskAddress, claim: bool) -> Result<bool> {
        let Ok((_turn, task, run)) = self.runs.take(address).await else { return Ok(false) };
        let project = &task.project;
        if run.is_some_and(|run| run.is_open()) || !is_free(project, &task.file.fields) {
            return Ok(false);
        } else if !claim {
            return Ok(true);
        }
        let status =
            project.status_for(Stage::InProgress).filter(|it| !project.is_finished(it)).map(str::to_owned);
        let edit = Edit { claim: Some(Some(caller.holder())), status, ..Edit::default() };
        // Another daemon may share the vault.
        let taken = || Error::not_found("It has just been taken.");
        match self
            .write_if(caller, address, edit, |now| {
                is_free(project, &now.fields).then_some(()).ok_or_else(taken)
            })
            .await
        {
            Err(error) if error.kind == ErrorKind::NotFound => Ok(false),
            written => written.map(|()| true),
        }
    }

    async fn release_ended(&self) -> Result<()> {
        for (address, holder) in self.claims()? {
            // One that we have no record of may be another machine's.
            let Some(id) = holding_session(&holder) else { continue };
            if self.events.journal.session(&id).await?.is_some_and(|session| !session.is_live()) {
                self.release(&Token { session: Some(id), ..Token::default() }, &address).await?;
            }
        }
        Ok(())
    }

    /// With who holds each.
    fn claims(&self) -> Result<Vec<(TaskAddress, String)>> {
        let (mut claims, vault, now) = (Vec::new(), &self.projects.vault, Time::now());
        for project in vault.projects()?.items {
            let claim = |TaskFields { id, .. }: &_, holder: &str| {
                (
                    TaskAddress { project: Some(project.slug.clone()), id: TaskId::clone(id) },
                    holder.to_owned(),
                )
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

fn is_free(project: &ProjectFile, task: &TaskFields) -> bool {
    let is_taken =
        task.handed_in.is_some() || (task.claimed_by.is_some() && task.claimant(Time::now()).is_some());
    !(project.is_finished(&task.status) || task.blocked || task.archived || is_taken)
}
