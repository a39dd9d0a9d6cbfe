//! Which waiting runs start now, and what each of the others waits for.

use std::cmp::Reverse;

use crate::{Priority, TaskId, Time, text::listed};

pub struct Waiting {
    pub priority: Priority,
    pub queued: Time,
    /// It has started before and has feedback to act on. Such runs go first, even with the queue off.
    pub resuming: bool,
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

#[derive(Debug, Clone, Copy)]
pub struct Slots {
    pub enabled: bool,
    pub parallel: usize,
    pub taken: usize,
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
    order.sort_by_key(|&i| (!waiting[i].resuming, Reverse(waiting[i].priority), waiting[i].queued));
    let mut verdicts = vec![Verdict::Start; waiting.len()];
    for index in order {
        match obstacle(&waiting[index], slots) {
            Some(verdict) => verdicts[index] = verdict,
            None => slots.taken += 1,
        }
    }
    verdicts
}

fn obstacle(run: &Waiting, slots: Slots) -> Option<Verdict> {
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
            Prerequisite::Deleted => ("was deleted", "Restore its file".into()),
        };
        return Some(Verdict::Flag(format!(
            "Waits for {id}, which {fate}. {remedy}, or take it out of this task's blockedBy and retry this task."
        )));
    }
    let reason = if !open.is_empty() {
        format!("Waiting for {} to land.", listed(&open))
    } else if !slots.enabled && !run.resuming {
        "The queue is off; `agentboard queue on` starts it.".into()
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

    const ONE_FREE: Slots = Slots { enabled: true, parallel: 2, taken: 1 };

    fn waiting(priority: Priority, queued: i64) -> Waiting {
        Waiting { priority, queued: Time::from_millis(queued), resuming: false, prerequisites: vec![] }
    }

    fn started(waiting: &[Waiting], slots: Slots) -> Vec<bool> {
        decide(waiting, slots).iter().map(|verdict| *verdict == Verdict::Start).collect()
    }

    #[test]
    fn priority_goes_first_and_then_age() {
        let runs = [waiting(Priority::Low, 1), waiting(Priority::High, 3), waiting(Priority::High, 2)];
        assert_eq!(started(&runs, ONE_FREE), [false, false, true]);
    }

    #[test]
    fn feedback_passes_the_switch_but_not_the_limit() {
        let runs = [waiting(Priority::Urgent, 1), Waiting { resuming: true, ..waiting(Priority::Low, 2) }];
        assert_eq!(started(&runs, ONE_FREE), [false, true]);
        assert_eq!(started(&runs, Slots { enabled: false, taken: 0, ..ONE_FREE }), [false, true]);
        assert_eq!(started(&runs, Slots { taken: 2, ..ONE_FREE }), [false, false]);
    }

    #[test]
    fn a_run_that_waits_for_others_names_them_and_takes_no_slot() {
        let prerequisites = vec![("A-1".into(), Prerequisite::Met), ("A-2".into(), Prerequisite::Open)];
        let runs = [Waiting { prerequisites, ..waiting(Priority::High, 1) }, waiting(Priority::Low, 2)];
        assert_eq!(
            decide(&runs, ONE_FREE),
            [Verdict::Wait("Waiting for A-2 to land.".into()), Verdict::Start]
        );
    }
}
