//! Queueing, stopping, retrying and undoing: of one task, or of all that a batch stands for.

use agentboard_model::{Action, Error, Phase, Result, Retry, Task, Token};

use super::{Tasks, batches::address_of};
use crate::TaskAddress;

impl Tasks {
    pub async fn queue(&self, caller: &Token, address: &TaskAddress) -> Result<()> {
        let is_idle = |task: &Task| {
            !task.finished
                && task.fields.assignee != "human"
                && task.run.as_ref().is_none_or(|run| run.phase == Phase::Stopped)
        };
        for address in self.each_of(address, Action::Queue, is_idle).await? {
            self.runs.queue(caller, &address, false).await?;
        }
        Ok(())
    }

    /// A batch's finished work stays ready.
    pub async fn stop(&self, address: &TaskAddress) -> Result<()> {
        let is_unfinished = |task: &Task| {
            task.run.as_ref().is_some_and(|run| run.phase != Phase::Ready && !run.phase.is_over())
        };
        // The last first, so that none takes the slot of one that has just been stopped.
        for address in self.each_of(address, Action::Stop, is_unfinished).await?.iter().rev() {
            self.runs.stop(address).await?;
        }
        Ok(())
    }

    pub async fn retry(&self, caller: &Token, address: &TaskAddress, retry: Retry) -> Result<()> {
        for address in self.each_of(address, Action::Retry, has_failed).await? {
            self.runs.retry(caller, &address, retry.clone()).await?;
        }
        Ok(())
    }

    /// For a race, it brings back those that a pick has discarded.
    pub async fn undo(&self, address: &TaskAddress) -> Result<()> {
        for address in self.each_of(address, Action::Undo, |_| true).await? {
            self.runs.undo(&address).await?;
        }
        Ok(())
    }

    /// Returns those that were retried, and why any other could not be.
    pub async fn retry_failed(
        &self,
        caller: &Token,
        project: Option<&str>,
    ) -> Result<(Vec<Task>, Vec<Error>)> {
        let (mut addresses, mut retried, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
        for task in self
            .list(project)
            .await?
            .0
            .iter()
            .filter(|it| has_failed(it) && it.actions.contains(&Action::Retry))
        {
            match self.runs.retry(caller, &address_of(task), Retry::default()).await {
                Ok(()) => addresses.push(address_of(task)),
                Err(error) => refusals.push(Error {
                    message: format!("{} was not retried. {}", task.fields.id, error.message),
                    ..error
                }),
            }
        }
        self.queue.pass().await?;
        for address in &addresses {
            retried.push(self.as_it_is(address).await?);
        }
        Ok((retried, refusals))
    }

    /// The task itself; or, for a batch, those of its tasks that this is meant for.
    pub(super) async fn each_of(
        &self,
        address: &TaskAddress,
        action: Action,
        is_meant: impl Fn(&Task) -> bool,
    ) -> Result<Vec<TaskAddress>> {
        let Some(batch) = self.batch_at(address).await else { return Ok(vec![address.clone()]) };
        let mut tasks = self.tasks_of(&batch).await?;
        tasks.retain(|task| task.actions.contains(&action) && is_meant(task) && !task.is_batch());
        if tasks.is_empty() {
            return Err(Error::refused(format!("That applies to none of the tasks of {}.", address.id))
                .hint(format!("`agentboard task show {}` lists them.", address.id)));
        }
        Ok(tasks.iter().map(address_of).collect())
    }
}

/// Its run has failed, or its agent's turn has. A failed check is for a person to judge.
fn has_failed(task: &Task) -> bool {
    task.run.as_ref().is_some_and(|run| run.failed)
}
