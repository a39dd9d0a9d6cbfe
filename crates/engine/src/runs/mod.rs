//! Runs: one attempt at a task, from the queue to the target branch.
//!
//! A run changes only in its task's turn. `record` moves it between phases and stores it; `driver` is its
//! loop, which takes one step of `workspace`, `work`, `check` or `landing` at a time; `start`, `changes`,
//! `review`, `merge` and `removal` are what a person can ask for.

mod adopting;
mod changes;
mod check;
mod checkout;
mod cleaning;
mod collecting;
mod cross_review;
mod driver;
mod fetching;
mod forecast;
mod furnishing;
mod hints;
mod hosting;
mod jobs;
mod landing;
mod merge;
mod mirror;
mod naming;
mod opening;
mod placing;
mod plan;
mod preview;
mod publishing;
mod pulls;
mod race;
mod record;
mod removal;
mod review;
mod scores;
mod shelving;
mod start;
mod suspension;
mod teardown;
mod telling;
mod trial;
mod updating;
mod verdicts;
mod work;
mod workspace;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use agentboard_agents::Agent;
use agentboard_journal::{Flag, RunRecord, TaskRef};
use agentboard_model::{Error, ErrorKind, Phase, Result, Run, RunId, Time};
pub(crate) use furnishing::furnish;
use parking_lot::Mutex;
pub(crate) use plan::Plan;
pub(crate) use record::with_output;
pub(crate) use teardown::require_unused;
pub(crate) use workspace::byproducts_of;

use crate::{
    Accounts, Events, Hosts, Machine, Projects, Sessions, TaskAddress,
    projects::Located,
    turns::{Turn, Turns},
};

#[derive(Clone)]
pub struct Runs {
    machine: Arc<Machine>,
    events: Events,
    projects: Projects,
    sessions: Sessions,
    accounts: Accounts,
    pub(crate) hosts: Hosts,
    turns: Turns,
    /// The runs whose loop is running.
    loops: Arc<Mutex<HashSet<RunId>>>,
    fetches: fetching::Fetches,
    /// When each run's pull request is next looked at. One that is not here is due.
    looks: Arc<Mutex<HashMap<RunId, Time>>>,
    pub(crate) conflicts: forecast::Conflicts,
}

impl Runs {
    pub(crate) fn new(
        machine: Arc<Machine>,
        events: Events,
        projects: Projects,
        sessions: Sessions,
        accounts: Accounts,
    ) -> Self {
        let (turns, loops, fetches, looks, conflicts) = Default::default();
        let hosts = sessions.hosts.clone();
        Self { machine, events, projects, sessions, accounts, hosts, turns, loops, fetches, looks, conflicts }
    }

    pub(crate) async fn latest(&self, task: &Located) -> Result<Option<RunRecord>> {
        Ok(self.attempts(&self.reference(task)).await?.pop())
    }

    /// The task's runs, the latest first.
    pub async fn list(&self, address: &TaskAddress) -> Result<Vec<Run>> {
        let task = match self.projects.locate(address) {
            Ok(task) => self.reference(&task),
            Err(_) => self.require_run(address).await?.task,
        };
        Ok(self.attempts(&task).await?.iter().rev().map(|run| run.view(Time::now())).collect())
    }

    /// The latest run of each task id, whether or not the task still exists.
    pub(crate) async fn latest_in(&self, project: &str) -> Result<Vec<RunRecord>> {
        self.events.journal.latest_runs(&self.vault_name(), project).await
    }

    pub(crate) async fn unsettled(&self) -> Result<Vec<RunRecord>> {
        self.events.journal.unsettled_runs(&self.vault_name()).await
    }

    /// New tasks are numbered above this, so that none takes the id of a deleted one that has run.
    pub(crate) async fn highest_task_number(&self, project: &str) -> Result<u64> {
        let ids = self.events.journal.tasks_with_runs(&self.vault_name(), project).await?;
        Ok(ids.iter().map(|id| id.number()).max().unwrap_or(0))
    }

    /// Takes the task's turn, and returns its latest run, if it has one.
    pub(crate) async fn take(&self, address: &TaskAddress) -> Result<(Turn, Located, Option<RunRecord>)> {
        let turn = self.turn(&self.reference(&self.projects.locate(address)?)).await;
        let task = self.projects.locate(address)?;
        let run = self.latest(&task).await?;
        Ok((turn, task, run))
    }

    /// The same for a task that must have a run, which is first brought up to date with its agent.
    async fn take_run(&self, address: &TaskAddress) -> Result<(Turn, RunRecord)> {
        let turn = self.turn(&self.require_run(address).await?.task).await;
        let mut run = self.require_run(address).await?;
        // An agent that cannot be looked at can still be stopped.
        if let Err(error) = self.follow(&mut run).await {
            tracing::warn!("{} is not up to date: {error}", address.id);
            run = self.load(&run.id).await?;
        }
        Ok((turn, run))
    }

