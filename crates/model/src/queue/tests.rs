use std::time::Duration;

use proptest::{collection::vec, option, prelude::*};

use super::*;
use crate::{Parked, Trouble, Window};

fn account(id: &str, agent: &str) -> Account {
    let (id, name, label, agent) = (id.into(), id.into(), id.into(), agent.into());
    Account {
        id,
        name,
        agent,
        label,
        dir: None,
        parallel: None,
        has_own_limit: false,
        running: 0,
        windows: vec![],
        parked: None,
    }
}

fn parked(account: Account, until: Time) -> Account {
    let (reason, words, since) = (format!("{} is parked.", account.id), String::new(), Time::default());
    Account {
        parked: Some(Parked { trouble: Trouble::Limit, reason, words, since, until, needs_person: false }),
        ..account
    }
}

fn slots(parallel: usize, taken: usize) -> Slots {
    Slots {
        enabled: true,
        overall: Limit { parallel, taken },
        accounts: vec![account("a", "a")],
        ..Slots::default()
    }
}

fn waiting(priority: Priority, queued: i64) -> Waiting {
    let (task, accounts) = (TaskId::new("A", queued as u64), vec![vec!["a".into()]]);
    Waiting { priority, queued: Time::from_millis(queued), task, accounts, ..Waiting::default() }
}

fn on(lists: &[&[&str]]) -> Waiting {
    let accounts = lists.iter().map(|ids| ids.iter().map(|id| id.to_string()).collect()).collect();
    Waiting { accounts, ..waiting(Priority::Low, 1) }
}

/// The account of each that starts, and the reason of each that does not.
fn outcomes(waiting: &[Waiting], slots: Slots) -> Vec<String> {
    let outcome = |verdict| match verdict {
        Verdict::Start { account, .. } => account,
        other => other.reason().unwrap().into(),
    };
    decide(waiting, slots).into_iter().map(outcome).collect()
}

fn started(waiting: &[Waiting], slots: Slots) -> Vec<bool> {
    outcomes(waiting, slots).iter().map(|outcome| outcome == "a").collect()
}

#[test]
fn priority_goes_first_and_then_age() {
    let runs = [waiting(Priority::Low, 1), waiting(Priority::High, 3), waiting(Priority::High, 2)];
    assert_eq!(started(&runs, slots(2, 1)), [false, false, true]);
}

#[test]
fn feedback_passes_the_switch_and_a_pile_of_reviews_but_not_the_limit() {
    let runs = [waiting(Priority::Urgent, 1), Waiting { resuming: true, ..waiting(Priority::Low, 2) }];
    assert_eq!(started(&runs, slots(2, 1)), [false, true]);
    assert_eq!(started(&runs, Slots { enabled: false, ..slots(2, 0) }), [false, true]);
    assert_eq!(started(&runs, Slots { backed_up: backed_up(3, 3), ..slots(2, 0) }), [false, true]);
    assert_eq!(started(&runs, slots(2, 2)), [false, false]);
}

#[test]
fn a_run_that_keeps_meeting_outages_lets_the_others_go_first() {
    let suspect = Waiting { resuming: true, is_suspect: true, ..waiting(Priority::Urgent, 1) };
    assert_eq!(started(&[suspect, waiting(Priority::Low, 2)], slots(1, 0)), [false, true]);
}

#[test]
fn starting_at_once_passes_the_switch_and_the_limit_but_not_a_busy_checkout_or_a_hold() {
    let urgent =
        |number| Waiting { at_once: true, checkout: Some("/shop".into()), ..waiting(Priority::Low, number) };
    let runs = [Waiting { hold: Some(Error::refused("Held.")), ..urgent(0) }, urgent(1), urgent(2)];
    assert_eq!(
        outcomes(&runs, Slots { enabled: false, ..slots(2, 2) }),
        ["Held.", "a", "Waiting until A-1 is done with your checkout."]
    );
}

#[test]
fn a_run_that_waits_for_others_names_them_and_takes_no_slot() {
    let prerequisites = vec![("A-1".into(), Prerequisite::Met), ("A-2".into(), Prerequisite::Open)];
    let runs = [Waiting { prerequisites, ..waiting(Priority::High, 1) }, waiting(Priority::Low, 2)];
    assert_eq!(outcomes(&runs, slots(2, 1)), ["Waiting for A-2 to land.", "a"]);
}

#[test]
fn the_account_with_the_most_room_is_chosen_and_the_first_on_a_tie() {
    let window = Window { minutes: 300, used: 0.6, resets: Time::default(), seen: Time::default() };
    let accounts =
        vec![account("a", "a"), Account { windows: vec![window], ..account("b", "a") }, account("c", "a")];
    let runs = vec![on(&[&["a", "b", "c"]]); 5];
    assert_eq!(outcomes(&runs, Slots { accounts, ..slots(9, 0) }), ["a", "c", "a", "c", "b"]);
}

#[test]
fn an_agent_that_does_notably_better_gets_the_work_while_it_has_a_seat() {
    let accounts = vec![account("a", "a"), Account { parallel: Some(2), ..account("b", "b") }];
    let run = |a| Waiting { scores: [("a".into(), a), ("b".into(), 0.9)].into(), ..on(&[&["a", "b"]]) };
    let slots = Slots { accounts, ..slots(9, 0) };
    assert_eq!(outcomes(&vec![run(0.5); 3], slots.clone()), ["b", "b", "a"]);
    assert_eq!(outcomes(&vec![run(0.8); 3], slots), ["a", "b", "a"]);
}

