//! Tasks as callers see them: the file, joined with the latest run.

use std::collections::HashMap;

use agentboard_journal::{Flag, RunRecord};
use agentboard_model::{
    Change, Comment, Error, ErrorKind, NewComment, Phase, ProjectFile, Result, Scope, Task, TaskFields,
    TaskOptions, Time, Token, text::within_limit,
};
use agentboard_vault::{Edit, Listing, TaskFile};
use tokio::task::block_in_place;

use crate::{Events, Projects, Queue, Runs, TaskAddress, projects::Located};

#[derive(Clone)]
pub struct Tasks {
    events: Events,
    projects: Projects,
    runs: Runs,
    queue: Queue,
}

impl Tasks {
    pub(crate) fn new(events: Events, projects: Projects, runs: Runs, queue: Queue) -> Self {
        Self { events, projects, runs, queue }
    }

    /// One project's tasks or all of them, without their bodies, and the files that could not be read.
    pub async fn list(&self, project: Option<&str>) -> Result<(Vec<Task>, Vec<Error>)> {
        let vault = &self.projects.vault;
        let Listing { items: projects, mut damaged } = self.projects.named_or_all(project)?;
        let mut tasks = Vec::new();
        for project in projects {
            let files = block_in_place(|| vault.tasks(&project))?;
            let runs = self.runs.latest_in(&project.slug).await?.into_iter();
            let mut runs: HashMap<_, _> =
                runs.map(|run| ((run.task.id.clone(), run.task.created), run)).collect();
            for file in files.items {
                let run = runs.remove(&(file.fields.id.clone(), file.fields.created));
                tasks.push(Task { body: None, ..view(&project, file, run) });
            }
            let mut orphans: Vec<RunRecord> = runs.into_values().filter(RunRecord::is_open).collect();
            orphans.sort_by_key(|run| run.created);
            tasks.extend(orphans.into_iter().map(|run| orphan_view(run, "Its file is missing or damaged.")));
            damaged.extend(files.damaged);
        }
        Ok((tasks, damaged))
    }

    /// The slug of the project that holds this folder, if one does.
    pub fn project_at(&self, dir: &std::path::Path) -> Option<String> {
        self.projects.holding(dir).map(|project| project.slug)
    }

    /// The run is first brought up to date, so a caller never sees it lag behind what they just did.
    pub async fn get(&self, address: &TaskAddress) -> Result<Task> {
        let task = match self.projects.locate(address) {
            Ok(task) => task,
            Err(error) if error.kind == ErrorKind::Usage => return Err(error),
            Err(error) => {
                let cause =
                    if error.kind == ErrorKind::NotFound { "Its file is missing." } else { &error.message };
                return self
                    .runs
                    .orphan(address)
                    .await?
                    .map(|run| orphan_view(run, cause))
                    .ok_or(error.clone());
            }
        };
        if let Some(run) = self.runs.latest(&task).await? {
            let caught_up = if run.phase == Phase::Queued || run.flag == Some(Flag::Prerequisite) {
                self.queue.pass().await
            } else {
                self.runs.catch_up(&run).await
            };
            // Its loop will try again, and the task is worth showing as it is.
            caught_up.unwrap_or_else(|error| tracing::warn!("{} is not up to date: {error}", address.id));
        }
        self.as_it_is(address).await
    }

    pub(crate) async fn as_it_is(&self, address: &TaskAddress) -> Result<Task> {
        // The run first: its file is then at least as new, or the run says what the file will be told.
        let run = self.runs.latest(&self.projects.locate(address)?).await?;
        let Located { project, file } = self.projects.locate(address)?;
        Ok(view(&project, file, run))
    }

    pub async fn comment(&self, caller: &Token, address: &TaskAddress, new: NewComment) -> Result<()> {
        within_limit("The comment", &new.text)?;
        if new.text.trim().is_empty() {
            return Err(Error::usage("The comment is empty.").hint("Give its text."));
        }
        if new.send && caller.session.is_some() {
            // One agent must not steer another that may have looser permissions.
            caller.require(Scope::TasksControl)?;
        }
        let task = self.projects.locate(address)?;
        let (at, author) = (Time::now(), caller.author().to_owned());
        let comments = vec![Comment { timestamp: at, author: author.clone(), text: new.text.clone() }];
        let edit = Edit { at, author, comments, ..Edit::default() };
        block_in_place(|| self.projects.vault.edit_task(&task.project, &address.id, &edit))?;
        self.events
            .announce(Change::Task { project: task.project.slug.clone(), task: address.id.clone() })
            .await;
        if !new.send {
            return Ok(());
        }
        let unsent = |error: Error| Error {
            message: format!("The comment is saved but not sent. {}", error.message),
            ..error
        };
        self.runs.send(address, new.text).await.map_err(unsent)
    }
}

fn view(project: &ProjectFile, TaskFile { mut fields, body }: TaskFile, run: Option<RunRecord>) -> Task {
    if let Some(run) = run.as_ref().filter(|run| run.unwritten.is_some()) {
        fields.status = project.status_for(run.stage).map_or(fields.status, str::to_owned);
        fields.blocked = run.phase.needs_person();
    }
    let finished = project.is_finished(&fields.status);
    let reason = match &run {
        Some(run) => run.reason.clone(),
        None if finished => "Finished.".into(),
        None if fields.blocked => "Needs input.".into(),
        None => format!("Not queued; `agentboard task queue {}` starts it.", fields.id),
    };
    let run = run.map(|run| run.view(Time::now()));
    Task { fields, body: Some(body), project: project.slug.clone(), finished, reason, run }
}

/// A task as its run remembers it, so that the run can still be stopped, landed or discarded.
fn orphan_view(run: RunRecord, cause: &str) -> Task {
    let fields = TaskFields {
        id: run.task.id.clone(),
        title: run.title.clone(),
        status: run.stage.to_string(),
        priority: run.priority,
        assignee: "agent".into(),
        parent: None,
        order: 0.0,
        blocked_by: run.prerequisites.clone(),
        labels: Vec::new(),
        created: run.task.created,
        updated: run.since,
        version: 1,
        blocked: run.phase.needs_person(),
        options: TaskOptions::default(),
    };
    let (finished, reason) = (run.phase == Phase::Landed, format!("{cause} {}", run.reason));
    Task { fields, body: None, finished, reason, run: Some(run.view(Time::now())), project: run.task.project }
}
