//! The queue: which runs start, and seeing to it that every unsettled run has its loop.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
    sync::Arc,
};

use agentboard_config::Value;
use agentboard_journal::RunRecord;
use agentboard_model::{
    Change, Error, ErrorKind, Phase, QueueChange, QueueStatus, Result, TaskId, Time,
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
        let Slots { enabled, parallel, taken, .. } = self.slots(&runs);
        Ok(QueueStatus {
            enabled,
            parallel,
            running: taken,
            queued: runs.iter().filter(|run| run.is_waiting()).count(),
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
        for run in runs.iter().filter(|run| !run.is_waiting() || run.unwritten.is_some()) {
            self.runs.ensure_loop(run);
        }
        runs.retain(RunRecord::is_waiting);
        runs.sort_by(|left, right| left.order.total_cmp(&right.order).then(left.created.cmp(&right.created)));
        let mut waiting = Vec::new();
        for (run, queued) in runs.iter().zip(places(&runs)) {
            let mut prerequisites = Vec::new();
            for id in run.prerequisites.iter().filter(|_| !run.has_work()) {
                prerequisites.push((id.clone(), self.prerequisite(id).await?));
            }
            waiting.push(Waiting {
                task: run.task.id.clone(),
                priority: run.priority,
                queued,
                resuming: run.given.is_some(),
                at_once: run.at_once,
                checkout: run.checkout.as_ref().map(|_| run.repository.clone()),
                prerequisites,
            });
        }
        for (run, verdict) in runs.iter().zip(queue::decide(&waiting, slots)) {
            self.runs.apply(run, verdict).await?;
        }
        Ok(())
    }

    fn slots(&self, runs: &[RunRecord]) -> Slots {
        let settings = &self.machine.settings().queue;
        let taken = runs.iter().filter(|run| run.holds_slot()).count();
        let occupants = runs.iter().filter(|run| run.occupies_checkout());
        let checkouts = occupants.map(|run| (run.repository.clone(), run.task.id.clone())).collect();
        Slots { enabled: settings.enabled, parallel: settings.parallel.get(), taken, checkouts }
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

/// When each run counts as queued. Projects take turns by age, and within one the board's order decides,
/// so a project's times are dealt out to its runs in that order. `runs` are sorted by it.
fn places(runs: &[RunRecord]) -> Vec<Time> {
    let mut times: HashMap<&str, BinaryHeap<Reverse<Time>>> = HashMap::new();
    for run in runs {
        times.entry(&run.task.project).or_default().push(Reverse(run.created));
    }
    runs.iter().filter_map(|run| Some(times.get_mut(run.task.project.as_str())?.pop()?.0)).collect()
}

/// A working run reports every tool call, and frees no slot by it.
fn could_move_it(change: &Change) -> bool {
    matches!(change, Change::Settings | Change::Vault | Change::Task { .. })
        || matches!(change, Change::Run { phase, .. } if *phase != Phase::Working)
}
