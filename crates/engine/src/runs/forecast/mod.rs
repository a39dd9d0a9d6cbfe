//! The conflict forecast. Git runs only after a worktree or a target has changed, and only for what has.

mod comparing;
mod watching;

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use agentboard_git::Work;
use agentboard_journal::{RunRecord, WorkspaceState};
use agentboard_model::{Change, Phase, Result, RunId, TaskName, Time, review::Conflict};
use parking_lot::Mutex;
use watching::Watcher;

use super::Runs;
use crate::events::{RETRY, sleep_until};

/// An agent's edit is many changes.
const SETTLE: Duration = Duration::from_millis(300);
/// While files keep changing, it rests this many times as long as it has worked.
const REST: u32 = 4;
/// How often a worktree that is too large to watch is read while its agent works.
const UNWATCHED: Duration = Duration::from_secs(15);

/// A repository, and a branch of it.
type Target = (PathBuf, String);

#[derive(Clone, Default)]
pub struct Conflicts(Arc<Mutex<HashMap<TaskName, Vec<Conflict>>>>);

impl Conflicts {
    pub fn of(&self, task: &TaskName) -> Vec<Conflict> {
        self.0.lock().get(task).cloned().unwrap_or_default()
    }
}

/// What the last pass saw.
#[derive(Default)]
struct Seen {
    runs: HashMap<RunId, (Target, Phase, Option<String>)>,
    /// Until its files change.
    work: HashMap<RunId, Work>,
    /// Those to work out again.
    stale: HashSet<Target>,
}

impl Runs {
    pub(crate) async fn forecast(self) {
        let (mut listener, mut watcher, mut seen) =
            (self.events.listen(), Watcher::default(), Seen::default());
        loop {
            let began = Instant::now();
            let again = self.forecast_once(&mut watcher, &mut seen).await.unwrap_or(Some(RETRY));
            let rested = Instant::now() + began.elapsed() * REST;
            tokio::select! {
                () = listener.until(|change| matches!(change, Change::Run { .. } | Change::Settings)) => {}
                () = watcher.changed() => {}
                () = sleep_until(again.map(|pause| Time::now() + pause)) => {}
            }
            tokio::time::sleep_until(rested.max(Instant::now() + SETTLE).into()).await;
        }
    }

    /// Returns when to look again even if nothing has been heard.
    async fn forecast_once(&self, watcher: &mut Watcher, seen: &mut Seen) -> Result<Option<Duration>> {
        let mut runs =
            if self.machine.settings().git.forecast { self.unsettled().await? } else { Vec::new() };
        runs.retain(|run| {
            !run.phase.is_over()
                && run.workspace.as_ref().is_some_and(|it| it.state != WorkspaceState::Planned)
        });
        let (touched, moved) = watcher.take_changes(&runs);
        seen.note(&runs, &touched);
        seen.stale.extend(moved);

        let mut conflicts = self.conflicts.0.lock().clone();
        conflicts.retain(|task, _| runs.iter().any(|run| run.task_name() == *task));
        for target in std::mem::take(&mut seen.stale) {
            let own: Vec<&RunRecord> = runs.iter().filter(|run| target_of(run) == target).collect();
            let found = self.compare(&own, watcher, seen).await.unwrap_or_else(|failure| {
                tracing::warn!("There is no forecast for {}: {}", target.1, failure.error);
                vec![Vec::new(); own.len()]
            });
            conflicts.extend(own.iter().map(|run| run.task_name()).zip(found));
        }
        conflicts.retain(|_, found| !found.is_empty());

        let before = std::mem::replace(&mut *self.conflicts.0.lock(), conflicts.clone());
        let changed: HashSet<_> =
            before.keys().chain(conflicts.keys()).filter(|it| before.get(it) != conflicts.get(it)).collect();
        let change = |task: &TaskName| Change::Task { project: task.project.clone(), task: task.id.clone() };
        self.events.announce_all(changed.into_iter().map(change).collect()).await;
        Ok(match seen.stale.is_empty() {
            true => runs.iter().any(|run| watcher.misses(run)).then_some(UNWATCHED),
            false => Some(SETTLE),
        })
    }
}

impl Seen {
    fn note(&mut self, runs: &[RunRecord], touched: &HashSet<RunId>) {
        let now = runs.iter().map(|run| (run.id.clone(), (target_of(run), run.phase, run.commit.clone())));
        let before = std::mem::replace(&mut self.runs, now.collect());
        for (id, (target, ..)) in before.iter().chain(&self.runs) {
            if touched.contains(id) || before.get(id) != self.runs.get(id) {
                self.work.remove(id);
                self.stale.insert(target.clone());
            }
        }
    }
}

fn target_of(run: &RunRecord) -> Target {
    (run.repository.clone(), run.target.clone())
}