    pub(crate) async fn require_run(&self, address: &TaskAddress) -> Result<RunRecord> {
        match self.projects.locate(address) {
            Ok(task) => self.latest(&task).await?.ok_or_else(|| never_ran(address)),
            Err(error) if error.kind == ErrorKind::Usage => Err(error),
            Err(error) => self.orphan(address).await?.ok_or(error),
        }
    }

    /// The run of a task whose file is gone or damaged, if it still has an agent or any work to deal with.
    pub(crate) async fn orphan(&self, address: &TaskAddress) -> Result<Option<RunRecord>> {
        for project in self.projects.named_or_all(address.project.as_deref())?.items {
            let mut runs =
                self.events.journal.runs_of(&self.vault_name(), &project.slug, &address.id).await?;
            if let Some(run) =
                runs.pop().filter(|run| run.is_open() || run.workspace.is_some() || run.saved.is_some())
            {
                return Ok(Some(run));
            }
        }
        Ok(None)
    }

    /// Has the runs of a group that is renamed follow it.
    pub(crate) async fn regroup(
        &self,
        rename: impl Fn(&Option<String>) -> Option<Option<String>>,
    ) -> Result<()> {
        for run in self.unsettled().await?.iter().filter(|run| rename(&run.options.group).is_some()) {
            let _turn = self.turn(&run.task).await;
            let mut run = self.load(&run.id).await?;
            run.options.group = rename(&run.options.group).unwrap_or(run.options.group);
            self.save(&mut run).await?;
        }
        Ok(())
    }

    /// Nothing may run out of sight.
    fn refuse_archived(&self, address: &TaskAddress) -> Result<()> {
        if !self.projects.locate(address).is_ok_and(|task| task.file.fields.archived) {
            return Ok(());
        }
        let id = &address.id;
        Err(Error::refused(format!("{id} is archived."))
            .hint(format!("Restore it first: `agentboard task restore {id}`.")))
    }

    fn agent_of(&self, run: &RunRecord) -> Agent {
        Agent::on(&run.agent, &run.account, &self.machine.settings())
    }

    pub(crate) async fn turn(&self, task: &TaskRef) -> Turn {
        self.turns.take(format!("{}/{}", task.project, task.id)).await
    }

    async fn load(&self, id: &RunId) -> Result<RunRecord> {
        self.events.journal.run(id).await?.ok_or_else(|| Error::not_found(format!("There is no run {id}.")))
    }

    /// The runs of this very task, oldest first.
    async fn attempts(&self, task: &TaskRef) -> Result<Vec<RunRecord>> {
        Ok(self.history(task).await?.into_iter().filter(|run| run.task == *task).collect())
    }

    /// Every run under this id, oldest first, those of deleted tasks included.
    async fn history(&self, task: &TaskRef) -> Result<Vec<RunRecord>> {
        self.events.journal.runs_of(&task.vault, &task.project, &task.id).await
    }

    fn reference(&self, Located { project, file }: &Located) -> TaskRef {
        let (id, created) = (file.fields.id.clone(), file.fields.created);
        TaskRef { vault: self.vault_name(), project: project.slug.clone(), id, created }
    }

    /// The home's own vault has no name, so its runs still match after the home has moved.
    fn vault_name(&self) -> String {
        let root = self.projects.vault.root();
        if root == self.machine.home.root().join("vault") {
            String::new()
        } else {
            root.display().to_string()
        }
    }
}

fn never_ran(TaskAddress { id, .. }: &TaskAddress) -> Error {
    Error::refused(format!("{id} has not run yet."))
        .hint(format!("Start it with `agentboard task queue {id}`."))
}

/// Its reason, with the next step.
fn explained(run: &RunRecord) -> String {
    run.hint.as_ref().map_or(run.reason.clone(), |hint| format!("{} {hint}", run.reason))
}

/// Refuses because of the run's phase. `action` completes "… cannot be …".
fn not_now(run: &RunRecord, action: &str) -> Error {
    let id = &run.task.id;
    let hint = match run.phase {
        Phase::Landed => format!("For further work, follow it up: `agentboard task follow-up {id} TEXT`."),
        Phase::Discarded => {
            format!("`agentboard task undo {id}` brings it back; `agentboard task retry {id}` starts anew.")
        }
        Phase::Failed | Phase::Stopped => {
            format!(
                "`agentboard task retry {id}` runs it again; `agentboard task check {id}` takes its work as it is."
            )
        }
        Phase::Blocked if run.flag == Some(Flag::Unfinished) => {
            format!(
                "Answer with `agentboard task comment {id} TEXT --send`, or take its work as it is with `agentboard task check {id}`."
            )
        }
        Phase::Blocked | Phase::Ready => {
            run.hint.clone().unwrap_or(format!("`agentboard task show {id}` says more."))
        }
        _ => format!(
            "Wait for it with `agentboard task wait {id}`, or stop it with `agentboard task stop {id}`."
        ),
    };
    let why = if run.phase.needs_person() { format!(" {}", run.reason) } else { String::new() };
    Error::refused(format!("{id} cannot be {action} while its run {}.{why}", run.phase.as_verb())).hint(hint)
}
