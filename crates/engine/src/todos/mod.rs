//! Making tasks: from to-do lines, from a form, or as the follow-up of a landed one.

mod batch;
mod finish;
mod issues;
mod keyed;
mod race;
mod revert;
mod route;
mod split;
mod steps;
mod write;

use std::{borrow::Cow, path::Path, sync::Arc};

use agentboard_agents::Agent;
use agentboard_model::{
    Error, FollowUp, NewTask, NewTodos, Phase, Result, Scope, Start, Task, TaskOptions, TodoPreview,
    TodosPreview, Token, fields, prompt,
    text::{one_line, within_limit},
    todo::{self, Known, Todo},
};
pub(crate) use issues::require_read;
pub(crate) use steps::StepTask;
use write::{Draft, Role};

use crate::{
    Accounts, Budgets, Events, Machine, Projects, Queue, Runs, Sessions, TaskAddress, Tasks, Templates,
    allowance::Allowance, turns::Turns,
};

const MAX_LINES: usize = 1000;

#[derive(Clone)]
pub struct Todos {
    pub(crate) machine: Arc<Machine>,
    pub(crate) events: Events,
    pub(crate) keys: Turns,
    pub(crate) projects: Projects,
    pub(crate) runs: Runs,
    pub(crate) sessions: Sessions,
    pub(crate) queue: Queue,
    pub(crate) tasks: Tasks,
    pub(crate) accounts: Accounts,
    pub(crate) budgets: Budgets,
    pub(crate) templates: Templates,
    pub(crate) allowance: Allowance,
}

impl Todos {
    pub async fn add(&self, caller: &Token, new: NewTodos) -> Result<Vec<Task>> {
        let template = new.template.as_deref().map(|name| self.templates.find(name)).transpose()?;
        let new = match &template {
            Some(template) => template.fill(new),
            None => new,
        };
        let todos = self.parse(&new)?;
        // A subtask is in its parent's project, wherever the caller is.
        let parent = new
            .parent
            .clone()
            .map(|id| self.projects.locate(&TaskAddress { project: new.project.clone(), id }));
        let usual = parent.transpose()?.map(|parent| parent.project.slug).or(new.project.clone());
        if todos.is_empty() {
            return Err(Error::usage("There is no to-do in that text.")
                .hint("Say what to do: `agentboard add \"fix the rounding of refunds\"`."));
        }
        let draft = |(todo, description): (Todo, Cow<str>)| {
            let (title, description) = todo.title_and_description(&description);
            let todo::Markers { agent, group, project, model } = todo.markers;
            let (base, branch) = (new.base.clone(), new.branch.clone());
            Ok(Draft {
                project: self.projects.choose(project.as_deref().or(usual.as_deref()), new.dir.as_deref())?,
                after_previous: todo.after_previous,
                follows: None,
                issue: None,
                reverts: None,
                adopts: None,
                step: None,
                role: if new.single { Role::Page } else { Role::Line },
                task: NewTask {
                    title,
                    description,
                    priority: new.priority,
                    labels: new.labels.clone(),
                    blocked_by: new.after.clone(),
                    parent: new.parent.clone(),
                    assignee: new.assignee.clone(),
                    order: None,
                    options: TaskOptions {
                        agent: agent.or_else(|| template.as_ref()?.agent.clone()),
                        model,
                        group,
                        host: new.host.clone(),
                        base,
                        branch,
                        on_branch: new.on_branch.clone(),
                        worktree: new.worktree,
                        time_limit: new.time_limit,
                        plan: new.plan,
                    },
                    start: if new.backlog { Start::Backlog } else { Start::Queue },
                },
            })
        };
        let drafts: Vec<Draft> = todos.into_iter().map(draft).collect::<Result<_>>()?;
        match new.batch.clone() {
            _ if !new.race.is_empty() => self.write_race(caller, &new, drafts).await,
            Some(title) => {
                caller.require(Scope::GroupsCreate)?;
                let whole = NewTask {
                    title,
                    priority: new.priority,
                    parent: new.parent.clone(),
                    ..NewTask::default()
                };
                self.write_batch(caller, whole, new.parallel, drafts).await
            }
            None if new.parallel.is_some() => {
                Err(Error::usage("Only a batch has a limit of its own.")
                    .hint("Give it a title, with --batch."))
            }
            None => self.write_all(caller, drafts).await,
        }
    }

