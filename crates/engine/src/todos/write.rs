//! Writing new tasks. All of them are written, or none is.

use std::collections::{HashMap, HashSet};

use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{
    Deed, Error, FlowRunId, LogEntry, NewTask, ProjectFile, Result, Stage, Start, Task, TaskFields, TaskId,
    Time, Token, fields,
};
use tokio::task::block_in_place;

use super::Todos;
use crate::{Runs, TaskAddress, projects::Located, runs::Plan};

#[derive(Clone)]
pub struct Draft {
    pub project: ProjectFile,
    pub task: NewTask,
    /// It waits for the draft before it.
    pub after_previous: bool,
    pub follows: Option<TaskId>,
    pub issue: Option<u64>,
    /// The change that it takes back: from one commit to another.
    pub reverts: Option<(String, String)>,
    /// The session whose worktree it lands.
    pub adopts: Option<SessionRecord>,
    /// The run of a flow, and its step, whose work it is.
    pub step: Option<(FlowRunId, String)>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It is as its author wants it.
    Whole,
    /// The router may choose for it, and split it.
    Line,
    /// The router may choose for it.
    Page,
    /// With its limit.
    Batch(u32),
    /// With the number of its tasks.
    Race(u32),
    /// It belongs to the batch that is drafted first.
    Part,
}

impl Draft {
    pub fn new(project: ProjectFile, task: NewTask) -> Self {
        Self {
            project,
            task,
            after_previous: false,
            follows: None,
            issue: None,
            reverts: None,
            adopts: None,
            step: None,
            role: Role::Whole,
        }
    }
}

impl Todos {
    pub(super) async fn write_all(&self, caller: &Token, drafts: Vec<Draft>) -> Result<Vec<Task>> {
        let planned = self.plan(caller, drafts).await?;
        let queues = planned.iter().any(|(_, plan)| plan.is_some());
        if queues {
            planned.iter().try_for_each(|_| self.allowance.spend(caller))?;
        }
        let written = self.write_planned(caller, planned, Batch::default()).await?;
        if queues {
            self.queue.pass().await.unwrap_or_else(|error| tracing::warn!("The queue did not move: {error}"));
        }
        let mut tasks = Vec::new();
        for Located { project, file } in written {
            tasks.push(self.tasks.as_it_is(&TaskAddress::new(&project.slug, &file.fields.id)).await?);
        }
        Ok(tasks)
    }

    /// `batch` is committed with their runs.
    pub(super) async fn write_planned(
        &self,
        caller: &Token,
        planned: Vec<(Draft, Option<Plan>)>,
        batch: Batch,
    ) -> Result<Vec<Located>> {
        let mut written = Vec::new();
        if let Err(error) = self.write(caller, planned, batch, &mut written).await {
            for task in &written {
                self.projects.vault.remove_task(&task.project, &task.file.fields);
            }
            return Err(Error { message: format!("No task was added. {}", error.message), ..error });
        }
        Ok(written)
    }

    /// Finds everything that could go wrong before anything is written. The backlog needs no plan.
    pub(super) async fn plan(
        &self,
        caller: &Token,
        drafts: Vec<Draft>,
    ) -> Result<Vec<(Draft, Option<Plan>)>> {
        self.projects.require_tasks(
            drafts.iter().flat_map(|draft| &draft.task.blocked_by).collect::<HashSet<_>>().into_iter(),
        )?;
        // Drafts that come together differ in nothing else that a plan depends on.
        let mut plans: HashMap<_, Plan> = HashMap::new();
        let mut planned = Vec::new();
        for draft in drafts {
            let (project, task) = (draft.project, draft.task);
            let (title, labels) = (fields::title(&task.title)?, fields::labels(task.labels)?);
            task.parent.iter().try_for_each(|parent| self.projects.require_parent(&project, parent, None))?;
            let assignee = task.assignee.as_deref().map(fields::assignee).transpose()?;
            // A person's task is for no agent.
            let start = if assignee.as_deref() == Some("human") { Start::Backlog } else { task.start };
            let task =
                NewTask { title, labels, assignee, start, options: self.tasks.usable(task.options)?, ..task };
            let key = (
                project.slug.clone(),
                task.options.agent.clone(),
                task.options.group.clone(),
                task.options.host.clone(),
                task.options.worktree,
            );
            if task.start != Start::Backlog && !plans.contains_key(&key) {
                plans.insert(key.clone(), self.runs.plan(caller, &project.slug, &task.options).await?);
            }
            let plan = plans.get(&key).filter(|_| task.start != Start::Backlog).cloned();
            planned.push((Draft { project, task, ..draft }, plan));
        }
        Ok(planned)
    }

