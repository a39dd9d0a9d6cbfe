//! Ending what a run has started, and removing its workspace, which is saved first, every time.

use agentboard_git::Repository;
use agentboard_journal::{RunRecord, Saved, Teardown, Workspace, WorkspaceState};
use agentboard_model::{Error, ErrorKind, Phase, Result, Time};
use agentboard_os::{files::is_full, process};
use tokio::task::block_in_place;

use super::{Runs, checkout::toggle_back};

impl Runs {
    /// Does what the run's `teardown` says is still to be done.
    pub(super) async fn tear_down(&self, run: &mut RunRecord) -> Result<()> {
        let Some(teardown) = run.teardown else { return Ok(()) };
        self.end_preview(run).await?;
        self.end_processes(run).await?;
        self.leave_checkout(run).await;
        let is_handed_over = run.phase == Phase::Landed || (run.phase == Phase::Ready && run.is_pushed());
        if teardown == Teardown::Worktree || (teardown == Teardown::Processes && is_handed_over) {
            self.shelve(run).await?;
        }
        let mut removed = Ok(());
        if teardown == Teardown::Checkout
            && let Err(error) = self.settle_checkout(run).await
        {
            if is_full(&run.repository) {
                return Err(error);
            }
            toggle_back(run);
            removed = Err(error);
        }
        if let Some(Workspace { path, branch, state, adopted, .. }) =
            run.workspace.take_if(|_| teardown == Teardown::Workspace)
        {
            if state >= WorkspaceState::Made {
                self.run_teardown(run, &path).await;
            }
            let remove = async {
                let repository = self.repository(run).await?;
                match state {
                    WorkspaceState::Planned | WorkspaceState::Restoring => {
                        repository.remove_unfinished_worktree(&path).await?
                    }
                    _ => repository.remove_worktree(&path).await?,
                }
                match adopted {
                    Some(tip) if run.phase == Phase::Discarded => {
                        repository.reset_branch(&branch, &tip).await
                    }
                    Some(_) => Ok(()),
                    None => repository.delete_branch(&branch).await,
                }
            };
            // What git will not remove stays, and is reported.
            removed = remove
                .await
                .map_err(|failure| failure.or_hint("Its work is saved. Remove what is left by hand.").error);
            removed.iter().for_each(|()| drop(std::fs::remove_dir_all(self.folder_of(run))));
        }
        if let Err(error) = &removed {
            run.reason = format!("{} {error}", run.reason);
        }
        run.port.take_if(|_| run.phase.is_over());
        run.teardown = None;
        self.save(run).await.and(removed)
    }

    pub(super) async fn end_processes(&self, run: &mut RunRecord) -> Result<()> {
        if run.host.is_some() {
            self.recall_or_owe(run).await;
        } else if let Some(session) = &run.session {
            match self.sessions.stop(session).await {
                Err(error) if error.kind != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
            self.sessions.stop_children(session).await?;
            // Whatever its agent did last is no news to a run that is taken up again.
            run.turns_seen =
                self.events.journal.session(session).await?.map_or(0, |record| record.heard.turns);
        }
        self.end_trial(run).await
    }

    /// Snapshots the workspace, and marks it for removal.
    pub(super) async fn save_workspace(&self, run: &mut RunRecord) -> Result<()> {
        let Some(workspace) = run.workspace.clone() else { return Ok(()) };
        let repository = self.repository(run).await?;
        let name = format!("snapshots/{}/{}", run.task.id, Time::now().millis());
        let snapshot = match workspace.state {
            WorkspaceState::Planned => None,
            WorkspaceState::Restoring if run.saved.is_some() => None,
            WorkspaceState::Made | WorkspaceState::SetUp if workspace.path.exists() => {
                let worktree = repository.worktree(&workspace.path, &workspace.branch)?;
                worktree.undo_merge().await?;
                // Its agent may have been at work since we last looked.
                worktree.refuse_unsaveable().await?;
                Some(worktree.snapshot(&name).await?)
            }
            _ => repository.snapshot_branch(&workspace.branch, &name).await?,
        };
        if let Some(snapshot) = snapshot {
            let (commit, left_out, standing) = (snapshot.commit, snapshot.left_out, run.standing());
            run.saved = Some(Saved { commit, workspace, left_out, standing });
        }
        run.teardown = Some(Teardown::Workspace);
        Ok(())
    }

    /// What can be known before the run's own processes are ended.
    pub(super) async fn require_removable(
        &self,
        run: &RunRecord,
        workspace: &Workspace,
        repository: &Repository,
    ) -> Result<()> {
        let path = workspace.path.display();
        let mut sessions = self.sessions.live().await?.into_iter();
        if let Some(other) =
            sessions.find(|it| it.dir.starts_with(&workspace.path) && run.sessions().all(|own| *own != it.id))
        {
            return Err(Error::refused(format!("The session {} is running in {path}.", other.id))
                .hint(format!("Stop it first: `agentboard session stop {}`.", other.id)));
        }
        if workspace.state < WorkspaceState::Made || !workspace.path.exists() {
            return Ok(());
        }
        if repository.is_locked(&workspace.path) {
            return Err(Error::refused(format!("The worktree {path} is locked."))
                .hint("Unlock it with `git worktree unlock`."));
        }
        Ok(repository.worktree(&workspace.path, &workspace.branch)?.refuse_unsaveable().await?)
    }
}

pub fn require_unused(workspace: &Workspace) -> Result<()> {
    match block_in_place(|| process::working_in(&workspace.path)) {
        Some((pid, name)) => Err(Error::refused(format!(
            "`{name}` (process {pid}) is running in {}.",
            workspace.path.display()
        ))
        .hint("Leave that folder, or end the process.")),
        None => Ok(()),
    }
}
