//! Runs without a worktree. Their work is what changed in the user's checkout from one checkpoint to another.
//!
//! Discarding takes that change out of the user's files, so whatever we can tell is someone else's is put
//! into the first checkpoint too: edits made while the agent was not at work, and what came with a commit.

use std::path::Path;

use agentboard_git::Worktree;
use agentboard_journal::{Checkout, RunRecord, Teardown};
use agentboard_model::{Action, Deed, Error, Phase, Result, Time, Token, text::listed};

use super::{Runs, check::record_work, driver::Stepped, not_now, record::Transitions};

impl Runs {
    /// Takes the first checkpoint, before the agent works or works again.
    pub(super) async fn open_checkout(&self, run: &mut RunRecord) -> Stepped<()> {
        let Some(Checkout { open: false, mut ignored, has_moved, .. }) = run.checkout.clone() else {
            return Ok(());
        };
        let checkout = self.repository(run).await?.checkout().await?;
        ignored.extend(checkout.ignored().await?);
        ignored.sort();
        ignored.dedup();
        let (head, mut start) = (checkout.head().await?, checkout.files_without(&ignored).await?);
        if let (Some(earlier), Some(work)) = (run.fork_point.clone(), &run.commit) {
            let (without_work, overlaps) = checkout.repository().carry(&start, work, &earlier).await?;
            start = checkout.mix(&without_work, &earlier, &overlaps).await?;
            if !overlaps.is_empty() {
                run.warn(format!(
                    "Edits made since to its own lines now count as its work, in {}.",
                    listed(&overlaps)
                ));
            }
        }
        if let Some(other) = self.occupant(run).await? {
            run.warn(format!(
                "{} was at work in the checkout too, so each may show the other's changes.",
                other.task.id
            ));
        }
        run.fork_point = Some(checkout.checkpoint(&name(run, "start"), &start, &head).await?);
        run.checkout = Some(Checkout { open: true, head, has_moved, ignored, discarded: None });
        Ok(self.save(run).await?)
    }

    /// Records the work, so that later changes to the files are not taken for it.
    pub(super) async fn close_checkout(&self, run: &mut RunRecord) -> Stepped<()> {
        let Some(state) = run.checkout.clone().filter(|state| state.open) else { return Ok(()) };
        let checkout = self.repository(run).await?.checkout().await?;
        let (start, files) = work_so_far(run, &state, &checkout).await?;
        let head = checkout.head().await?;
        if head != state.head {
            run.warn(
                format!(
                    "The checkout moved from commit {:.12} to {head:.12} meanwhile. What those commits changed is not in its diff.",
                    state.head
                ),
            );
        }
        let start = checkout.checkpoint(&name(run, "start"), &start, &head).await?;
        let work = checkout.checkpoint(&name(run, "work"), &files, &start).await?;
        record_work(run, checkout.repository(), start, work).await?;
        let has_moved = state.has_moved || head != state.head;
        run.checkout = Some(Checkout { open: false, head, has_moved, ..state });
        Ok(())
    }

    /// For when the run must move on even if that fails.
    pub(super) async fn leave_checkout(&self, run: &mut RunRecord) {
        if let Err(failure) = self.close_checkout(run).await {
            run.warn(format!("Its last changes are not on record. {}", failure.error));
            run.checkout.iter_mut().for_each(|checkout| checkout.open = false);
        }
    }

    /// Records that the run's changes are to leave the files or, if they have left, to come back. Tearing the
    /// run down then does it. Refuses if other changes are in the way.
    pub(super) async fn toggle_checkout(&self, run: &mut RunRecord) -> Result<()> {
        self.close_checkout(run).await?;
        if let Some(other) = self.occupant(run).await? {
            return Err(Error::refused(format!("{} is working in your checkout.", other.task.id))
                .hint("Wait until it is done, or stop it."));
        }
        let standing = run.standing();
        if let Some(checkout) = &mut run.checkout {
            checkout.discarded = checkout.discarded.take().xor(Some(standing));
        }
        if let Some((from, to)) = pending_change(run) {
            self.repository(run).await?.checkout().await?.require_applicable(from, to).await?;
        }
        run.teardown = Some(Teardown::Checkout);
        Ok(())
    }

    /// Makes the files agree with whether the run is discarded.
    pub(super) async fn settle_checkout(&self, run: &RunRecord) -> Result<()> {
        let (Some((from, to)), Some(state)) = (pending_change(run), &run.checkout) else { return Ok(()) };
        let checkout = self.repository(run).await?.checkout().await?;
        Ok(checkout.apply(&name(run, "replaced"), from, to, &state.ignored).await?)
    }

    pub(super) async fn keep_in_checkout(&self, caller: &Token, run: &mut RunRecord) -> Result<()> {
        const REASON: &str = "Accepted. Its changes are in your checkout, for you to commit.";
        self.tear_down(run).await?;
        if !run.offers(Action::Accept) {
            return Err(not_now(run, "accepted"));
        }
        run.decider = caller.holder();
        run.log(Deed::Accepted, &run.title.clone());
        run.note(REASON.into());
        run.enter(Phase::Landed, REASON);
        self.save(run).await?;
        self.tear_down(run).await
    }

    /// Refuses while a task works in the checkout, which must then stay as it is.
    pub(crate) async fn require_vacant(&self, checkout: &Path) -> Result<()> {
        match self.unsettled().await?.iter().find(|run| run.repository == checkout && run.occupies_checkout())
        {
            Some(run) => Err(Error::refused(format!("{} is working in your checkout.", run.task.id))
                .hint("Wait until it is done, or stop it.")),
            None => Ok(()),
        }
    }

    async fn occupant(&self, run: &RunRecord) -> Result<Option<RunRecord>> {
        let mut others = self.unsettled().await?.into_iter().filter(|other| other.task != run.task);
        Ok(others.find(|other| other.repository == run.repository && other.occupies_checkout()))
    }
}

/// The trees between which an open run's work lies at this moment.
pub(super) async fn work_so_far(
    run: &RunRecord,
    state: &Checkout,
    checkout: &Worktree,
) -> Stepped<(String, String)> {
    let (start, files) =
        (run.fork_point.clone().unwrap_or_default(), checkout.files_without(&state.ignored).await?);
    let (start, overlaps) = checkout.repository().carry(&start, &state.head, &checkout.head().await?).await?;
    Ok((checkout.mix(&start, &files, &overlaps).await?, files))
}

/// For when the files could not be changed: it is then no more discarded, or brought back, than before.
pub(super) fn toggle_back(run: &mut RunRecord) {
    let present = run.standing();
    let Some(checkout) = &mut run.checkout else { return };
    match checkout.discarded.take() {
        Some(before) => {
            run.note("It is not discarded after all: its changes are still in your checkout.".into());
            run.enter(before.phase, before.reason);
            (run.flag, run.stage, run.news) = (before.flag, before.stage, before.news);
        }
        None => {
            checkout.discarded = Some(present);
            run.note("Its work is not back after all, and is still saved.".into());
            run.enter(Phase::Discarded, "Discarded. Its changes are saved, and did not come back.");
        }
    }
}

fn pending_change(run: &RunRecord) -> Option<(&str, &str)> {
    let (start, work) = (run.fork_point.as_deref()?, run.commit.as_deref()?);
    Some(if run.checkout.as_ref()?.discarded.is_some() { (work, start) } else { (start, work) })
}

fn name(run: &RunRecord, what: &str) -> String {
    format!("checkpoints/{}/{}-{what}", run.task.id, Time::now().millis())
}
