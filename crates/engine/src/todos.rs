//! Turning to-do lines into tasks. All of the lines become tasks, or none does.

use std::{collections::HashMap, sync::Arc};

use agentboard_agents::Agent;
use agentboard_model::{
    Error, NewTodos, ProjectFile, Result, Stage, Task, TaskFields, TaskId, TaskOptions, Time, Token,
    text::within_limit,
    time_limit,
    todo::{self, Known, Todo},
};
use tokio::task::block_in_place;

use crate::{Machine, Projects, Queue, Runs, TaskAddress, Tasks, projects::Located, runs::Plan};

const MAX_LINES: usize = 1000;

pub struct Todos {
    machine: Arc<Machine>,
    projects: Projects,
    runs: Runs,
    queue: Queue,
    tasks: Tasks,
}

struct Line {
    todo: Todo,
    project: ProjectFile,
    options: TaskOptions,
    /// None for the backlog.
    plan: Option<Plan>,
}

impl Todos {
    pub(crate) fn new(
        machine: Arc<Machine>,
        projects: Projects,
        runs: Runs,
        queue: Queue,
        tasks: Tasks,
    ) -> Self {
        Self { machine, projects, runs, queue, tasks }
    }

    pub async fn add(&self, caller: &Token, new: NewTodos) -> Result<Vec<Task>> {
        let lines = self.understand(caller, &new).await?;
        let mut written = Vec::new();
        if let Err(error) = self.write(caller, &new, lines, &mut written).await {
            for task in &written {
                self.projects.vault.remove_task(&task.project, &task.file.fields.id);
            }
            return Err(Error { message: format!("No task was added. {}", error.message), ..error });
        }
        self.queue.pass().await.unwrap_or_else(|error| tracing::warn!("The queue did not move: {error}"));
        let mut tasks = Vec::new();
        for Located { project, file } in written {
            tasks.push(
                self.tasks.as_it_is(&TaskAddress { project: Some(project.slug), id: file.fields.id }).await?,
            );
        }
        Ok(tasks)
    }

    /// Finds everything that could go wrong before anything is written.
    async fn understand(&self, caller: &Token, new: &NewTodos) -> Result<Vec<Line>> {
        within_limit("The list of to-dos", &new.text)?;
        within_limit("The description", new.description.as_deref().unwrap_or_default())?;
        time_limit(new.time_limit)?;
        for id in &new.after {
            self.projects.locate(&TaskAddress { project: None, id: id.clone() })?;
        }
        let projects = self.projects.names(&self.projects.vault.projects()?.items);
        let todos =
            todo::parse(&new.text, &Known { agents: Agent::names(&self.machine.settings()), projects });
        if todos.is_empty() {
            return Err(Error::usage("There is no to-do in that text.")
                .hint("Say what to do: `agentboard add \"fix the rounding of refunds\"`."));
        }
        if todos.len() > MAX_LINES {
            return Err(Error::usage(format!(
                "That is {} to-dos; the limit is {MAX_LINES} at a time.",
                todos.len()
            ))
            .hint("To give one task a long text, use --description-file."));
        }

        let mut plans: HashMap<(String, Option<String>), Plan> = HashMap::new();
        let mut lines = Vec::new();
        for todo in todos {
            let markers = todo.markers.clone();
            let project = self
                .projects
                .choose(markers.project.as_deref().or(new.project.as_deref()), new.dir.as_deref())?;
            let (agent, model, group) = (markers.agent, markers.model, markers.group);
            let options =
                TaskOptions { agent, model, group, base: new.base.clone(), time_limit: new.time_limit };
            let key = (project.slug.clone(), options.agent.clone());
            if !new.backlog && !plans.contains_key(&key) {
                plans.insert(key.clone(), self.runs.plan(caller, &project.slug, &options).await?);
            }
            lines.push(Line { plan: plans.get(&key).cloned(), todo, project, options });
        }
        Ok(lines)
    }

    async fn write(
        &self,
        caller: &Token,
        new: &NewTodos,
        lines: Vec<Line>,
        written: &mut Vec<Located>,
    ) -> Result<()> {
        let (now, mut runs) = (Time::now(), Vec::new());
        let mut floors = HashMap::new();
        for Line { todo, project, options, plan } in lines {
            let (title, description) =
                todo.title_and_description(new.description.as_deref().unwrap_or_default());
            let previous =
                written.last().filter(|_| todo.after_previous).map(|task| task.file.fields.id.clone());
            let queued = plan.as_ref().and_then(|_| project.status_for(Stage::Todo));
            let fields = TaskFields {
                id: TaskId::default(),
                title,
                status: queued.unwrap_or(&project.statuses[0].id).to_owned(),
                priority: new.priority,
                assignee: "agent".into(),
                parent: None,
                order: 0.0,
                blocked_by: new.after.iter().cloned().chain(previous).collect(),
                labels: Vec::new(),
                created: now,
                updated: now,
                version: 1,
                blocked: false,
                options,
            };
            let vault = &self.projects.vault;
            let floor = match floors.get(&project.slug) {
                Some(floor) => *floor,
                None => vault
                    .highest_task_number(&project)?
                    .max(self.runs.highest_task_number(&project.slug).await?),
            };
            let file =
                block_in_place(|| vault.create_task(&project, floor, fields, &description, caller.author()))?;
            floors.insert(project.slug.clone(), file.fields.id.parts().map_or(floor, |(_, number)| number));
            let task = Located { project, file };
            let run = plan.map(|plan| self.runs.new_run(&task, plan, 1));
            written.push(task);
            runs.extend(run.transpose()?);
        }
        self.runs.enqueue_new(written, runs).await
    }
}
