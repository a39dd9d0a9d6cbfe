//! Making a race: a parent, and the same task under it for each agent.

use agentboard_model::{
    Action, Error, MAX_BATCH_TASKS, NewRace, NewTask, NewTodos, Result, Start, Task, TaskChange, TaskOptions,
    Token,
};
use agentboard_vault::{Edit, TaskFile};

use super::{
    Todos,
    write::{Draft, Role},
};
use crate::TaskAddress;

impl Todos {
    /// Makes a race of a task that has not run. Returns its rivals.
    pub async fn race(&self, caller: &Token, address: &TaskAddress, new: NewRace) -> Result<Vec<Task>> {
        let (task, id) = (self.tasks.as_it_is(address).await?, &address.id);
        if !task.actions.contains(&Action::Race) {
            return Err(Error::refused(format!(
                "{id} cannot become a race: that takes an open task with no run and no subtasks."
            ))
            .hint("Start a new one: `agentboard add TEXT --race AGENT,AGENT`."));
        }
        let (Task { fields, body, .. }, project) = (task, self.projects.locate(address)?.project);
        let job = NewTask {
            title: fields.title,
            description: body.unwrap_or_default().description,
            priority: Some(fields.priority),
            labels: fields.labels,
            blocked_by: fields.blocked_by,
            parent: Some(id.clone()),
            options: fields.options,
            start: Start::Queue,
            ..NewTask::default()
        };
        let rivals = rivals(&Draft { issue: fields.issue, ..Draft::new(project, job) }, &new.agents)?;
        // It must not become a race that has nobody in it.
        self.plan(caller, rivals.clone()).await?;
        let fields = TaskChange { parallel: Some(rivals.len() as u32), ..TaskChange::default() };
        let is_first = |file: &TaskFile| match file.fields.race {
            true => Err(Error::refused(format!("{id} is a race already."))),
            false => Ok(()),
        };
        self.tasks
            .write_if(caller, address, Edit { fields, race: true, ..Edit::default() }, is_first)
            .await?;
        self.write_all(caller, rivals).await
    }

    pub(super) async fn write_race(
        &self,
        caller: &Token,
        new: &NewTodos,
        drafts: Vec<Draft>,
    ) -> Result<Vec<Task>> {
        let Ok([draft]) = <[Draft; 1]>::try_from(drafts) else {
            return Err(Error::usage("A race is for one to-do.")
                .hint("Add them one by one, or keep the text as one task with --single."));
        };
        if new.batch.is_some() || new.parallel.is_some() {
            return Err(
                Error::usage("A race is a batch of its own.").hint("Leave out --batch and --parallel.")
            );
        }
        let rivals = rivals(&Draft { role: Role::Part, ..draft.clone() }, &new.race)?;
        let options = TaskOptions { base: draft.task.options.base.clone(), ..TaskOptions::default() };
        let task = NewTask { options, start: Start::Backlog, blocked_by: Vec::new(), ..draft.task };
        let race = Draft { role: Role::Race(rivals.len() as u32), task, ..draft };
        self.write_all(caller, std::iter::once(race).chain(rivals).collect()).await
    }
}

fn rivals(job: &Draft, agents: &[String]) -> Result<Vec<Draft>> {
    let agents =
        agents.iter().map(|name| name.trim().trim_start_matches('@')).filter(|name| !name.is_empty());
    let (agents, options): (Vec<&str>, _) = (agents.collect(), &job.task.options);
    if !(2..=MAX_BATCH_TASKS).contains(&agents.len()) {
        return Err(Error::usage(format!("A race needs 2 to {MAX_BATCH_TASKS} agents."))
            .hint("Name them, such as claude,codex."));
    } else if options.worktree == Some(false) || options.branch.is_some() || options.on_branch.is_some() {
        return Err(Error::usage("Each task of a race needs a branch and a worktree of its own.")
            .hint("Leave those options out."));
    }
    let rival = |agent: &str| {
        let options = TaskOptions { agent: Some(agent.into()), worktree: Some(true), ..options.clone() };
        Draft { task: NewTask { options, ..job.task.clone() }, ..job.clone() }
    };
    Ok(agents.into_iter().map(rival).collect())
}
