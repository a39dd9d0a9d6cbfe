//! Tasks as callers see them: the file, joined with the latest run.

mod batches;
mod claims;
mod control;
mod edit;
mod merging;
mod moving;
mod status;
mod summary;
mod view;

use std::{collections::HashMap, sync::Arc};

use agentboard_journal::RunRecord;
use agentboard_model::{
    Action, Error, ErrorKind, Phase, Progress, Result, Task, TaskFilter, TaskName, text::listed,
};
use agentboard_vault::{Listing, TaskFile};
use tokio::{sync::Mutex, task::block_in_place};

pub(crate) use claims::refuse_claimed;

use crate::{Events, Ledger, Machine, Projects, Queue, Runs, Sessions, TaskAddress, projects::Located};

const NO_FILE: &str = "Its file is missing or damaged.";

#[derive(Clone)]
pub struct Tasks {
    machine: Arc<Machine>,
    events: Events,
    projects: Projects,
    runs: Runs,
    queue: Queue,
    sessions: Sessions,
    ledger: Ledger,
    /// Held from looking for a cycle until the edit is written.
    relating: Arc<Mutex<()>>,
}

impl Tasks {
    pub(crate) fn new(
        machine: Arc<Machine>,
        events: Events,
        projects: Projects,
        runs: Runs,
        queue: Queue,
        sessions: Sessions,
        ledger: Ledger,
    ) -> Self {
        Self { machine, events, projects, runs, queue, sessions, ledger, relating: Arc::default() }
    }

    /// One project's tasks or all of them, without their bodies, and the files that could not be read.
    pub async fn list(&self, project: Option<&str>) -> Result<(Vec<Task>, Vec<Error>)> {
        let vault = &self.projects.vault;
        let Listing { items: projects, mut damaged } = self.projects.named_or_all(project)?;
        let mut tasks = Vec::new();
        for project in projects {
            // The runs first, for the reason given in `as_it_is`.
            let runs = self.runs.latest_in(&project.slug).await?.into_iter();
            let mut runs: HashMap<_, _> =
                runs.map(|run| ((run.task.id.clone(), run.task.created), run)).collect();
            let (files, runnable) =
                (block_in_place(|| vault.tasks(&project))?, self.is_runnable(&project.slug));
            let progress = vault.with_index(&project, |index| index.progress(&project))?;
            let first = tasks.len();
            for task in files.items {
                let (fields, question) = (task.fields.clone(), task.question.as_deref());
                let (run, subtask_progress) = (
                    runs.remove(&(fields.id.clone(), fields.created)),
                    progress.get(&fields.id).copied().unwrap_or_default(),
                );
                tasks.push(self.completed(Task {
                    subtask_progress,
                    ..view::task(&project, fields, question, run, runnable)
                }));
            }
            batches::sum_up_all(&project, &mut tasks[first..]);
            let mut orphans: Vec<RunRecord> = runs.into_values().filter(RunRecord::is_open).collect();
            orphans.sort_by_key(|run| run.created);
            tasks.extend(orphans.into_iter().map(|run| view::orphan(run, NO_FILE)));
            damaged.extend(files.damaged);
        }
        Ok((tasks, damaged))
    }

    /// Those that the filter admits, on all its pages.
    pub async fn filtered(
        &self,
        project: Option<&str>,
        filter: &TaskFilter,
    ) -> Result<(Vec<Task>, Vec<Error>)> {
        let holding = || Some(self.projects.holding(filter.dir.as_ref()?)?.slug);
        let (project, mut filter) = (project.map(str::to_owned).or_else(holding), filter.clone());
        let (mut tasks, damaged) = self.list(project.as_deref()).await?;
        if let Some(status) = filter.status.as_mut().filter(|it| !TaskFilter::STATES.contains(&it.as_str())) {
            let projects = self.projects.named_or_all(project.as_deref())?.items;
            let stray = tasks.iter().map(|task| task.fields.status.as_str()).filter(|it| it == status);
            let known =
                projects.iter().filter_map(|project| project.status_named(status)).chain(stray).next();
            // A project's own status wins over a phase of that name.
            if known.is_none()
                && let Ok(phase) = status.replace("needs you", "blocked").parse::<Phase>()
            {
                filter.status = None;
                tasks.retain(|task| {
                    filter.admits(task) && task.run.as_ref().is_some_and(|run| run.phase == phase)
                });
                return Ok((tasks, damaged));
            }
            *status = known.map(str::to_owned).ok_or_else(|| {
                let own = projects.iter().take(1).flat_map(|it| &it.statuses).map(|it| it.id.as_str());
                Error::usage(format!("There is no status `{status}`.")).hint(format!(
                    "Give one of {}; a run's phase, such as ready; or {}.",
                    listed(&own.collect::<Vec<_>>()),
                    listed(&TaskFilter::STATES)
                ))
            })?;
        }
        tasks.retain(|task| filter.admits(task));
        Ok((tasks, damaged))
    }

