//! A clean worktree goes by itself once its task needs it no more. Its branch stays, and brings it back.

use agentboard_journal::{RunRecord, Teardown, Workspace, WorkspaceState};
use agentboard_model::{Error, Result, Time};

use super::{Runs, teardown::require_unused, workspace::byproducts};

impl Runs {
    /// For a task that has been archived or deleted.
    pub(crate) async fn put_away(&self, run: &RunRecord) -> Result<()> {
        let _turn = self.turn(&run.task).await;
        let mut run = self.load(&run.id).await?;
        if run.phase.is_over() && run.teardown.is_none() {
            self.shelve(&mut run).await?;
            run.teardown = None;
        }
        self.save(&mut run).await
    }

    /// One that is not clean, or is in use, stays. Call it once the run's processes have ended.
    pub(super) async fn shelve(&self, run: &mut RunRecord) -> Result<()> {
        let Some(workspace) = run.workspace.clone().filter(|it| it.state >= WorkspaceState::Made) else {
            return Ok(());
        };
        let shelved = async {
            let repository = self.repository(run).await?;
            if run.teardown != Some(Teardown::Worktree) {
                self.require_removable(run, &workspace, &repository).await?;
                require_unused(&workspace)?;
                let worktree = repository.worktree(&workspace.path, &workspace.branch)?;
                if !worktree.is_clean(&byproducts(run)).await? {
                    return Ok(());
                }
                let name = format!("snapshots/{}/{}", run.task.id, Time::now().millis());
                let shelved_as = Some(worktree.snapshot(&name).await?.commit);
                run.workspace = Some(Workspace { shelved_as, ..workspace.clone() });
                run.teardown = Some(Teardown::Worktree);
                self.save(run).await?;
            }
            self.run_teardown(run, &workspace.path).await;
            repository.remove_worktree(&workspace.path).await?;
            run.workspace
                .iter_mut()
                .for_each(|it| (it.state, it.byproducts) = (WorkspaceState::Shelved, Vec::new()));
            Ok::<_, Error>(())
        };
        match shelved.await {
            Err(error) if self.lacked_room(run, &error) => return Err(error),
            Err(error) => tracing::info!("The worktree of {} stays: {}", run.task.id, error.message),
            Ok(()) => {}
        }
        Ok(())
    }

    pub(super) async fn unshelve(&self, run: &mut RunRecord) -> Result<()> {
        if run.workspace.as_ref().is_some_and(|workspace| workspace.state == WorkspaceState::Shelved) {
            self.open_workspace(run).await?;
        }
        Ok(())
    }
}
