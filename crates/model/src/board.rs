//! What can be done with a task, who it waits for, and what moving its card means.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Error, Phase, ProjectFile, Result, Stage, Task, TaskId};

/// Why something is in the inbox. The most urgent comes first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Attention {
    Approval,
    Question,
    /// A plan to approve or comment on.
    Plan,
    /// It has shown no progress for a long time.
    Stalled,
    Failed,
    Review,
}

/// Something that a person can ask of a task.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Queue,
    /// At once, past the queue's limit.
    Start,
    Stop,
    Retry,
    Check,
    /// Let the work through although its check failed.
    Override,
    ApprovePlan,
    Merge,
    /// Give it to several agents at once.
    Race,
    /// Keep it, and discard the others of its race.
    Pick,
    /// Bring in what its base has gained.
    Update,
    /// Give its agent the failed checks and new comments of its pull request.
    Fix,
    /// Take its work off the target again.
    Revert,
    /// Done, with nothing to merge.
    Accept,
    Discard,
    Undo,
    /// Give a comment to its agent.
    Send,
    FollowUp,
    Archive,
    Restore,
    /// End an agent's claim.
    Release,
}

impl Action {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
}

/// Where a card is dropped.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub status: String,
    /// The card that it goes above. Without one it goes last.
    #[serde(default)]
    pub before: Option<TaskId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Reorder,
    SetStatus,
    Queue,
    Start,
    Stop,
}

/// `by_hand`: no agent takes this task, as it is a person's or its project has no repository.
pub fn meaning(project: &ProjectFile, task: &Task, status: &str, by_hand: bool) -> Result<Meaning> {
    let (id, can) = (&task.fields.id, |action| task.actions.contains(&action));
    if status == task.fields.status {
        return Ok(Meaning::Reorder);
    }
    if project.statuses.iter().all(|known| known.id != status) {
        return Err(Error::refused(format!("{} has no column `{status}`.", project.name)).hint(format!(
            "It has {}.",
            crate::text::listed(&Vec::from_iter(project.statuses.iter().map(|it| &it.id)))
        )));
    }
    let stages = [Stage::Done, Stage::Todo, Stage::InProgress, Stage::InReview, Stage::Backlog];
    let stage = stages.into_iter().find(|stage| project.status_for(*stage) == Some(status));
    let phase = task.run.as_ref().map(|run| run.phase);
    let refuse =
        |why: &str, hint: &str| Err(Error::refused(format!("{id} cannot move there: it {why}.")).hint(hint));
    match (stage, phase) {
        _ if task.fields.archived => refuse("is archived", "Restore it first."),
        (_, None) if by_hand => Ok(Meaning::SetStatus),
        // Its file was edited by hand, and this puts it back.
        (Some(stage), Some(phase)) if phase.stage() == Some(stage) => Ok(Meaning::SetStatus),
        (_, Some(Phase::Landed)) => refuse("has landed", "Follow it up for further work."),
        (_, Some(Phase::Landing)) => refuse("is being merged", "Wait until that ends."),
        (Some(Stage::Todo), _) if can(Action::Queue) => Ok(Meaning::Queue),
        (Some(Stage::InProgress), _) if can(Action::Start) => Ok(Meaning::Start),
        (Some(Stage::Todo | Stage::InProgress), Some(Phase::Ready)) => {
            refuse("is ready for review", "Send its agent a comment to have it carry on, or retry it.")
        }
        (Some(Stage::Todo | Stage::InProgress), Some(Phase::Blocked)) => {
            refuse("needs you", "Open it to answer, or to retry it.")
        }
        (Some(Stage::Todo | Stage::InProgress), _) => refuse("has already started", "Stop it first."),
        (Some(Stage::Backlog), _) if can(Action::Stop) => Ok(Meaning::Stop),
        (Some(Stage::InReview), _) if can(Action::Check) => refuse(
            "has not finished",
            &format!("Open it and take its work as it is, or run `agentboard task check {id}`."),
        ),
        (Some(Stage::InReview), _) => {
            refuse("has no finished work to review", "It moves there once its agent is done.")
        }
        (Some(Stage::Done), Some(Phase::Ready)) => refuse("has not landed", "Review it and merge it."),
        (_, Some(phase)) if !phase.is_over() => refuse("is not finished", "Stop it first."),
        (Some(Stage::Done), _) if can(Action::Check) => {
            refuse("has a run that has not landed", "Merge its work, or discard it.")
        }
        _ => Ok(Meaning::SetStatus),
    }
}

/// Orders that put a card at `index` among `others`, which are sorted: its own, then new ones for as many
/// of the following cards as must make room.
pub fn orders_to_insert(others: &[f64], index: usize) -> Vec<f64> {
    const STEP: f64 = 10.0;
    let (above, below) = others.split_at(index);
    let Some(floor) = above.last() else { return vec![below.first().map_or(STEP, |first| first - STEP)] };
    let tied = below.iter().zip(2..).take_while(|(order, count)| (*order - floor) / f64::from(*count) < 1e-6);
    let count = tied.count() + 1;
    let step = below.get(count - 1).map_or(STEP, |ceiling| (ceiling - floor) / (count + 1) as f64);
    (1..=count).map(|place| floor + step * place as f64).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_fits_anywhere_even_among_equal_orders() {
        for others in [&[][..], &[10.0], &[10.0, 20.0, 30.0], &[0.0, 0.0, 0.0], &[1.0, 1.0, 1.000_000_1, 5.0]]
        {
            for index in 0..=others.len() {
                let new = orders_to_insert(others, index);
                let (above, below) = (&others[..index], &others[index + new.len() - 1..]);
                let seam: Vec<_> = above.last().into_iter().chain(&new).chain(below.first()).collect();
                assert!(seam.is_sorted_by(|a, b| a < b), "{others:?} at {index}: {new:?}");
            }
        }
        assert_eq!(orders_to_insert(&[10.0, 20.0], 1), [15.0]);
    }
}
