//! Working out the conflicts among the runs of one target.

use std::time::Duration;

use agentboard_git::{Repository, Work};
use agentboard_journal::{RunRecord, WorkspaceState};
use agentboard_model::{Phase, review::Conflict};
use futures_util::{StreamExt, future::join_all, stream};

use super::{Seen, Watcher, target_of};
use crate::runs::{
    Runs,
    driver::Stepped,
    workspace::{base, byproducts},
};

const MAX_FILES: usize = 100;
const READ_AT_ONCE: usize = 4;
/// A run that is in the middle of a step is read later.
const TURN_PATIENCE: Duration = Duration::from_millis(50);

impl Runs {
    /// The conflicts of each run, in their order.
    pub(super) async fn compare(
        &self,
        runs: &[&RunRecord],
        watcher: &mut Watcher,
        seen: &mut Seen,
    ) -> Stepped<Vec<Vec<Conflict>>> {
        let mut found = vec![Vec::new(); runs.len()];
        let Some(first) = runs.first() else { return Ok(found) };
        let repository = self.repository(first).await?;
        watcher.watch_target(target_of(first), repository.file_of(&first.target));
        let tip = repository.landing_tip(&base(first)).await?;
        if runs.len() == 1 && is_up_to_date(first, &repository, &tip).await? {
            return Ok(found);
        }
        self.read_all(runs, &repository, watcher, seen).await;
        let works: Vec<(usize, &Work)> =
            runs.iter().enumerate().filter_map(|(at, run)| Some((at, seen.work.get(&run.id)?))).collect();

        let behind = works.iter().filter(|(_, work)| work.fork_point != tip && !work.files.is_empty());
        let against_target = behind.map(async |(at, work)| {
            let mut files = match self.unlanded_carrier(runs[*at]).await? {
                Some(_) => repository.trial_merge(&tip, &work.commit).await?.1,
                None => repository.conflicts(&work.commit, &base(runs[*at]), &tip).await?,
            };
            // The rest are those of the task that it is built on.
            files.retain(|file| runs[*at].stack.is_none() || work.files.contains(file));
            Stepped::Ok((*at, files))
        });
        for conflicts in join_all(against_target).await {
            let (at, files) = conflicts?;
            found[at].extend(conflict(None, &files));
        }

        let races: Vec<_> = runs.iter().map(|run| self.race_of(run)).collect();
        let mut pairs = Vec::new();
        for (index, (at, work)) in works.iter().enumerate() {
            // Only one of a race will land.
            let meets = |(other, its): &&(usize, &Work)| {
                !work.files.is_disjoint(&its.files) && (races[*at].is_none() || races[*at] != races[*other])
            };
            pairs.extend(works[index + 1..].iter().filter(meets).map(|other| ((*at, *work), *other)));
        }
        let commits: Vec<_> = pairs.iter().map(|(one, other)| (&*one.1.commit, &*other.1.commit)).collect();
        for (((one, ours), (other, theirs)), mut files) in
            pairs.iter().zip(repository.conflicts_of(&commits).await?)
        {
            // One that began later also brings what the target had gained by then.
            files.retain(|file| {
                ours.fork_point == theirs.fork_point
                    || (ours.files.contains(file) && theirs.files.contains(file))
            });
            found[*one].extend(conflict(Some(runs[*other]), &files));
            found[*other].extend(conflict(Some(runs[*one]), &files));
        }
        for conflicts in &mut found {
            conflicts.sort_by_key(|conflict| conflict.task.as_ref().map(|task| task.id.number()));
        }
        Ok(found)
    }

    async fn read_all(
        &self,
        runs: &[&RunRecord],
        repository: &Repository,
        watcher: &mut Watcher,
        seen: &mut Seen,
    ) {
        let unread: Vec<RunRecord> =
            runs.iter().filter(|run| !seen.work.contains_key(&run.id)).map(|run| (*run).clone()).collect();
        let readings = stream::iter(unread).map(|run| {
            // First, so that no change falls in between. The others are read meanwhile.
            watcher.watch_worktree(&run);
            let (runs, repository) = (self.clone(), repository.clone());
            tokio::spawn(async move { (runs.read(&run, &repository).await, run) })
        });
        for (work, run) in readings.buffered(READ_AT_ONCE).collect::<Vec<_>>().await.into_iter().flatten() {
            match work {
                Some(Ok(work)) => drop(seen.work.insert(run.id.clone(), work)),
                Some(Err(failure)) => {
                    tracing::warn!("There is no forecast for {}: {}", run.task.id, failure.error)
                }
                None => drop(seen.stale.insert(target_of(&run))),
            }
        }
    }

    /// None while the run is busy.
    async fn read(&self, run: &RunRecord, repository: &Repository) -> Option<Stepped<Work>> {
        let is_committed = |run: &RunRecord| {
            run.phase == Phase::Landing
                || run.job.is_some()
                || run.workspace.as_ref().is_none_or(|it| it.state < WorkspaceState::Made)
        };
        if let Some(commit) = run.commit.clone().filter(|_| is_committed(run)) {
            return Some(repository.work_at(commit, &base(run)).await);
        }
        // Our own git in its folder would keep it from being removed.
        let _turn = tokio::time::timeout(TURN_PATIENCE, self.turn(&run.task)).await.ok()?;
        let workspace = run.workspace.as_ref()?;
        let read = async {
            let worktree = repository.worktree(&workspace.path, &workspace.branch)?;
            repository.work_at(worktree.as_commit(&byproducts(run)).await?, &base(run)).await
        };
        Some(read.await)
    }
}

async fn is_up_to_date(run: &RunRecord, repository: &Repository, tip: &str) -> Stepped<bool> {
    let branch = run.workspace.as_ref().map_or("", |workspace| &workspace.branch);
    match repository.branch_tip(branch).await? {
        Some(own) => repository.contains(&own, tip).await,
        None => Ok(true),
    }
}

fn conflict(with: Option<&RunRecord>, files: &[String]) -> Option<Conflict> {
    let files = files[..files.len().min(MAX_FILES)].to_vec();
    (!files.is_empty()).then(|| Conflict { task: with.map(RunRecord::task_name), files })
}
