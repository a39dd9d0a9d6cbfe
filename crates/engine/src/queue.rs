//! The queue: which runs start, and seeing to it that every unsettled run has its loop.

use std::sync::Arc;

use agentboard_config::Value;
use agentboard_journal::{Flag, RunRecord};
use agentboard_model::{
    Change, Error, ErrorKind, Phase, QueueChange, QueueStatus, Result, TaskId,
    queue::{self, Prerequisite, Slots, Waiting},
};
use tokio::sync::Mutex;

use crate::{Events, Machine, Projects, Runs, TaskAddress, events::RETRY};

#[derive(Clone)]
pub struct Queue {
    machine: Arc<Machine>,
    events: Events,
    projects: Projects,
    runs: Runs,
    passing: Arc<Mutex<()>>,
}

impl Queue {
    pub(crate) fn new(machine: Arc<Machine>, events: Events, projects: Projects, runs: Runs) -> Self {
        Self { machine, events, projects, runs, passing: Arc::default() }
    }

    pub async fn status(&self) -> Result<QueueStatus> {
        let runs = self.runs.unsettled().await?;
        let Slots { enabled, parallel, taken } = self.slots(&runs);
        Ok(QueueStatus {
            enabled,
            parallel,
            running: taken,
            queued: runs.iter().filter(|run| is_waiting(run)).count(),
        })
    }

    pub async fn change(&self, QueueChange { enabled, parallel }: QueueChange) -> Result<QueueStatus> {
        if parallel == Some(0) {
            return Err(
                Error::usage("The queue cannot run 0 at a time.").hint("`agentboard queue off` pauses it.")
            );
        }
        let values =
            [("enabled", enabled.map(Value::from)), ("parallel", parallel.map(|n| i64::from(n).into()))];
        self.machine.config.set(&["queue"], values.into_iter().filter(|(_, value)| value.is_some()))?;
        self.pass().await?;
        self.status().await
    }

    pub(crate) async fn run(self) {
        let mut listener = self.events.listen();
        loop {
            match self.pass().await {
                Ok(()) => listener.until(could_move_it).await,
                Err(error) => {
                    tracing::warn!("The queue did not move: {error}");
                    tokio::time::sleep(RETRY).await;
                }
            }
        }
    }

    /// Starts what may start, and has every other waiting run say what it waits for.
    pub(crate) async fn pass(&self) -> Result<()> {
        let _one_at_a_time = self.passing.lock().await;
        let mut runs = self.runs.unsettled().await?;
        let slots = self.slots(&runs);
        for run in runs.iter().filter(|run| !is_waiting(run) || run.unwritten.is_some()) {
            self.runs.ensure_loop(run);
        }
        runs.retain(is_waiting);
        // Lines added together share a time, and keep their order.
        runs.sort_by_key(|run| run.task.id.parts().map(|(_, number)| number));
        let mut waiting = Vec::new();
        for run in &runs {
            let mut prerequisites = Vec::new();
            for id in run.prerequisites.iter().filter(|_| run.workspace.is_none()) {
                prerequisites.push((id.clone(), self.prerequisite(id).await?));
            }
            let resuming = run.given.is_some();
            waiting.push(Waiting { priority: run.priority, queued: run.created, resuming, prerequisites });
        }
        for (run, verdict) in runs.iter().zip(queue::decide(&waiting, slots)) {
            self.runs.apply(run, verdict).await?;
        }
        Ok(())
    }

    fn slots(&self, runs: &[RunRecord]) -> Slots {
        let settings = &self.machine.settings().queue;
        let taken = runs.iter().filter(|run| run.holds_slot()).count();
        Slots { enabled: settings.enabled, parallel: settings.parallel.get(), taken }
    }

    async fn prerequisite(&self, id: &TaskId) -> Result<Prerequisite> {
        let address = TaskAddress { project: None, id: id.clone() };
        let task = match self.projects.locate(&address) {
            Ok(task) => task,
            Err(error) if error.kind == ErrorKind::NotFound => {
                let landed = self.runs.orphan(&address).await?.is_some_and(|run| run.phase == Phase::Landed);
                return Ok(if landed { Prerequisite::Met } else { Prerequisite::Deleted });
            }
            // Someone may be in the middle of editing its file.
            Err(_) => return Ok(Prerequisite::Open),
        };
        Ok(match self.runs.latest(&task).await?.map(|run| run.phase) {
            Some(Phase::Landed) => Prerequisite::Met,
            Some(Phase::Failed) => Prerequisite::Failed,
            Some(Phase::Discarded) => Prerequisite::Discarded,
            None if task.project.is_finished(&task.file.fields.status) => Prerequisite::Met,
            None | Some(Phase::Stopped) => Prerequisite::NotQueued,
            Some(_) => Prerequisite::Open,
        })
    }
}

fn is_waiting(run: &RunRecord) -> bool {
    run.phase == Phase::Queued || run.flag == Some(Flag::Prerequisite)
}

/// A working run reports every tool call, and frees no slot by it.
fn could_move_it(change: &Change) -> bool {
    matches!(change, Change::Settings | Change::Vault)
        || matches!(change, Change::Run { phase, .. } if *phase != Phase::Working)
}