    async fn write(
        &self,
        caller: &Token,
        planned: Vec<(Draft, Option<Plan>)>,
        mut batch: Batch,
        written: &mut Vec<Located>,
    ) -> Result<()> {
        let (now, mut runs, mut roles) = (Time::now(), Vec::new(), Vec::new());
        let mut floors = HashMap::new();
        for (Draft { project, task, after_previous, follows, issue, reverts, adopts, step, role }, plan) in
            planned
        {
            let previous = written.last().filter(|_| after_previous).map(|task| task.file.fields.id.clone());
            let queued = plan.as_ref().and_then(|_| project.status_for(Stage::Todo));
            let fields = TaskFields {
                title: task.title,
                status: queued.unwrap_or(&project.statuses[0].id).to_owned(),
                priority: task
                    .priority
                    .or(self.projects.settings(&project.slug).priority)
                    .unwrap_or_default(),
                assignee: task.assignee.unwrap_or("agent".into()),
                parent: written
                    .first()
                    .filter(|_| role == Role::Part)
                    .map(|batch| batch.file.fields.id.clone())
                    .or(task.parent),
                parallel: if let Role::Batch(parallel) | Role::Race(parallel) = role {
                    Some(parallel)
                } else {
                    None
                },
                race: matches!(role, Role::Race(_)),
                blocked_by: task.blocked_by.into_iter().chain(previous).collect(),
                labels: task.labels,
                created: now,
                updated: now,
                version: 1,
                follows,
                issue,
                options: task.options,
                ..TaskFields::default()
            };
            let floor = match floors.get(&project.slug) {
                Some(floor) => *floor,
                None => self.runs.highest_task_number(&project.slug).await?,
            };
            let draft = agentboard_vault::Draft {
                fields,
                order: task.order,
                description: &task.description,
                author: caller.author(),
            };
            let file = block_in_place(|| self.projects.vault.create_task(&project, floor, draft))?;
            floors.insert(project.slug.clone(), file.fields.id.number());
            let located = &*written.push_mut(Located { project, file });
            if caller.conductor.is_some() || caller.actor.is_some() {
                let (project, fields) = (Some(located.project.slug.clone()), &located.file.fields);
                batch.log(&LogEntry {
                    project,
                    task: Some(fields.id.clone()),
                    ..LogEntry::new(caller.holder(), Deed::AddedTask, &fields.title)
                });
            }
            if let Some(plan) = plan {
                let mut run = self.runs.new_run(located, plan, 1).await?;
                (run.at_once, run.step) = (task.start == Start::Now, step);
                if reverts.is_some() {
                    (run.reverting, run.decider) = (reverts, caller.holder());
                }
                if let Some(session) = adopts {
                    Runs::adopt(&mut run, session, caller.holder(), &mut batch);
                }
                runs.push(run);
                roles.push(role);
            }
        }
        let routings = self.routings(caller, runs.iter_mut().zip(roles)).await;
        self.runs.enqueue_new(written, runs, batch).await?;
        routings
            .into_iter()
            .for_each(|routing| drop(tokio::spawn(self.clone().route(caller.clone(), routing))));
        Ok(())
    }
}
