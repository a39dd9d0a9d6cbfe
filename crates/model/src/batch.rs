//! Batches: a task whose subtasks run under a limit of their own, and which follows them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Action, Error, Phase, Priority, Result, Stage, Task};

pub const MAX_BATCH_TASKS: usize = 20;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRace {
    /// 2 to 20 agents or accounts.
    pub agents: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewBatch {
    pub title: String,
    /// What all its tasks are told, after their own descriptions.
    pub description: String,
    pub base: Option<String>,
    pub priority: Option<Priority>,
    /// How many of its tasks run at once. Without it, all may.
    pub parallel: Option<u32>,
    /// Queue them.
    pub run: bool,
    /// 2 to 20.
    pub tasks: Vec<BatchTask>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BatchTask {
    pub title: String,
    pub description: String,
    /// An agent or an account.
    pub agent: Option<String>,
    pub worktree: Option<bool>,
}

/// Where a batch's tasks stand. One whose work was discarded is not in the total.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BatchProgress {
    pub race: bool,
    /// Those whose work can be brought back.
    pub discarded: usize,
    pub total: usize,
    pub not_queued: usize,
    pub queued: usize,
    pub working: usize,
    pub needs_you: usize,
    pub failed: usize,
    pub ready: usize,
    pub done: usize,
}

pub fn batch_limit(parallel: u32) -> Result<u32> {
    if (1..=MAX_BATCH_TASKS).contains(&(parallel as usize)) {
        return Ok(parallel);
    }
    Err(Error::usage(format!("A batch cannot run {parallel} tasks at a time."))
        .hint(format!("Give 1 to {MAX_BATCH_TASKS}.")))
}

impl BatchProgress {
    pub fn count(&mut self, task: &Task) {
        let count = match task.run.as_ref().map(|run| run.phase) {
            _ if task.finished => &mut self.done,
            Some(Phase::Discarded) => {
                return self.discarded += usize::from(task.actions.contains(&Action::Undo));
            }
            _ if task.run.as_ref().is_some_and(|run| run.failed) => &mut self.failed,
            _ if task.run.as_ref().is_some_and(|run| run.awaits_sign_in) => &mut self.needs_you,
            Some(Phase::Queued) => &mut self.queued,
            _ => match task.state() {
                "blocked" => &mut self.needs_you,
                "running" | "verifying" => &mut self.working,
                "review" => &mut self.ready,
                _ => &mut self.not_queued,
            },
        };
        *count += 1;
        self.total += 1;
    }

    pub fn stage(&self) -> Stage {
        match self.total {
            _ if self.race && self.done > 0 => Stage::Done,
            _ if self.race && self.ready > 0 && self.queued + self.working == 0 => Stage::InReview,
            total if total == self.not_queued => Stage::Backlog,
            total if total == self.done => Stage::Done,
            total if total == self.done + self.ready => Stage::InReview,
            total if total == self.not_queued + self.queued => Stage::Todo,
            _ => Stage::InProgress,
        }
    }

    pub fn reason(&self) -> String {
        let parts = [
            (self.done, "done"),
            (self.ready, "ready"),
            (self.working, "working"),
            (self.needs_you, "waiting for you"),
            (self.failed, "failed"),
            (self.queued, "queued"),
            (self.not_queued, "not queued"),
        ];
        let parts: Vec<_> =
            parts.iter().filter(|it| it.0 > 0).map(|(count, are)| format!("{count} {are}")).collect();
        let kind = if self.race { "race" } else { "batch" };
        if parts.is_empty() {
            format!("A {kind} with no tasks.")
        } else {
            format!("A {kind}: {}.", parts.join(", "))
        }
    }

    /// Whether it is ready for review, once there is nothing to wait for. A race needs only one to finish.
    pub fn outcome(&self) -> Option<bool> {
        let (is_still, finished) = (self.queued + self.working == 0, self.ready + self.done);
        match self.race {
            true => (is_still || self.needs_you > 0).then_some(is_still && finished > 0),
            false => (is_still || self.needs_you + self.failed > 0).then_some(finished == self.total),
        }
    }

    /// Each applies to those of its tasks that offer it.
    pub fn actions(&self) -> Vec<Action> {
        let underway = self.queued + self.working + self.needs_you;
        let offered = [
            (Action::Queue, self.not_queued > 0),
            (Action::Stop, underway > 0),
            (Action::Retry, self.failed > 0),
            (Action::Merge, self.ready > 0 && (!self.race || self.total == 1)),
            (Action::Undo, self.race && self.discarded > 0),
            (Action::Archive, underway + self.ready + self.failed == 0),
        ];
        offered.into_iter().filter_map(|(action, is_offered)| is_offered.then_some(action)).collect()
    }
}
