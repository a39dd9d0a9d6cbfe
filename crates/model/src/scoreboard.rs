//! How tasks have turned out, and how each agent has done.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Phase, TaskName, Usage, usage::sum};

/// So many first tries are enough for `auto` to go on.
const ENOUGH_TRIES: usize = 5;

/// One run whose agent has begun.
pub struct Attempt {
    pub task: TaskName,
    pub agent: String,
    pub phase: Phase,
    /// Whether its first finished work passed the gates. None until that is known, and if it built on another's.
    pub first_try: Option<bool>,
    /// How often a person sent its finished work back.
    pub review_rounds: u32,
    pub worked: Duration,
    pub usage: Option<Usage>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Outcomes {
    /// Tasks whose latest run is ready, landed, failed or discarded.
    pub tried: usize,
    /// Those that are ready or landed. The medians are theirs, over all their runs.
    pub solved: usize,
    pub median_seconds: Option<u64>,
    pub median_tokens: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Score {
    pub agent: String,
    /// Runs that began from the base, and have been checked or have failed.
    pub first_tries: usize,
    /// Those whose first finished work passed the check.
    pub passed: usize,
    pub landed: usize,
    /// How often its work was sent back, for each landed task.
    pub review_rounds: Option<f64>,
    /// All that its runs cost, failed ones included, for each landed task. Null unless all of it has a price.
    pub cost_per_landed_usd: Option<f64>,
    /// It has enough first tries for `auto` to go by them.
    pub counts: bool,
}

/// Each task's attempts must come oldest first.
pub fn outcomes(attempts: &[Attempt]) -> Outcomes {
    let mut tasks = HashMap::<_, Vec<&Attempt>>::new();
    attempts.iter().for_each(|attempt| tasks.entry(&attempt.task).or_default().push(attempt));
    let ending = |phases: &'static [Phase]| {
        tasks.values().filter(|all| all.last().is_some_and(|it| phases.contains(&it.phase)))
    };
    let solved: Vec<_> = ending(&[Phase::Ready, Phase::Landing, Phase::Landed]).collect();
    let seconds = solved.iter().map(|all| all.iter().map(|it| it.worked).sum::<Duration>().as_secs());
    let tokens =
        solved.iter().filter_map(|all| Some(sum(all.iter().filter_map(|it| it.usage.clone()))?.tokens()));
    Outcomes {
        tried: solved.len() + ending(&[Phase::Failed, Phase::Discarded]).count(),
        solved: solved.len(),
        median_seconds: median(seconds.collect()),
        median_tokens: median(tokens.collect()),
    }
}

pub fn scoreboard(attempts: &[Attempt]) -> Vec<Score> {
    let mut agents = BTreeMap::<_, Vec<&Attempt>>::new();
    attempts.iter().for_each(|attempt| agents.entry(&attempt.agent).or_default().push(attempt));
    let score = |(agent, all): (&String, Vec<&Attempt>)| {
        let (tries, landed) =
            (all.iter().filter_map(|it| it.first_try), all.iter().filter(|it| it.phase == Phase::Landed));
        let (first_tries, count) = (tries.clone().count(), landed.clone().count());
        let each = |total: f64| (count > 0).then(|| total / count as f64);
        let spent = sum(all.iter().filter(|it| it.phase.is_over()).filter_map(|it| it.usage.clone()));
        Score {
            agent: agent.clone(),
            first_tries,
            passed: tries.filter(|passed| *passed).count(),
            landed: count,
            review_rounds: each(landed.map(|it| f64::from(it.review_rounds)).sum()),
            cost_per_landed_usd: spent.filter(|it| it.unpriced_tokens == 0).and_then(|it| each(it.cost_usd?)),
            counts: first_tries >= ENOUGH_TRIES,
        }
    };
    agents.into_iter().map(score).collect()
}

/// The first-try pass rate of each agent that has enough to go on.
pub fn pass_rates(scores: Vec<Score>) -> HashMap<String, f64> {
    scores
        .into_iter()
        .filter(|it| it.counts)
        .map(|it| (it.agent, it.passed as f64 / it.first_tries as f64))
        .collect()
}

fn median(mut values: Vec<u64>) -> Option<u64> {
    values.sort_unstable();
    Some(values.get(values.len() / 2)?.midpoint(values[(values.len() - 1) / 2]))
}
