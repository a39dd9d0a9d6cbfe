//! Trials: one commit in a new worktree of its own, which is thrown away afterwards. So nothing that an agent or an
//! earlier check has left can sway the verdict, and the task's own worktree stays free.

use agentboard_git::Worktree;
use agentboard_journal::{JobKind, RunRecord, Trial, WorkspaceState};
use agentboard_model::Result;

use super::{
    Runs,
    driver::Stepped,
    furnishing::furnish,
    jobs::{Outcome, Progress},
};

impl Runs {
    /// Sets `commit` up and checks it. `what` names it in the run's reason.
    pub(super) async fn try_commit(
        &self,
        run: &mut RunRecord,
        commit: &str,
        command: &str,
        what: &str,
    ) -> Stepped<Progress<Outcome>> {
        let worktree = self.open_trial(run, commit).await?;
        let progress = match self.set_up_trial(run, &worktree, what).await? {
            Some(progress) => progress,
            None => {
                self.check_job(run, &worktree, command, format!("Running the check `{command}` on {what}."))
                    .await?
            }
        };
        if matches!(progress, Progress::Done(_)) {
            self.end_trial(run).await?;
        }
        Ok(progress)
    }

    /// None once it is set up.
    async fn set_up_trial(
        &self,
        run: &mut RunRecord,
        worktree: &Worktree,
        what: &str,
    ) -> Stepped<Option<Progress<Outcome>>> {
        let is_due = run.trial.as_ref().is_some_and(|trial| trial.state < WorkspaceState::SetUp);
        if is_due && let Some(command) = self.setup_command(run)? {
            run.reason = format!("Running the set-up command `{command}` on {what}.");
            match self.job(run, worktree, JobKind::Setup, &command).await? {
                Progress::Done(outcome) if outcome.passed => {}
                progress => return Ok(Some(progress)),
            }
        }
        run.trial.iter_mut().for_each(|trial| trial.state = WorkspaceState::SetUp);
        Ok(None)
    }

    pub(super) async fn open_trial(&self, run: &mut RunRecord, commit: &str) -> Stepped<Worktree> {
        let repository = self.repository(run).await?;
        let is_whole = |trial: &&Trial| {
            trial.commit == commit && trial.state >= WorkspaceState::Made && trial.path.exists()
        };
        if let Some(trial) = run.trial.as_ref().filter(is_whole) {
            return repository.worktree(&trial.path, "");
        }
        self.end_trial(run).await?;
        // What git would not remove of an earlier one must not be in the way.
        let path = self.folder_of(run).join(format!("{}-{}", run.task.id, crate::sessions::new_id()));
        let trial = Trial {
            commit: commit.into(),
            path: path.clone(),
            state: WorkspaceState::Planned,
            session: None,
        };
        run.trial = Some(trial.clone());
        self.save(run).await?;
        repository.add_detached_worktree(&path, commit).await?;
        let worktree = repository.worktree(&path, "")?;
        // What it lacks, the task's own worktree has lacked too, and has said so.
        furnish(&worktree, &run.folder, None).await;
        run.trial = Some(Trial { state: WorkspaceState::Made, ..trial });
        Ok(worktree)
    }

    /// Ends the run's job and its reviewer, and removes its trial if it has one.
    pub(super) async fn end_trial(&self, run: &mut RunRecord) -> Result<()> {
        self.end_job(run).await?;
        if let Some(session) = run.trial.as_ref().and_then(|trial| trial.session.as_ref()) {
            self.sessions.dismiss(session).await?;
        }
        run.reviewer = None;
        if let Some(Trial { path, state, session, .. }) = run.trial.take() {
            if state >= WorkspaceState::Made && session.is_none() {
                self.run_teardown(run, &path).await;
            }
            let removed = async { self.repository(run).await?.remove_unfinished_worktree(&path).await };
            removed
                .await
                .unwrap_or_else(|failure| tracing::warn!("{} stays: {}", path.display(), failure.error));
        }
        Ok(())
    }
}
