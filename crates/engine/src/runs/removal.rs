//! Stopping, discarding and undoing. A workspace is saved before it is removed, every time.

use agentboard_git::Repository;
use agentboard_journal::{Flag, RunRecord, Saved, Teardown, Workspace, WorkspaceState};
use agentboard_model::{Action, Error, ErrorKind, Phase, Result, Time, text::listed};
use agentboard_os::process;
use tokio::task::block_in_place;

use super::{Runs, not_now, record::Transitions};
use crate::TaskAddress;

const RESTORED: &str = "Its work is back. ";
const SWAPPED: &str = "The other attempt is back, and this one is set aside; undo again swaps them. ";

impl Runs {
    /// Returns once its agent and all that it started are gone. Its work is kept. One that is in the merge
    /// queue only leaves that.
    pub async fn stop(&self, address: &TaskAddress) -> Result<()> {
        let (_turn, mut run) = self.take_run(address).await?;
        match run.phase {
            Phase::Landing => return self.leave_merge_queue(&mut run).await,
            Phase::Landed | Phase::Discarded => return Err(not_now(&run, "stopped")),
            Phase::Stopped => {}
            _ => run.enter(Phase::Stopped, "Stopped. Its work is kept."),
        }
        self.save(&mut run).await?;
        self.tear_down(&mut run).await
    }

    pub async fn discard(&self, address: &TaskAddress) -> Result<()> {
        let (_turn, mut run) = self.take_run(address).await?;
        match run.phase {
            Phase::Landing | Phase::Landed => Err(not_now(&run, "discarded")),
            Phase::Discarded => Ok(()),
            _ => self.discard_run(&mut run).await,
        }
    }

    /// Brings back the workspace that was removed last. One that has replaced it is discarded in turn.
    /// In the user's checkout it takes the task's changes back, or makes them again.
    pub async fn undo(&self, address: &TaskAddress) -> Result<()> {
        self.refuse_archived(address)?;
        let (_turn, mut latest) = self.take_run(address).await?;
        let mut attempts = self.attempts(&latest.task).await?.into_iter().rev();
        let Some((standing, mut run)) = attempts.find_map(|run| Some((run.discarded_from()?.clone(), run)))
        else {
            if latest.checkout.is_some() && latest.offers(Action::Discard) {
                return self.discard_run(&mut latest).await;
            }
            return Err(Error::refused(format!("{} has nothing to undo.", address.id))
                .hint("Undo brings back work that was discarded."));
        };
        if run.id != latest.id && !latest.is_replaceable() {
            return Err(not_now(&latest, "undone"));
        }
        let swaps = run.id != latest.id && latest.has_work();
        if run.id != latest.id {
            self.discard_run(&mut latest).await?;
            run.number = latest.number + 1;
        } else {
            self.tear_down(&mut run).await?;
        }
        match run.saved.clone() {
            Some(saved) => self.restore_workspace(&mut run, saved).await?,
            None => self.toggle_checkout(&mut run).await?,
        }
        let (news, teardown) = (if swaps { SWAPPED } else { RESTORED }, run.teardown);
        let reason = standing.reason.trim_start_matches(SWAPPED).trim_start_matches(RESTORED);
        run.note(news.trim_end().into());
        run.enter(standing.phase, format!("{news}{reason}"));
        (run.flag, run.stage, run.news) = (standing.flag, standing.stage, standing.news);
        run.teardown = teardown;
        self.save(&mut run).await?;
        self.tear_down(&mut run).await
    }

    async fn restore_workspace(&self, run: &mut RunRecord, saved: Saved) -> Result<()> {
        if run.workspace.is_none() {
            let named = self.name_workspace(run, &self.repository(run).await?).await?;
            let byproducts = saved.workspace.byproducts;
            run.workspace = Some(Workspace { state: WorkspaceState::Restoring, byproducts, ..named });
        }
        run.teardown = None;
        Ok(self.open_workspace(run).await.map(drop)?)
    }

    pub(super) async fn discard_run(&self, run: &mut RunRecord) -> Result<()> {
        // What its host cannot hand over is saved there, but an agent must not work on unseen.
        let recalled = self.require_recalled(run).await;
        if run.visit.as_ref().is_some_and(|visit| visit.is_recalled) {
            recalled?;
        }
        if let Some(workspace) = &run.workspace {
            self.require_removable(run, workspace, &self.repository(run).await?).await?;
        }
        if run.phase.is_underway() || run.is_at_work() || run.flag == Some(Flag::Prerequisite) {
            run.enter(Phase::Stopped, "Stopped. Its work is kept.");
            self.save(run).await?;
        }
        self.end_preview(run).await?;
        self.end_processes(run).await?;
        if let Some(workspace) = &run.workspace {
            require_unused(workspace)?;
        }
        self.save_workspace(run).await?;
        let taken_back = run.checkout.is_some() && run.has_work();
        if taken_back {
            self.toggle_checkout(run).await?;
        }
        let (undo, teardown) =
            (format!("`agentboard task undo {}` brings its work back.", run.task.id), run.teardown);
        let reason = match &run.saved {
            None if taken_back && run.checkout.as_ref().is_some_and(|it| it.has_moved) => {
                "Discarded. Its uncommitted changes are out of your checkout, and saved. The commits made while it \
                 worked stay."
                    .into()
            }
            None if taken_back => "Discarded. Its changes are out of your checkout, and saved.".into(),
            None => "Discarded before it had any work.".into(),
            Some(saved) if saved.left_out.is_empty() => "Discarded. Its work is saved.".into(),
            Some(saved) => format!(
                "Discarded. Its work is saved, except these large ignored files: {}.",
                listed(&saved.left_out)
            ),
        };
        let stays = run.open_pull().map(|pull| format!(" Pull request #{} stays open.", pull.request.number));
        let reason: String = [reason].into_iter().chain(stays).collect();
        run.note(reason.clone());
        run.enter(Phase::Discarded, reason);
        run.hint = run.offers(Action::Undo).then_some(undo);
        run.teardown = teardown;
        self.save(run).await?;
        self.tear_down(run).await
    }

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
        let mut removed =
            if teardown == Teardown::Checkout { self.settle_checkout(run).await } else { Ok(()) };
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
