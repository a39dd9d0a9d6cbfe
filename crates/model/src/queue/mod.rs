//! Which waiting runs start now and on which account, and what each of the others waits for.

mod seats;
mod status;
#[cfg(test)]
mod tests;

use std::{cmp::Reverse, collections::HashMap, path::PathBuf};

pub use status::*;

use crate::{Account, Error, Priority, TaskId, Time, host::Host, text::listed};

pub const ALL_IS_PAUSED: &str = "All work is paused.";

#[derive(Debug, Clone, Default)]
pub struct Waiting {
    pub task: TaskId,
    pub priority: Priority,
    pub queued: Time,
    /// It has started before. Such runs go first, even with the queue off.
    pub resuming: bool,
    /// It keeps meeting outages and may be their cause, so it lets the others go first.
    pub is_suspect: bool,
    /// A person has asked for it to start at once, whatever the queue's switch and limits.
    pub at_once: bool,
    /// The user's checkout, if it works there. Only one run at a time may.
    pub checkout: Option<PathBuf>,
    pub prerequisites: Vec<(TaskId, Prerequisite)>,
    /// Why it must not start, whatever else holds.
    pub hold: Option<Error>,
    /// The groups and batches that limit it.
    pub shares: Vec<String>,
    /// Lists of the accounts that could run it. A list counts only while all in those before it are parked.
    pub accounts: Vec<Vec<String>>,
    /// The host that it must run on.
    pub host: Option<String>,
    /// The agent that it needs there, if it may go to a host when there is no room here.
    pub overflows_as: Option<String>,
    /// How well each agent has done in its project, from 0 to 1, where enough is known.
    pub scores: HashMap<String, f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prerequisite {
    Met,
    Open,
    /// It is open, but need only be ready: the run will start on its branch.
    Unready,
    /// Nothing is being done about it.
    NotQueued,
    Failed,
    Discarded,
    Deleted,
}

#[derive(Debug, Clone, Default)]
pub struct Slots {
    pub now: Time,
    pub enabled: bool,
    /// Why no new run starts, although the queue is on.
    pub backed_up: Option<String>,
    pub overall: Limit,
    /// By words that name it, such as "the group billing".
    pub shares: HashMap<String, Limit>,
    /// On a tie the earlier is chosen.
    pub accounts: Vec<Account>,
    /// The checkouts that a run is working in.
    pub checkouts: HashMap<PathBuf, TaskId>,
    /// Each with how many runs it has.
    pub hosts: Vec<(Host, usize)>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Limit {
    pub parallel: usize,
    pub taken: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Start {
        agent: String,
        account: String,
    },
    /// It starts on this host.
    Place(String),
    Wait(String),
    /// It waits for a setting, which the hint names, or for something that passes.
    Held(Error),
    /// Only a sign-in to this account, or to another, lets it start.
    SignIn {
        account: String,
        reason: String,
    },
    /// It cannot start until a person acts.
    Flag(String),
}

impl Verdict {
    /// Why it does not start.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Start { .. } | Self::Place(_) => None,
            Self::Wait(reason) | Self::SignIn { reason, .. } | Self::Flag(reason) => Some(reason),
            Self::Held(hold) => Some(&hold.message),
        }
    }
}

/// One verdict per waiting run, in the order given. Ties go to the earlier run.
pub fn decide(waiting: &[Waiting], mut slots: Slots) -> Vec<Verdict> {
    let mut order: Vec<_> = waiting.iter().enumerate().collect();
    order.sort_by_key(|(_, run)| {
        (!run.at_once, run.is_suspect, !run.resuming, Reverse(run.priority), run.queued)
    });
    let mut verdicts: Vec<_> = order
        .into_iter()
        .map(|(at, run)| (at, obstacle(run, &slots).unwrap_or_else(|| slots.seat(run))))
        .collect();
    verdicts.sort_by_key(|(at, _)| *at);
    verdicts.into_iter().map(|(_, verdict)| verdict).collect()
}

/// Whatever keeps it waiting that has nothing to do with room.
fn obstacle(run: &Waiting, slots: &Slots) -> Option<Verdict> {
    let mut open = Vec::new();
    for (id, prerequisite) in &run.prerequisites {
        let (fate, remedy) = match prerequisite {
            Prerequisite::Met => continue,
            Prerequisite::Unready => return Some(Verdict::Wait(format!("Waiting for {id} to be ready."))),
            Prerequisite::Open | Prerequisite::NotQueued => {
                open.push(if *prerequisite == Prerequisite::Open {
                    id.to_string()
                } else {
                    format!("{id} (not queued)")
                });
                continue;
            }
            Prerequisite::Failed => ("failed", format!("Retry {id}")),
            Prerequisite::Discarded => ("was discarded", format!("Undo or retry {id}")),
            Prerequisite::Deleted => ("was deleted", "Restore it".into()),
        };
        return Some(Verdict::Flag(format!(
            "Waits for {id}, which {fate}. {remedy}, or take it out of this task's blockedBy."
        )));
    }
    let occupant = run.checkout.as_ref().and_then(|checkout| slots.checkouts.get(checkout));
    let reason = if !open.is_empty() {
        format!("Waiting for {} to land.", listed(&open))
    } else if let Some(hold) = &run.hold {
        return Some(Verdict::Held(hold.clone()));
    } else if let Some(other) = occupant.filter(|other| **other != run.task) {
        format!("Waiting until {other} is done with your checkout.")
    } else if run.at_once || run.resuming {
        return None;
    } else if !slots.enabled {
        return Some(Verdict::Held(
            Error::refused("The queue is off.").hint("`agentboard queue on` starts it."),
        ));
    } else {
        slots.backed_up.clone()?
    };
    Some(Verdict::Wait(reason))
}
