//! Being a host: the tasks that another board places here. Each is a task of our own, in a project that is kept for
//! that board's, and is known to it by a key.

use std::{path::PathBuf, sync::Arc};

use agentboard_model::{
    Error, NewProject, NewTask, ProjectChange, Result, TaskOptions, Token,
    host::{Assignment, GuestProject, VisitReport, require_plain, visit_branch},
};

use crate::{Bin, Machine, Projects, Runs, TaskAddress, Todos, turns::Turns};

pub struct Guests {
    pub(crate) machine: Arc<Machine>,
    pub(crate) projects: Projects,
    pub(crate) runs: Runs,
    pub(crate) todos: Todos,
    pub(crate) bin: Bin,
    pub(crate) turns: Turns,
}

impl Guests {
    /// Returns where its repository is.
    pub async fn make_project(&self, name: &str, GuestProject { setup }: GuestProject) -> Result<PathBuf> {
        let (path, _turn) = (self.folder(name)?, self.turns.take(name).await);
        self.machine.git().await.make_guest(&path).await?;
        let settings =
            ProjectChange { setup: Some(setup), lfs: Some(Some(false)), ..ProjectChange::default() };
        self.projects.add(NewProject { path: Some(path.clone()), settings, ..NewProject::default() }).await?;
        Ok(path)
    }

    pub async fn assign(&self, caller: &Token, key: &str, assignment: Assignment) -> Result<VisitReport> {
        let _turn = self.turns.take(key).await;
        let address = match self.find(key).await? {
            Some(address) => address,
            None if assignment.is_new => self.create(caller, key, &assignment).await?,
            None => return Err(gone()),
        };
        self.runs.receive(caller, &address, key, assignment).await?;
        self.runs.report(&address, key).await
    }

    pub async fn report(&self, key: &str) -> Result<VisitReport> {
        self.runs.report(&self.find(key).await?.ok_or_else(gone)?, key).await
    }

    /// Ends its agent. Its work is kept.
    pub async fn recall(&self, key: &str) -> Result<VisitReport> {
        let _turn = self.turns.take(key).await;
        let address = self.find(key).await?.ok_or_else(gone)?;
        if self.runs.require_run(&address).await.is_ok_and(|run| !run.phase.is_over()) {
            self.runs.stop(&address).await?;
        }
        self.runs.report(&address, key).await
    }

    /// Its work is saved here too, as that of any task that is discarded.
    pub async fn dismiss(&self, caller: &Token, key: &str) -> Result<()> {
        let _turn = self.turns.take(key).await;
        let Some(address) = self.find(key).await? else { return Ok(()) };
        if self.runs.require_run(&address).await.is_ok_and(|run| run.is_open()) {
            self.runs.discard(&address).await?;
        }
        let repository = self.projects.repository(address.project.as_deref().unwrap_or_default()).await?;
        repository.delete_branch(&visit_branch(key)).await?;
        self.bin.delete_task(caller, &address).await.map(drop)
    }

    async fn create(&self, caller: &Token, key: &str, it: &Assignment) -> Result<TaskAddress> {
        let project = self.projects.holding(&self.folder(&it.project)?).ok_or_else(gone)?;
        let options = TaskOptions {
            agent: it.agent.clone(),
            model: Some(it.model),
            base: Some(visit_branch(key)),
            worktree: Some(true),
            time_limit: Some(it.time_limit),
            ..TaskOptions::default()
        };
        let new = NewTask { title: it.title.clone(), options, ..NewTask::default() };
        let made = self
            .todos
            .create_once::<Error>(caller, &format!("visit/{key}"), project, new, async { Ok(()) })
            .await?;
        Ok(made.task.name().into())
    }

    async fn find(&self, key: &str) -> Result<Option<TaskAddress>> {
        require_plain("a visit", key)?;
        Ok(self.todos.keyed(&format!("visit/{key}")).await?.map(|task| task.name().into()))
    }

    fn folder(&self, name: &str) -> Result<PathBuf> {
        require_plain("a guest project", name).map(|()| self.machine.home.guests().join(name))
    }
}

fn gone() -> Error {
    Error::not_found("Its task has been deleted there.")
}
