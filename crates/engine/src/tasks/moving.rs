//! Moving a task's card, which does what the column it lands in stands for.

use agentboard_journal::RunRecord;
use agentboard_model::{
    Error, Result, TaskChange, Token,
    board::{self, Meaning, Move},
};
use agentboard_vault::Edit;
use tokio::task::block_in_place;

use super::Tasks;
use crate::TaskAddress;

impl Tasks {
    /// Starts it even if the queue is off or full. If it must wait for anything else, it is left queued.
    pub async fn start(&self, caller: &Token, address: &TaskAddress) -> Result<()> {
        if self.batch_at(address).await.is_some() {
            return self.queue(caller, address).await;
        }
        self.runs.queue(caller, address, true).await?;
        self.queue.pass().await?;
        let Some(run) =
            self.runs.latest(&self.projects.locate(address)?).await?.filter(RunRecord::is_waiting)
        else {
            return Ok(());
        };
        if run.at_once {
            self.runs.queue(caller, address, false).await?;
        }
        let hint = match self.machine.settings().queue.paused {
            true => "It is queued, and `agentboard queue resume` ends the pause.",
            false => "It is queued.",
        };
        Err(Error::refused(format!("{} cannot start yet. {}", address.id, run.reason)).hint(hint))
    }

    pub async fn move_to(&self, caller: &Token, address: &TaskAddress, to: Move) -> Result<()> {
        let (project, task) = (self.projects.locate(address)?.project, self.get(address).await?);
        let by_hand = task.fields.assignee == "human"
            || task.fields.claimed_by.is_some()
            || !self.is_runnable(&project.slug);
        let meaning = board::meaning(&project, &task, &to.status, by_hand)?;
        match meaning {
            Meaning::Reorder => {}
            Meaning::SetStatus if task.is_batch() => {
                return Err(Error::refused(format!(
                    "{} cannot move there: a batch follows its tasks.",
                    address.id
                ))
                .hint("Open it, and deal with those."));
            }
            Meaning::SetStatus => {
                self.write(caller, address, Edit { status: Some(to.status.clone()), ..Edit::default() })
                    .await?
            }
            Meaning::Queue => self.queue(caller, address).await?,
            Meaning::Start => self.start(caller, address).await?,
            Meaning::Stop => self.stop(address).await?,
        }

        let all = block_in_place(|| self.projects.vault.tasks(&project))?.items;
        let mut column: Vec<_> = all.iter().map(|task| &task.fields).collect();
        column.retain(|other| other.status == to.status && other.id != address.id && !other.archived);
        column.sort_by(|left, right| left.order.total_cmp(&right.order));
        // On a board of all projects, the card below may be another project's.
        let below = to.before.and_then(|id| self.projects.locate(&TaskAddress::anywhere(&id)).ok());
        let index = below.map_or(column.len(), |below| {
            let named = column.iter().position(|other| other.id == below.file.fields.id);
            named.unwrap_or(column.partition_point(|other| other.order < below.file.fields.order))
        });
        let orders: Vec<f64> = column.iter().map(|other| other.order).collect();
        let moved = std::iter::once(&address.id).chain(column[index..].iter().map(|other| &other.id));
        for (id, order) in moved.zip(board::orders_to_insert(&orders, index)) {
            let address = TaskAddress::new(&project.slug, id);
            self.change(caller, &address, TaskChange { order: Some(order), ..TaskChange::default() }).await?;
        }
        Ok(())
    }
}
