//! Tasks as callers see them: the file, joined with the latest run.

mod edit;
mod moving;
mod view;

use std::{collections::HashMap, sync::Arc};

use agentboard_journal::RunRecord;
use agentboard_model::{Error, ErrorKind, Result, Task, TaskName};
use agentboard_vault::{Listing, TaskFile};
use tokio::task::block_in_place;

use crate::{Events, Machine, Projects, Queue, Runs, TaskAddress, projects::Located};

const NO_FILE: &str = "Its file is missing or damaged.";

#[derive(Clone)]
pub struct Tasks {
    machine: Arc<Machine>,
    events: Events,
    projects: Projects,
    runs: Runs,
    queue: Queue,
}

impl Tasks {
    pub(crate) fn new(
        machine: Arc<Machine>,
        events: Events,
        projects: Projects,
        runs: Runs,
        queue: Queue,
    ) -> Self {
        Self { machine, events, projects, runs, queue }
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
            for fields in files.items {
                let run = runs.remove(&(fields.id.clone(), fields.created));
                tasks.push(view::task(&project, fields, run, runnable));
            }
            let mut orphans: Vec<RunRecord> = runs.into_values().filter(RunRecord::is_open).collect();
            orphans.sort_by_key(|run| run.created);
            tasks.extend(orphans.into_iter().map(|run| view::orphan(run, NO_FILE)));
            damaged.extend(files.damaged);
        }
        Ok((tasks, damaged))
    }

    /// Those whose title, description and comments between them have every word of the text.
    pub fn search(&self, project: Option<&str>, text: &str) -> Result<Vec<TaskName>> {
        let words: Vec<String> = text.split_whitespace().map(str::to_lowercase).collect();
        let mut found = Vec::new();
        for project in self.projects.named_or_all(project)?.items {
            let ids = block_in_place(|| self.projects.vault.search(&project, &words))?;
            found.extend(ids.into_iter().map(|id| TaskName { project: project.slug.clone(), id }));
        }
        Ok(found)
    }

    /// The slug of the project that holds this folder, if one does.
    pub fn project_at(&self, dir: &std::path::Path) -> Option<String> {
        self.projects.holding(dir).map(|project| project.slug)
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
        // The run first: its file is then at least as new, or the run says what the file will be told.
        let run = self.runs.latest(&self.projects.locate(address)?).await?;
        let Located { project, file: TaskFile { fields, body } } = self.projects.locate(address)?;
        Ok(Task { body: Some(body), ..view::task(&project, fields, run, self.is_runnable(&project.slug)) })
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
