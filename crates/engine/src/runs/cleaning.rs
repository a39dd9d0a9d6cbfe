//! Removing a workspace whose work is all on the target.

use agentboard_journal::{RunRecord, Workspace, WorkspaceState};
use agentboard_model::{Error, Leftover, Phase, Result};
use agentboard_os::files;
use tokio::task::block_in_place;

use super::{
    Runs,
    record::Transitions,
    teardown::require_unused,
    workspace::{base, byproducts},
};

impl Runs {
    /// Whether the run's workspace is safe to remove: nothing runs there, and the target has all its work.
    pub(crate) async fn clean(&self, run: &RunRecord, remove: bool) -> Result<Option<Leftover>> {
        // Once its worktree has gone, a branch of the user's own is nothing of ours.
        let is_ours = |it: &Workspace| it.adopted.is_none() || it.state != WorkspaceState::Shelved;
        let Some(Workspace { branch, path, .. }) = run.workspace.clone().filter(is_ours) else {
            return Ok(None);
        };
        let mut leftover = Leftover {
            project: run.task.project.clone(),
            task: run.task.id.clone(),
            branch,
            bytes: block_in_place(|| files::size_of(&path)),
            worktree: Some(path).filter(|path| path.exists()),
            safe: false,
            removed: false,
            reason: String::new(),
        };
        // One that is under way may keep its turn for long.
        if run.phase.is_underway() {
            return Ok(Some(Leftover { reason: format!("Its run is {}.", run.phase), ..leftover }));
        }
        let _turn = self.turn(&run.task).await;
        let mut run = self.load(&run.id).await?;
        let cleaned = async {
            self.require_safe(&run).await?;
            if remove {
                if run.changed_files.is_some_and(|count| count > 0) && run.phase != Phase::Landed {
                    run.note(format!("Its work is on {}.", run.target));
                    run.decider.clear();
                    run.enter(Phase::Landed, format!("Merged into {} by hand.", run.target));
                }
                self.save_workspace(&mut run).await?;
                self.save(&mut run).await?;
                self.tear_down(&mut run).await?;
            }
            Ok::<_, Error>(())
        };
        match cleaned.await {
            Ok(()) => {
                let reason = match run.changed_files.unwrap_or(0) {
                    0 => "It has changed nothing.".into(),
                    _ => format!("All its work is on {}.", run.target),
                };
                (leftover.safe, leftover.removed, leftover.reason) = (true, remove, reason)
            }
            Err(error) if error.is_full_disk() => return Err(error),
            Err(error) => leftover.reason = error.to_string(),
        }
        Ok(Some(leftover))
    }

    async fn require_safe(&self, run: &RunRecord) -> Result<()> {
        let Some(workspace) = run.workspace.as_ref().filter(|_| !run.phase.is_underway()) else {
            return Err(Error::refused(format!("Its run is {}.", run.phase)));
        };
        let repository = self.repository(run).await?;
        self.require_removable(run, workspace, &repository).await?;
        let mut work = Vec::new();
        if let Some(tip) = repository.branch_tip(&workspace.branch).await? {
            work.push((repository.tree_of(&tip).await?, tip));
        }
        if let Some(checkout) =
            repository.checkout_of(&workspace.branch).await?.filter(|it| *it != workspace.path)
        {
            return Err(Error::refused(format!("Its branch is checked out in {}.", checkout.display())));
        }
        if workspace.path.exists() {
            let worktree = repository.worktree(&workspace.path, &workspace.branch)?;
            work.push((worktree.work(&byproducts(run)).await?, worktree.head().await?));
        }
        let target = repository.landing_tip(&base(run)).await?;
        // After a squash the target may have moved too far to be compared with, so it is taken as it was then.
        let target = match run.result.clone().filter(|_| run.phase == Phase::Landed) {
            Some(result) if repository.contains(&target, &result).await.unwrap_or(false) => {
                vec![result, target]
            }
            _ => vec![target],
        };
        for (tree, head) in &work {
            let mut is_held = false;
            for tip in &target {
                is_held = is_held || repository.has_all_of(tip, head, tree).await?;
            }
            if !is_held {
                return Err(Error::refused(format!("It holds work that is not on {}.", run.target)));
            }
        }
        if !run.phase.is_over() && run.changed_files.is_none_or(|count| count == 0) {
            return Err(Error::refused(format!("Its run is {}.", run.phase)));
        }
        require_unused(workspace)
    }
}
