//! Making a batch: a parent, and its tasks under it.

use agentboard_model::{
    BatchTask, Error, MAX_BATCH_TASKS, NewBatch, NewTask, Result, Start, Task, TaskOptions, Token,
    batch_limit, prompt, text::within_limit,
};

use super::{
    Todos,
    write::{Draft, Role},
};

impl Todos {
    /// The batch comes first in the answer, and then its tasks.
    pub async fn create_batch(
        &self,
        caller: &Token,
        project: Option<&str>,
        new: NewBatch,
    ) -> Result<Vec<Task>> {
        let NewBatch { title, description, base, priority, parallel, run, tasks } = new;
        let (project, start) =
            (self.projects.choose(project, None)?, if run { Start::Queue } else { Start::Backlog });
        let options = TaskOptions { base, ..TaskOptions::default() };
        let draft = |BatchTask { title, description, agent, worktree }| {
            let options = TaskOptions { agent, worktree, ..options.clone() };
            Draft::new(
                project.clone(),
                NewTask { title, description, priority, options, start, ..NewTask::default() },
            )
        };
        let drafts = tasks.into_iter().map(draft).collect();
        self.write_batch(
            caller,
            NewTask { title, description, priority, options, ..NewTask::default() },
            parallel,
            drafts,
        )
        .await
    }

    pub(super) async fn write_batch(
        &self,
        caller: &Token,
        whole: NewTask,
        parallel: Option<u32>,
        parts: Vec<Draft>,
    ) -> Result<Vec<Task>> {
        if !(2..=MAX_BATCH_TASKS).contains(&parts.len()) {
            return Err(Error::usage(format!(
                "A batch has 2 to {MAX_BATCH_TASKS} tasks, and this one has {}.",
                parts.len()
            ))
            .hint("Add or remove some."));
        }
        let (project, parallel) =
            (parts[0].project.clone(), batch_limit(parallel.unwrap_or(parts.len() as u32))?);
        if parts.iter().any(|part| part.project.slug != project.slug) {
            return Err(
                Error::usage("A batch's tasks must be in one project.").hint("Make a batch for each.")
            );
        }
        let context = prompt::part_of(&prompt::request(&whole.title, &whole.description));
        let mut drafts = vec![Draft { role: Role::Batch(parallel), ..Draft::new(project, whole) }];
        for mut part in parts {
            within_limit("The description", &part.task.description)?;
            part.task.description =
                format!("{}\n\n{context}", part.task.description.trim_end()).trim_start().into();
            drafts.push(Draft { role: Role::Part, ..part });
        }
        within_limit("The description", &context)?;
        self.write_all(caller, drafts).await
    }
}
