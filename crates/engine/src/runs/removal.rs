//! Stopping, discarding and undoing.

use agentboard_journal::{Flag, RunRecord, Saved, Workspace, WorkspaceState};
use agentboard_model::{Action, Error, Phase, Result, text::listed};

use super::{Runs, not_now, record::Transitions, teardown::require_unused};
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
}