    /// The run is first brought up to date, so a caller never sees it lag behind what they just did.
    pub async fn get(&self, address: &TaskAddress) -> Result<Task> {
        if let Ok(task) = self.projects.locate(address)
            && let Some(run) = self.runs.latest(&task).await?
        {
            let caught_up =
                if run.is_waiting() { self.queue.pass().await } else { self.runs.catch_up(&run).await };
            // Its loop will try again, and the task is worth showing as it is.
            caught_up.unwrap_or_else(|error| tracing::warn!("{} is not up to date: {error}", address.id));
        }
        match self.as_it_is(address).await {
            Err(error) if error.kind != ErrorKind::Usage => {
                let cause =
                    if error.kind == ErrorKind::NotFound { "Its file is missing." } else { &error.message };
                let orphan = self.runs.orphan(address).await?.map(|run| view::orphan(run, cause));
                orphan.ok_or(error)
            }
            found => found,
        }
    }

    pub(crate) async fn as_it_is(&self, address: &TaskAddress) -> Result<Task> {
        let mut task = self.alone(address).await?;
        if task.is_batch() {
            let own = self.tasks_of(&task).await?;
            batches::sum_up(&self.projects.find(&task.project)?, &mut task, &Vec::from_iter(&own));
        }
        Ok(task)
    }

    /// A batch is then without what its tasks make of it.
    async fn alone(&self, address: &TaskAddress) -> Result<Task> {
        // The run first: its file is then at least as new, or the run says what the file will be told.
        let run = self.runs.latest(&self.projects.locate(address)?).await?;
        let Located { project, file: TaskFile { fields, body } } = self.projects.locate(address)?;
        let subtasks = block_in_place(|| {
            self.projects.vault.with_index(&project, |it| it.subtasks(&project, &fields.id))
        })?;
        let subtask_progress =
            Progress { done: subtasks.iter().filter(|it| it.done).count(), total: subtasks.len() };
        let task = view::task(&project, fields, body.question(), run, self.is_runnable(&project.slug));
        Ok(self.completed(Task { body: Some(body), subtasks: Some(subtasks), subtask_progress, ..task }))
    }

    /// With what only memory holds.
    fn completed(&self, mut task: Task) -> Task {
        let Some(run) = &task.run else {
            let is_free = task.subtask_progress.total == 0 && task.fields.assignee != "human";
            if is_free && !task.finished && task.actions.contains(&Action::Queue) {
                task.actions.push(Action::Race);
            }
            return task;
        };
        if run.phase == Phase::Ready
            && self.runs.race_at(&task.project, task.fields.parent.as_ref()).is_some()
        {
            task.actions.push(Action::Pick);
        }
        let name = TaskName { project: task.project.clone(), id: task.fields.id.clone() };
        let conflicts = if run.phase.is_over() { Vec::new() } else { self.runs.conflicts.of(&name) };
        Task { usage: self.ledger.book().of_task(&name), conflicts, ..task }
    }

    /// A task without a file, as a list has it.
    pub(crate) async fn open_orphan(&self, address: &TaskAddress) -> Option<Task> {
        let run = self.runs.orphan(address).await.ok()?.filter(RunRecord::is_open)?;
        Some(view::orphan(run, NO_FILE))
    }

    fn is_runnable(&self, project: &str) -> bool {
        self.projects.settings(project).path.is_some()
    }
}
