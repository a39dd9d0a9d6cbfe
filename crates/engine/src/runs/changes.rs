//! Showing a run's work: as one diff, or file by file.

use agentboard_journal::{RunRecord, WorkspaceState};
use agentboard_model::{Diff, Error, Output, Phase, Result, RunId, review::Changes};

use super::{
    Runs,
    checkout::work_so_far,
    not_now,
    workspace::{base, byproducts},
};
use crate::TaskAddress;

impl Runs {
    /// The task's own work, uncommitted and new files included, from where it now leaves its base.
    pub async fn diff(&self, address: &TaskAddress) -> Result<Diff> {
        let run = self.require_run(address).await?;
        if run.phase == Phase::Discarded {
            return Err(not_now(&run, "shown"));
        }
        let Some((from, to)) = self.compared(&run).await? else { return Ok(Diff::default()) };
        Ok(self.repository(&run).await?.diff(&from, &to).await?)
    }

    /// The same as a list of files, for the latest run or an earlier one.
    pub async fn changes(
        &self,
        address: &TaskAddress,
        run: Option<RunId>,
        since_review: bool,
    ) -> Result<Changes> {
        let run = match (run, self.projects.locate(address)) {
            (Some(id), _) => {
                let mut attempts = self.attempts(&self.require_run(address).await?.task).await?.into_iter();
                let missing = || Error::not_found(format!("{} has no run {id}.", address.id));
                Some(attempts.find(|run| run.id == id).ok_or_else(missing)?)
            }
            (None, Ok(task)) => self.latest(&task).await?,
            (None, Err(_)) => Some(self.require_run(address).await?),
        };
        let Some(run) = run else { return Ok(Changes::default()) };
        let Some((mut from, to)) = self.compared(&run).await? else { return Ok(Changes::default()) };
        let repository = self.repository(&run).await?;

        let mut reviewed = run.reviewed.clone();
        if let Some((_, read)) = &reviewed
            && repository.require_tree(read).await.is_err()
        {
            reviewed = None;
        }
        if let Some((its_start, read)) = reviewed.as_ref().filter(|_| since_review) {
            // What a merge of the base has brought in since is not the task's.
            let (carried, conflicts) = repository.carry(&from, its_start, read).await?;
            from = repository.checkout().await?.mix(&carried, read, &conflicts).await?;
        }
        let (files, conflicts) = (repository.file_changes(&from, &to).await?, self.conflicts(&run).await);
        Ok(Changes {
            from,
            to,
            reviewed: reviewed.is_some(),
            conflicts,
            message: self.merge_message(&run),
            files,
        })
    }

    /// The files in which its finished work conflicts with the target. None where that cannot be told.
    async fn conflicts(&self, run: &RunRecord) -> Option<Vec<String>> {
        let commit = run.commit.as_ref().filter(|_| run.workspace.is_some() && run.awaits_verdict())?;
        let repository = self.repository(run).await.ok()?;
        let tip = repository.landing_tip(&base(run)).await.ok()?;
        if self.unlanded_carrier(run).await.ok()?.is_some() {
            return None;
        }
        repository.conflicts(commit, &base(run), &tip).await.ok()
    }

    /// One file's part of the changes between two versions. `paths` are its names.
    pub async fn patch(&self, address: &TaskAddress, from: &str, to: &str, paths: &[&str]) -> Result<Output> {
        let repository = self.repository(&self.require_run(address).await?).await?;
        Ok(Output { text: repository.patch(from, to, paths).await? })
    }

    pub(crate) async fn require_version(&self, address: &TaskAddress, id: &str) -> Result<()> {
        Ok(self.repository(&self.require_run(address).await?).await?.require_tree(id).await?)
    }

    pub(super) async fn require_unchanged(&self, run: &RunRecord, read: &str) -> Result<()> {
        let (repository, (_, present)) =
            (self.repository(run).await?, self.compared(run).await?.unwrap_or_default());
        repository.require_tree(read).await?;
        if repository.tree_of(read).await? == repository.tree_of(&present).await? {
            return Ok(());
        }
        Err(Error::refused(format!(
            "The work of {} has changed since you read it, so it was not merged.",
            run.task.id
        ))
        .hint("Read its changes again."))
    }

    /// The two git objects between which its work lies. None while it has none.
    pub(super) async fn compared(&self, run: &RunRecord) -> Result<Option<(String, String)>> {
        let recorded = run.fork_point.clone().zip(run.commit.clone());
        if let Some(state) = run.checkout.as_ref().filter(|state| state.open) {
            return Ok(Some(work_so_far(run, state, &self.repository(run).await?.checkout().await?).await?));
        }
        // While it lands, its worktree may be in the middle of a merge.
        let is_in_use = !matches!(run.phase, Phase::Landing | Phase::Landed | Phase::Discarded);
        let Some(workspace) =
            run.workspace.as_ref().filter(|it| is_in_use && it.state != WorkspaceState::Planned)
        else {
            return Ok(recorded);
        };
        let repository = self.repository(run).await?;
        let branch = match repository.branch_tip(&workspace.branch).await? {
            Some(tip) if !workspace.path.exists() || workspace.state < WorkspaceState::Made => tip,
            _ => {
                let worktree = repository.worktree(&workspace.path, &workspace.branch)?;
                let Some(tip) = worktree.abandoned_tip().await? else {
                    let work = worktree.work(&byproducts(run)).await?;
                    return Ok(Some((worktree.fork_point(&base(run)).await?, work)));
                };
                tip
            }
        };
        Ok(Some((repository.fork_point(&branch, &base(run)).await?, branch)))
    }
}
