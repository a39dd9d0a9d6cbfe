//! Batches, which follow their tasks.

use std::collections::HashMap;

use agentboard_model::{
    Action, BatchProgress, Change, Error, Phase, ProjectFile, Result, Stage, Task, TaskChange, TaskFields,
    TaskId, TaskName, TaskOptions, Time, Token, usage::sum,
};
use agentboard_vault::{Edit, Index, TaskFile};
use tokio::task::block_in_place;

use super::Tasks;
use crate::{TaskAddress, events::RETRY};

impl Tasks {
    /// Writes each open batch's status to its file, and tells screens of its progress.
    pub(crate) async fn tend_batches(self) {
        let (mut listener, mut known) = (self.events.listen(), HashMap::new());
        loop {
            if let Err(error) = self.follow_batches(&mut known).await {
                tracing::warn!("A batch's file is behind its tasks: {error}");
                tokio::time::sleep(RETRY).await;
                continue;
            }
            let may_work_again = known.values().any(|it: &BatchProgress| it.needs_you + it.ready > 0);
            let matters = |change: &Change| match change {
                Change::Run { phase, .. } => {
                    !known.is_empty() && (*phase != Phase::Working || may_work_again)
                }
                change => matches!(change, Change::Task { .. } | Change::Vault),
            };
            listener.until(matters).await;
        }
    }

    /// If this is a batch, its tasks get its new priority and base. What could not reach them is refused.
    pub(super) async fn pass_on(
        &self,
        caller: &Token,
        address: &TaskAddress,
        change: &TaskChange,
    ) -> Result<()> {
        let Some(batch) = self.batch_at(address).await else { return Ok(()) };
        let (id, TaskFields { options, blocked_by, .. }) = (&address.id, &batch.fields);
        let runs_otherwise =
            |new: &TaskOptions| TaskOptions { base: options.base.clone(), ..new.clone() } != *options;
        if change.options.iter().any(runs_otherwise)
            || change.blocked_by.iter().flatten().any(|it| !blocked_by.contains(it))
        {
            return Err(Error::refused(format!("{id} is a batch, which never runs itself."))
                .hint("Make that change to its tasks."));
        } else if change.archived == Some(true) {
            self.require_at_rest(address).await?;
        }
        let priority = change.priority.filter(|new| *new != batch.fields.priority);
        let base = change.options.as_ref().map(|new| &new.base).filter(|new| **new != options.base);
        let mut tasks = self.tasks_of(&batch).await?;
        tasks.retain(|task| !task.finished && (priority.is_some() || base.is_some()));
        let has_begun = |task: &&Task| {
            task.run.as_ref().is_some_and(|run| {
                run.phase != Phase::Discarded
                    && (run.session.is_some() || run.worktree.is_some() || run.phase == Phase::Preparing)
            })
        };
        if let Some(begun) = tasks.iter().find(has_begun).filter(|_| base.is_some()) {
            return Err(Error::refused(format!("{} has begun from the present base.", begun.fields.id))
                .hint("Discard it first."));
        }
        for task in &tasks {
            let options = base.map(|base| TaskOptions { base: base.clone(), ..task.fields.options.clone() });
            Box::pin(self.change(
                caller,
                &address_of(task),
                TaskChange { priority, options, ..TaskChange::default() },
            ))
            .await?;
        }
        Ok(())
    }

    /// A batch's card stands for its tasks, so it stays open for as long as any of their runs is.
    pub(super) async fn require_at_rest(&self, address: &TaskAddress) -> Result<()> {
        if self
            .as_it_is(address)
            .await?
            .batch
            .is_none_or(|progress| progress.actions().contains(&Action::Archive))
        {
            return Ok(());
        }
        Err(Error::refused(format!("{} follows its tasks, and some are still open.", address.id))
            .hint("Merge, stop or discard those first."))
    }

    pub(super) async fn batch_at(&self, address: &TaskAddress) -> Option<Task> {
        self.alone(address).await.ok().filter(Task::is_batch)
    }

