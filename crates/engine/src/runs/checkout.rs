//! Runs without a worktree. Their work is what changed in the user's checkout from a checkpoint to a commit,
//! neither of which is on any branch.

use agentboard_journal::{Checkout, RunRecord};
use agentboard_model::{Error, Phase, Result, Time};

use super::{Runs, check::record_work, driver::Stepped, record::Transitions};

pub enum Direction {
    /// Take the run's changes out of the files.
    Back,
    /// Make them again.
    Forth,
}

impl Runs {
    /// Takes the checkpoint. If the run has worked here before, what others have changed since is part of
    /// the new checkpoint, and so not of its work.
    pub(super) async fn open_checkout(&self, run: &mut RunRecord) -> Stepped<()> {
        if run.checkout.as_ref().is_none_or(|checkout| checkout.open) {
            return Ok(());
        }
        let checkout = self.repository(run).await?.checkout().await?;
        let files = checkout.work(&[]).await?;
        let (start, overlaps) = match (&run.fork_point, &run.commit) {
            (Some(start), Some(work)) => checkout.carry(&files, work, start).await?,
            _ => (files, Vec::new()),
        };
        if overlaps.is_empty() {
            run.fork_point =
                Some(checkout.checkpoint(&name(run, "start"), &start, &checkout.head().await?).await?);
        }
        run.checkout = Some(Checkout { open: true, discarded: None });
        Ok(self.save(run).await?)
    }

    /// Records the work, so that later changes to the files are not taken for it.
    pub(super) async fn close_checkout(&self, run: &mut RunRecord) -> Stepped<()> {
        let (Some(Checkout { open: true, .. }), Some(start)) = (&run.checkout, run.fork_point.clone()) else {
            return Ok(());
        };
        let checkout = self.repository(run).await?.checkout().await?;
        let work = checkout.checkpoint(&name(run, "work"), &checkout.work(&[]).await?, &start).await?;
        record_work(run, checkout.repository(), start, work).await?;
        run.checkout = Some(Checkout::default());
        Ok(())
    }

    pub(super) async fn change_checkout(&self, run: &RunRecord, direction: Direction) -> Result<()> {
        let (Some(start), Some(work)) = (&run.fork_point, &run.commit) else { return Ok(()) };
        let mut others = self.unsettled().await?.into_iter().filter(|other| other.id != run.id);
        if let Some(other) =
            others.find(|other| other.repository == run.repository && other.occupies_checkout())
        {
            return Err(Error::refused(format!("{} is working in your checkout.", other.task.id))
                .hint("Wait until it is done, or stop it."));
        }
        let (from, to) = if matches!(direction, Direction::Back) { (work, start) } else { (start, work) };
        Ok(self.repository(run).await?.checkout().await?.apply(&name(run, "replaced"), from, to).await?)
    }

    pub(super) async fn keep_in_checkout(&self, run: &mut RunRecord) -> Result<()> {
        const REASON: &str = "Accepted. Its changes are in your checkout, for you to commit.";
        run.note(REASON.into());
        run.enter(Phase::Landed, REASON);
        self.save(run).await?;
        self.tear_down(run).await
    }
}

fn name(run: &RunRecord, what: &str) -> String {
    format!("checkpoints/{}/{}-{what}", run.task.id, Time::now().millis())
}