    /// What `add` would make of the text.
    pub fn preview(&self, new: &NewTodos) -> Result<TodosPreview> {
        let usual = self.projects.choose(new.project.as_deref(), new.dir.as_deref()).ok().map(|it| it.slug);
        let preview = |(todo, _): (Todo, _)| {
            let (title, _) = todo.title_and_description("");
            let todo::Markers { agent, group, project, model } = todo.markers;
            let (project, after_previous) = (project.or(usual.clone()), todo.after_previous);
            TodoPreview { title, project, agent, group, model, after_previous }
        };
        let todos = self.parse(new)?.into_iter().map(preview).collect();
        let skipped = todo::skipped(&new.text).filter(|_| !new.single).map(|line| one_line(line, 100));
        Ok(TodosPreview { todos, skipped: skipped.take(MAX_LINES).collect() })
    }

    pub async fn create(
        &self,
        caller: &Token,
        project: Option<&str>,
        dir: Option<&Path>,
        task: NewTask,
    ) -> Result<Task> {
        within_limit("The description", &task.description)?;
        let project = self.projects.choose(project, dir)?;
        let draft = Draft::new(project, task);
        Ok(self.write_all(caller, vec![draft]).await?.remove(0))
    }

    /// A new task, queued, whose agent starts from a copy of the landed one's conversation.
    pub async fn follow_up(
        &self,
        caller: &Token,
        address: &TaskAddress,
        FollowUp { text }: FollowUp,
    ) -> Result<Task> {
        within_limit("The follow-up", &text)?;
        let landed = self.tasks.as_it_is(address).await?;
        let Some(run) = landed.run.filter(|run| run.phase == Phase::Landed) else {
            return Err(Error::refused(format!("{} has not landed.", address.id))
                .hint("Until then, send its agent a comment."));
        };
        let (first, rest) = text.trim().split_once('\n').unwrap_or((text.trim(), ""));
        let subject = prompt::subject(&landed.fields.title, landed.fields.issue);
        let lineage = prompt::lineage(&address.id, &subject, run.summary.as_deref());
        let todo = Todo { text: one_line(first, first.len()), ..Todo::default() };
        let (title, description) = todo.title_and_description(&format!("{rest}\n\n{lineage}"));
        let options = TaskOptions {
            agent: Some(run.agent),
            base: Some(run.target),
            branch: None,
            on_branch: None,
            ..landed.fields.options
        };
        let (priority, labels) = (Some(landed.fields.priority), landed.fields.labels);
        let task = NewTask {
            title,
            description,
            priority,
            labels,
            options,
            start: Start::Queue,
            ..NewTask::default()
        };
        let project = self.projects.find(&landed.project)?;
        let draft = Draft { follows: Some(address.id.clone()), ..Draft::new(project, task) };
        Ok(self.write_all(caller, vec![draft]).await?.remove(0))
    }

    /// Each to-do, with its description.
    fn parse<'a>(&self, new: &'a NewTodos) -> Result<Vec<(Todo, Cow<'a, str>)>> {
        let description = new.description.as_deref().unwrap_or_default();
        within_limit("The list of to-dos", &new.text)?;
        within_limit("The description", description)?;
        let projects = self.projects.names(&self.projects.vault.projects()?.items);
        let known = Known { agents: Agent::names(&self.machine.settings()), projects };
        if new.single {
            let (todo, rest) = todo::parse_single(&new.text, &known);
            return Ok(Vec::from_iter(
                todo.zip(Some(format!("{}\n\n{description}", rest.trim_end()).into())),
            ));
        }
        for proposal in &new.proposals {
            within_limit("A title", &proposal.title)
                .and(within_limit("A description", &proposal.description))?;
            fields::title(&one_line(&proposal.title, todo::MAX_TITLE_CHARS))?;
        }
        let typed = todo::parse(&new.text, &known).into_iter().map(|todo| (todo, description.into()));
        let proposed =
            todo::parse_titles(new.proposals.iter().map(|it| it.title.as_str()), &known).into_iter();
        let todos: Vec<_> = typed
            .chain(proposed.map(|(at, todo)| (todo, new.proposals[at].description.as_str().into())))
            .collect();
        if todos.len() > MAX_LINES {
            return Err(Error::usage(format!(
                "That is {} to-dos; the limit is {MAX_LINES} at a time.",
                todos.len()
            ))
            .hint("Keep a long text as one task: with --single, or as its --description-file."));
        }
        Ok(todos)
    }
}
