//! What a task amounts to, from its file and its run.

use crate::{Phase, Stage, Task};

impl Task {
    /// Whether it has turned out well. None while there is something to wait for.
    pub fn outcome(&self) -> Option<bool> {
        match &self.run {
            Some(run) if run.phase.is_underway() && !run.awaits_sign_in => None,
            Some(run) => Some(matches!(run.phase, Phase::Ready | Phase::Landed)),
            None if self.fields.blocked => Some(false),
            None if let Some(batch) = self.batch.as_ref().filter(|_| !self.finished) => batch.outcome(),
            None => (self.finished
                || self.fields.handed_in.is_some()
                || self.fields.status == Stage::InReview.to_string())
            .then_some(true),
        }
    }

    /// A task that has had a run of its own stays a task.
    pub fn is_batch(&self) -> bool {
        self.fields.parallel.is_some() && self.run.is_none()
    }

    /// Where it stands, in words that hold whatever its project's statuses are.
    pub fn state(&self) -> &'static str {
        match self.run.as_ref().map(|run| run.phase) {
            _ if self.finished => "done",
            _ if self.fields.blocked => "blocked",
            Some(Phase::Preparing | Phase::Working) => "running",
            Some(Phase::Checking) => "verifying",
            Some(Phase::Ready | Phase::Landing) => "review",
            _ if self.fields.handed_in.is_some() || self.fields.status == "in_review" => "review",
            _ if self.fields.claimed_by.is_some() || self.fields.status == "in_progress" => "running",
            _ => "pending",
        }
    }
}
