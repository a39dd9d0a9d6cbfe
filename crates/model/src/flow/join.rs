//! The join rule. A step waits until everything before it has ended. It then runs, once, if any edge to it was taken,
//! and is otherwise skipped.

use std::collections::BTreeMap;

use super::{FlowDefinition, Outlet, StepState, edge};

type States = BTreeMap<String, StepState>;

/// Skips the steps that can no longer run, and returns those that can start now. `fired` is the trigger; by hand,
/// every trigger's edges are taken.
pub fn advance(flow: &FlowDefinition, fired: Option<&str>, states: &mut States) -> Vec<String> {
    let mut ready = Vec::new();
    for (id, step) in flow.in_order() {
        let is_taken = |entry: &String| match edge(entry) {
            (from, _) if flow.triggers.contains_key(from) => Some(fired.is_none_or(|fired| fired == from)),
            (from, outlet) => {
                Some(state_of(states, from)).filter(|it| !it.is_open()).map(|it| leaves_by(it) == outlet)
            }
        };
        match step.after.iter().map(is_taken).collect::<Option<Vec<bool>>>() {
            _ if state_of(states, id) != StepState::Waiting => {}
            Some(edges) if edges.is_empty() || edges.contains(&true) => ready.push(id.clone()),
            Some(_) => drop(states.insert(id.clone(), StepState::Skipped)),
            None => {}
        }
    }
    ready
}

/// The steps that fail the run: those that failed with no edge for that, and those whose outcome is unknown.
pub fn unhandled<'a>(flow: &FlowDefinition, states: &'a States) -> Vec<&'a String> {
    let fails = |(id, state): &(&String, &StepState)| match state {
        StepState::Failed => !flow.is_followed(id, Outlet::Error),
        other => **other == StepState::Unknown,
    };
    states.iter().filter(fails).map(|(id, _)| id).collect()
}

fn state_of(states: &States, id: &str) -> StepState {
    states.get(id).copied().unwrap_or_default()
}

fn leaves_by(state: StepState) -> Option<Outlet> {
    match state {
        StepState::Passed => Some(Outlet::Done),
        StepState::Failed => Some(Outlet::Error),
        StepState::Yes => Some(Outlet::Yes),
        StepState::No => Some(Outlet::No),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;
    use crate::flow::{FlowStep, FlowTrigger};

    const ENDINGS: [(StepState, &str); 5] = [
        (StepState::Passed, ""),
        (StepState::Failed, ".error"),
        (StepState::Yes, ".yes"),
        (StepState::No, ".no"),
        (StepState::Unknown, ""),
    ];

    /// Names run against the order of the edges, so that no test passes by the alphabet.
    fn name(number: usize) -> String {
        format!("s{}", 99 - number)
    }

    /// Each step, with edges from earlier ones or from the triggers `a` and `b`, and how it would end.
    fn flows() -> impl Strategy<Value = (FlowDefinition, Vec<StepState>)> {
        vec((vec((any::<usize>(), select(&ENDINGS[..])), 0..4), select(&ENDINGS[..])), 1..14).prop_map(
            |steps| {
                let triggers = ["a", "b"].map(|id| (id.into(), FlowTrigger::default())).into();
                let mut flow = FlowDefinition { triggers, ..FlowDefinition::default() };
                for (number, (edges, _)) in steps.iter().enumerate() {
                    let entry = |(from, (_, outlet)): &(usize, (StepState, &str))| match from % (number + 2) {
                        0 => "a".to_owned(),
                        1 => "b".to_owned(),
                        from => format!("{}{outlet}", name(from - 2)),
                    };
                    flow.steps.insert(
                        name(number),
                        FlowStep { after: edges.iter().map(entry).collect(), ..FlowStep::default() },
                    );
                }
                (flow, steps.iter().map(|(_, (ending, _))| *ending).collect())
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..Default::default() })]

        #[test]
        fn whatever_ends_first_each_step_runs_once_after_its_sources_exactly_if_an_edge_was_taken(
            (flow, endings) in flows(),
            order in vec(any::<usize>(), 14),
        ) {
            let ending_of: States = endings.iter().enumerate().map(|(number, it)| (name(number), *it)).collect();
            let (mut states, mut running, mut order) = (States::new(), Vec::new(), order.into_iter());
            loop {
                for id in advance(&flow, Some("a"), &mut states) {
                    prop_assert!(flow.before(&id).iter().all(|it| !state_of(&states, it).is_open()));
                    prop_assert_eq!(states.insert(id.clone(), StepState::Running), None);
                    running.push(id);
                }
                prop_assert!(advance(&flow, Some("a"), &mut states.clone()).is_empty());
                if running.is_empty() {
                    break;
                }
                let id = running.swap_remove(order.next().unwrap() % running.len());
                states.insert(id.clone(), ending_of[&id]);
            }

            let (mut expected, mut taken) = (States::new(), vec!["a".to_owned()]);
            for (number, ending) in endings.iter().enumerate() {
                let after = &flow.steps[&name(number)].after;
                let runs = after.is_empty() || after.iter().any(|entry| taken.contains(entry));
                let outlet = ENDINGS[..4].iter().find(|(state, _)| runs && state == ending);
                taken.extend(outlet.map(|(_, outlet)| format!("{}{outlet}", name(number))));
                expected.insert(name(number), if runs { *ending } else { StepState::Skipped });
            }
            prop_assert_eq!(states, expected);
        }
    }

    #[test]
    fn only_a_failure_with_no_edge_for_it_or_an_unknown_outcome_fails_the_run() {
        let after = vec!["handled.error".into(), "lost.error".into(), "bare".into()];
        let steps = [("next".into(), FlowStep { after, ..FlowStep::default() })].into();
        let states =
            [("handled", StepState::Failed), ("bare", StepState::Failed), ("lost", StepState::Unknown)];
        let states = states.map(|(id, state)| (id.into(), state)).into();
        assert_eq!(
            unhandled(&FlowDefinition { steps, ..FlowDefinition::default() }, &states),
            ["bare", "lost"]
        );
    }
}
