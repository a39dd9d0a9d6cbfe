//! What the Usage page shows.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Basis, Spent, Usage};
use crate::{
    Time,
    calendar::{Calendar, Date, Period},
    scoreboard::{Outcomes, Score},
};

const YEAR_DAYS: u16 = 365;
const BAR_DAYS: usize = 30;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// The last 365, today being the last.
    pub days: Vec<Day>,
    /// Of those days, as are `sessions` and the cache's figures.
    pub total: Usage,
    pub sessions: usize,
    /// The share of prompt tokens that came from the cache.
    pub cache_hit_rate: Option<f64>,
    pub cache_saved_usd: f64,
    pub outcomes: Outcomes,
    /// Those with any usage in the last 31 days, the most first.
    pub accounts: Vec<Recent>,
    pub projects: Vec<Recent>,
    pub scoreboard: Vec<Score>,
    #[serde(flatten)]
    pub basis: Basis,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Day {
    pub date: String,
    pub tokens: u64,
    pub sessions: usize,
    pub tasks_done: usize,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Recent {
    /// An account's id or a project's slug; empty for what is no project's.
    pub name: String,
    pub today: Usage,
    pub week: Usage,
    pub month: Usage,
    /// The tokens of each of the last 30 days, today being the last.
    pub bars: Vec<u64>,
}

/// What is known of tasks, beside what was spent.
pub struct Work {
    /// When each finished task was finished.
    pub finished: Vec<Time>,
    pub outcomes: Outcomes,
    pub scoreboard: Vec<Score>,
}

pub fn overview<'a>(
    spending: impl Iterator<Item = Spent<'a>>,
    Work { finished, outcomes, scoreboard }: Work,
    basis: Basis,
    calendar: &Calendar,
    now: Time,
) -> Overview {
    let dates = calendar.last_days(YEAR_DAYS, now);
    let place = |time: Time| dates.binary_search(&calendar.date(time)).ok();
    let mut days: Vec<Day> =
        dates.iter().map(|date: &Date| Day { date: date.to_string(), ..Day::default() }).collect();
    finished.into_iter().filter_map(place).for_each(|at| days[at].tasks_done += 1);

    let starts = [Period::Day, Period::Week, Period::Month].map(|period| calendar.around(period, now).0);
    let (mut total, mut cache_saved_usd, mut active) = (Usage::default(), 0.0, HashSet::new());
    let (mut accounts, mut projects) = (HashMap::<&str, Recent>::new(), HashMap::new());
    for spent in spending {
        let Some(at) = place(spent.at) else { continue };
        let (tokens, age) = (spent.usage.tokens(), dates.len() - 1 - at);
        total += &spent.usage;
        cache_saved_usd += spent.saved_usd;
        days[at].tokens = days[at].tokens.saturating_add(tokens);
        let session = spent.owner.map_or(spent.log.conversation.as_str(), |owner| owner.session.as_str());
        days[at].sessions += usize::from(active.insert((at, session)));
        if age > BAR_DAYS {
            continue;
        }
        for (rows, name) in
            [(&mut accounts, spent.log.account.as_str()), (&mut projects, spent.project.unwrap_or_default())]
        {
            let new = || Recent { name: name.into(), bars: vec![0; BAR_DAYS], ..Recent::default() };
            let Recent { today, week, month, bars, .. } = rows.entry(name).or_insert_with(new);
            let periods =
                [today, week, month].into_iter().zip(starts).filter(|(_, start)| spent.at >= *start);
            periods.for_each(|(usage, _)| *usage += &spent.usage);
            bars.iter_mut().rev().nth(age).into_iter().for_each(|bar| *bar = bar.saturating_add(tokens));
        }
    }
    let [accounts, projects] = [accounts, projects].map(|rows| {
        let mut rows: Vec<Recent> = rows.into_values().collect();
        rows.sort_by(|a, b| b.month.tokens().cmp(&a.month.tokens()).then(a.name.cmp(&b.name)));
        rows
    });
    let prompts = total.tokens().saturating_sub(total.output_tokens);
    Overview {
        days,
        sessions: active.into_iter().map(|(_, session)| session).collect::<HashSet<_>>().len(),
        cache_hit_rate: (prompts > 0).then(|| total.cache_read_tokens as f64 / prompts as f64),
        total,
        cache_saved_usd,
        outcomes,
        accounts,
        projects,
        scoreboard,
        basis,
    }
}
