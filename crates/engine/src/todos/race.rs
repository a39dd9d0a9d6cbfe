//! Making a race: a parent, and the same task under it for each agent.

use agentboard_model::{Error, MAX_BATCH_TASKS, NewTask, NewTodos, Result, Start, Task, TaskOptions, Token};

use super::{
    Todos,
    write::{Draft, Role},
};

impl Todos {
    pub(super) async fn write_race(
        &self,
        caller: &Token,
        new: &NewTodos,
        drafts: Vec<Draft>,
    ) -> Result<Vec<Task>> {
        let agents =
            new.race.iter().map(|name| name.trim().trim_start_matches('@')).filter(|name| !name.is_empty());
        let agents: Vec<&str> = agents.collect();
        let refuse = |why: &str, hint: &str| Err(Error::usage(why).hint(hint));
        let Ok([draft]) = <[Draft; 1]>::try_from(drafts) else {
            return refuse(
                "A race is for one to-do.",
                "Add them one by one, or keep the text as one task with --single.",
            );
        };
        let NewTask { options, .. } = &draft.task;
        if !(2..=MAX_BATCH_TASKS).contains(&agents.len()) {
            return refuse(
                &format!("A race needs 2 to {MAX_BATCH_TASKS} agents."),
                "Name them, such as claude,codex.",
            );
        } else if new.batch.is_some() || new.parallel.is_some() {
            return refuse("A race is a batch of its own.", "Leave out --batch and --parallel.");
        } else if options.worktree == Some(false) || options.branch.is_some() || options.on_branch.is_some() {
            return refuse(
                "Each task of a race needs a branch and a worktree of its own.",
                "Leave those options out.",
            );
        }
        let entrant = |agent: &&str| {
            let options =
                TaskOptions { agent: Some((*agent).into()), worktree: Some(true), ..options.clone() };
            Draft { role: Role::Part, task: NewTask { options, ..draft.task.clone() }, ..draft.clone() }
        };
        let options = TaskOptions { base: options.base.clone(), ..TaskOptions::default() };
        let task = NewTask { options, start: Start::Backlog, blocked_by: Vec::new(), ..draft.task.clone() };
        let race = Draft { role: Role::Race(agents.len() as u32), task, ..draft.clone() };
        self.write_all(caller, std::iter::once(race).chain(agents.iter().map(entrant)).collect()).await
    }
}