#[test]
fn a_run_moves_on_from_parked_accounts_but_waits_for_busy_ones() {
    let (soon, later) = (Time::from_millis(60_000), Time::from_millis(600_000));
    let busy = Account { parallel: Some(1), running: 1, ..account("c", "a") };
    let accounts =
        vec![parked(account("a", "a"), later), parked(account("b", "a"), soon), busy, account("d", "d")];
    let runs = [on(&[&["a"], &["b"], &["d"]]), on(&[&["a"], &["c"], &["d"]]), on(&[&["a"], &["a", "b"]])];
    let outcomes = outcomes(&runs, Slots { accounts, ..slots(9, 0) });
    assert_eq!(outcomes[..2], ["d", "Waiting for a free slot; c runs 1 at a time."]);
    assert!(outcomes[2].starts_with("Every account is parked. b is back first, at "), "{outcomes:?}");
}

#[derive(Debug, Clone)]
struct Job {
    arrives: u64,
    takes: u64,
    priority: u8,
    share: Option<usize>,
    account: Option<usize>,
    after: Option<prop::sample::Index>,
    /// Its account reaches its limit when it has worked so long, once.
    limit: Option<(u64, u64)>,
}

fn job() -> impl Strategy<Value = Job> {
    let fields = (0..60u64, 1..12u64, 0..4u8, option::of(0..3usize), option::of(0..3usize));
    (fields, option::weighted(0.2, any::<prop::sample::Index>()), option::weighted(0.2, (0..12u64, 1..40u64)))
        .prop_map(|((arrives, takes, priority, share, account), after, limit)| Job {
            arrives,
            takes,
            priority,
            share,
            account,
            after,
            limit,
        })
}

/// Runs a night second by second. `limits` are the queue's, three shares' and three accounts'.
fn simulate(mut jobs: Vec<Job>, limits: [usize; 7]) {
    let ids = ["a", "b", "c"].map(String::from);
    let (mut worked, mut running) = (vec![0; jobs.len()], HashMap::<usize, usize>::new());
    let (mut starts, mut stops, mut returns) = (vec![0; jobs.len()], vec![0; jobs.len()], [0; 3]);
    let time = |second| Time::default() + Duration::from_secs(second);
    // Enough for one after another, with every wait for a reset.
    let dawn = 60 + jobs.iter().map(|job| job.takes + job.limit.map_or(0, |it| it.1 + 1)).sum::<u64>();
    for second in 0..=dawn {
        let is_done = |at: usize| worked[at] >= jobs[at].takes;
        let queued: Vec<usize> = (0..jobs.len())
            .filter(|at| jobs[*at].arrives <= second && !is_done(*at) && !running.contains_key(at))
            .collect();
        let run = |at: &usize| {
            let job = &jobs[*at];
            let state = |other| if is_done(other) { Prerequisite::Met } else { Prerequisite::Open };
            let after = job.after.filter(|_| *at > 0).map(|it| ("A-1".into(), state(it.index(*at))));
            let priority = [Priority::Low, Priority::Medium, Priority::High, Priority::Urgent]
                [usize::from(job.priority)];
            Waiting {
                resuming: starts[*at] > 0,
                prerequisites: after.into_iter().collect(),
                shares: job.share.iter().map(usize::to_string).collect(),
                accounts: vec![job.account.iter().map(|it| ids[*it].clone()).collect(), ids.to_vec()],
                ..waiting(priority, job.arrives as i64)
            }
        };
        let slots = |running: &HashMap<usize, usize>| {
            let share = |share| {
                let taken = running.keys().filter(|at| jobs[**at].share == Some(share)).count();
                (share.to_string(), Limit { parallel: limits[1 + share], taken })
            };
            let seat = |at: usize| {
                let running = running.values().filter(|it| **it == at).count();
                parked(
                    Account { parallel: Some(limits[4 + at]), running, ..account(&ids[at], "a") },
                    time(returns[at]),
                )
            };
            let (shares, accounts) = ((0..3).map(share).collect(), (0..3).map(seat).collect());
            Slots { now: time(second), shares, accounts, ..slots(limits[0], running.len()) }
        };
        let mut left = Vec::new();
        for (at, verdict) in
            queued.iter().zip(decide(&Vec::from_iter(queued.iter().map(run)), slots(&running)))
        {
            let Verdict::Start { account, .. } = verdict else {
                left.push(run(at));
                continue;
            };
            let account = ids.iter().position(|id| *id == account).unwrap();
            assert!(returns[account] <= second, "it started on a parked account");
            assert!(run(at).prerequisites.iter().all(|it| it.1 == Prerequisite::Met));
            running.insert(*at, account);
        }
        let after = slots(&running);
        assert!(after.shares.values().chain([&after.overall]).all(|it| it.taken <= it.parallel));
        assert!(after.accounts.iter().all(|it| Some(it.running) <= it.parallel));
        assert!(decide(&left, after).iter().all(|it| it.reason().is_some()), "room was left unused");

        queued.iter().filter(|at| running.contains_key(at)).for_each(|at| starts[*at] += 1);
        running.retain(|at, account| {
            if let Some((_, wait)) = jobs[*at].limit.take_if(|(after, _)| *after == worked[*at]) {
                (returns[*account], stops[*at]) = (returns[*account].max(second + wait), 1);
                return false;
            }
            worked[*at] += 1;
            worked[*at] < jobs[*at].takes
        });
    }
    for (at, job) in jobs.iter().enumerate() {
        assert_eq!(
            (worked[at], starts[at]),
            (job.takes, 1 + stops[at]),
            "job {at} starved, or started twice"
        );
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 64, ..Default::default()
    })]
    #[test]
    fn over_a_night_no_limit_is_exceeded_and_nothing_starves_or_starts_twice(
        jobs in vec(job(), 1..30),
        limits in prop::array::uniform7(1..5usize),
    ) {
        simulate(jobs, limits);
    }
}
