//! Which waiting runs start now, and what each of the others waits for.

use std::{cmp::Reverse, collections::HashMap, path::PathBuf};

use crate::{Priority, TaskId, Time, text::listed};

pub const QUEUE_IS_OFF: &str = "The queue is off.";

pub struct Waiting {
    pub task: TaskId,
    pub priority: Priority,
    pub queued: Time,
    /// It has started before and has feedback to act on. Such runs go first, even with the queue off.
    pub resuming: bool,
    /// A person has asked for it to start at once, whatever the queue's settings.
    pub at_once: bool,
    /// The user's checkout, if it works there. Only one run at a time may.
    pub checkout: Option<PathBuf>,
    pub prerequisites: Vec<(TaskId, Prerequisite)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prerequisite {
    Met,
    Open,
    /// Nothing is being done about it.
    NotQueued,
    Failed,
    Discarded,
    Deleted,
}

#[derive(Debug, Clone)]
pub struct Slots {
    pub enabled: bool,
    pub parallel: usize,
    pub taken: usize,
    /// The checkouts that a run is working in.
    pub checkouts: HashMap<PathBuf, TaskId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Start,
    Wait(String),
    /// It cannot start until a person acts.
    Flag(String),
}

/// One verdict per waiting run, in the order given. Ties go to the earlier run.
pub fn decide(waiting: &[Waiting], mut slots: Slots) -> Vec<Verdict> {
    let mut order: Vec<usize> = (0..waiting.len()).collect();
    order.sort_by_key(|&i| {
        (!waiting[i].at_once, !waiting[i].resuming, Reverse(waiting[i].priority), waiting[i].queued)
    });
    let mut verdicts = vec![Verdict::Start; waiting.len()];
    for index in order {
        let run = &waiting[index];
        match obstacle(run, &slots) {
            Some(verdict) => verdicts[index] = verdict,
            None => {
                slots.taken += 1;
                slots.checkouts.extend(run.checkout.clone().map(|checkout| (checkout, run.task.clone())));
            }
        }
    }
    verdicts
}

fn obstacle(run: &Waiting, slots: &Slots) -> Option<Verdict> {
    let mut open = Vec::new();
    for (id, prerequisite) in &run.prerequisites {
        let (fate, remedy) = match prerequisite {
            Prerequisite::Met => continue,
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
    } else if let Some(other) = occupant.filter(|other| **other != run.task) {
        format!("Waiting until {other} is done with your checkout.")
    } else if run.at_once {
        return None;
    } else if !slots.enabled && !run.resuming {
        QUEUE_IS_OFF.into()
    } else if slots.taken >= slots.parallel {
        format!("Waiting for a free slot; the queue runs {} at a time.", slots.parallel)
    } else {
        return None;
    };
    Some(Verdict::Wait(reason))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_free() -> Slots {
        Slots { enabled: true, parallel: 2, taken: 1, checkouts: HashMap::new() }
    }

    fn waiting(priority: Priority, queued: i64) -> Waiting {
        Waiting {
            priority,
            queued: Time::from_millis(queued),
            resuming: false,
            prerequisites: vec![],
            task: TaskId::new("A", queued as u64),
            at_once: false,
            checkout: None,
        }
    }

    fn started(waiting: &[Waiting], slots: Slots) -> Vec<bool> {
        decide(waiting, slots).iter().map(|verdict| *verdict == Verdict::Start).collect()
    }

    #[test]
    fn priority_goes_first_and_then_age() {
        let runs = [waiting(Priority::Low, 1), waiting(Priority::High, 3), waiting(Priority::High, 2)];
        assert_eq!(started(&runs, one_free()), [false, false, true]);
    }

    #[test]
    fn feedback_passes_the_switch_but_not_the_limit() {
        let runs = [waiting(Priority::Urgent, 1), Waiting { resuming: true, ..waiting(Priority::Low, 2) }];
        assert_eq!(started(&runs, one_free()), [false, true]);
        assert_eq!(started(&runs, Slots { enabled: false, taken: 0, ..one_free() }), [false, true]);
        assert_eq!(started(&runs, Slots { taken: 2, ..one_free() }), [false, false]);
    }

    #[test]
    fn starting_at_once_passes_the_switch_and_the_limit_but_not_a_busy_checkout() {
        let urgent = |number| Waiting {
            at_once: true,
            checkout: Some("/shop".into()),
            ..waiting(Priority::Low, number)
        };
        let full = Slots { enabled: false, taken: 2, ..one_free() };
        let wait = Verdict::Wait("Waiting until A-1 is done with your checkout.".into());
        assert_eq!(decide(&[urgent(1), urgent(2)], full), [Verdict::Start, wait]);
    }

    #[test]
    fn a_run_that_waits_for_others_names_them_and_takes_no_slot() {
        let prerequisites = vec![("A-1".into(), Prerequisite::Met), ("A-2".into(), Prerequisite::Open)];
        let runs = [Waiting { prerequisites, ..waiting(Priority::High, 1) }, waiting(Priority::Low, 2)];
        assert_eq!(
            decide(&runs, one_free()),
            [Verdict::Wait("Waiting for A-2 to land.".into()), Verdict::Start]
        );
    }
}