    pub(super) async fn tasks_of(&self, batch: &Task) -> Result<Vec<Task>> {
        let mut tasks = Vec::new();
        for subtask in batch.subtasks.iter().flatten() {
            // One may have just been deleted.
            tasks.extend(self.alone(&TaskAddress::new(&batch.project, &subtask.id)).await.ok());
        }
        Ok(tasks)
    }

    async fn follow_batches(&self, known: &mut HashMap<TaskName, BatchProgress>) -> Result<()> {
        let mut open = HashMap::new();
        for project in self.projects.vault.projects()?.items {
            let ids = |index: &Index| -> Vec<TaskId> {
                let all = index.tasks().map(|task| &task.fields);
                all.filter(|it| it.parallel.is_some() && !it.archived && !project.is_finished(&it.status))
                    .map(|it| it.id.clone())
                    .collect()
            };
            for id in block_in_place(|| self.projects.vault.with_index(&project, ids)).unwrap_or_default() {
                let address = TaskAddress::new(&project.slug, &id);
                let Ok(Task { batch: Some(progress), fields, .. }) = self.as_it_is(&address).await else {
                    continue;
                };
                if self.projects.locate(&address).is_ok_and(|task| task.file.fields.status != fields.status) {
                    let edit = Edit {
                        at: Time::now(),
                        author: "agentboard".into(),
                        status: Some(fields.status),
                        ..Edit::default()
                    };
                    block_in_place(|| self.projects.vault.edit_task(&project, &id, |_: &TaskFile| Ok(edit)))?;
                }
                let name = TaskName { project: project.slug.clone(), id: id.clone() };
                if known.get(&name) != Some(&progress) {
                    self.events.announce(Change::Task { project: project.slug.clone(), task: id }).await;
                }
                open.insert(name, progress);
            }
        }
        *known = open;
        Ok(())
    }
}

/// Has each batch among a project's tasks say what its tasks make of it.
pub fn sum_up_all(project: &ProjectFile, tasks: &mut [Task]) {
    let mut batches: HashMap<TaskId, Vec<Task>> =
        tasks.iter().filter(|it| it.is_batch()).map(|it| (it.fields.id.clone(), Vec::new())).collect();
    for task in tasks.iter() {
        task.fields
            .parent
            .as_ref()
            .and_then(|parent| batches.get_mut(parent))
            .into_iter()
            .for_each(|own| own.push(task.clone()));
    }
    for task in tasks {
        if let Some(own) = batches.get(&task.fields.id) {
            sum_up(project, task, &Vec::from_iter(own));
        }
    }
}

pub fn sum_up(project: &ProjectFile, batch: &mut Task, tasks: &[&Task]) {
    let mut progress = BatchProgress { race: batch.fields.race, ..BatchProgress::default() };
    tasks.iter().for_each(|task| progress.count(task));
    batch.usage = sum(tasks.iter().filter_map(|task| task.usage.clone()));
    // One that is finished has been closed, perhaps by hand.
    if !batch.finished && !batch.fields.archived {
        batch.fields.status = project.status_for(progress.stage()).unwrap_or(&batch.fields.status).into();
        (batch.finished, batch.actions) = (progress.stage() == Stage::Done, progress.actions());
    }
    batch.actions.retain(|action| !batch.finished || matches!(action, Action::Archive | Action::Restore));
    if batch.question.is_none() {
        let id = &batch.fields.id;
        batch.hint = match batch.actions.contains(&Action::Queue) {
            true => Some(format!("`agentboard task queue {id}` starts them.")),
            false => (progress.race && progress.ready > 0)
                .then(|| format!("`agentboard task compare {id}` shows them side by side.")),
        };
        batch.reason = progress.reason();
    }
    batch.batch = Some(progress);
}

pub fn address_of(task: &Task) -> TaskAddress {
    TaskAddress::new(&task.project, &task.fields.id)
}
