//! The queue as a whole: its settings, and why it stands still.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::seats::first_back;
use crate::{Account, Time, text::counted};

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct QueueStatus {
    /// Whether new runs start.
    pub enabled: bool,
    /// No run's agent works, and none starts.
    pub paused: bool,
    pub parallel: usize,
    /// Null gives 2 to each account of a built-in agent, and no limit to the others.
    pub per_account: Option<usize>,
    /// How many run at once, for each group that has a limit.
    pub groups: BTreeMap<String, usize>,
    /// While so many tasks wait for review, no new one starts. 0 is no limit.
    pub max_reviews: usize,
    /// A light model picks the agent and model of plain to-do lines.
    pub route: bool,
    /// A run waits for a parked account. Otherwise it is flagged, if no other can take it.
    pub resume: bool,
    /// A task that names its agent may move to another while all that agent's accounts are parked.
    pub switch_agents: bool,
    pub keep_awake: bool,
    /// Runs that hold a slot.
    pub running: usize,
    pub queued: usize,
    /// Why it stands still, other than by its switch.
    pub reason: Option<String>,
}

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct QueueChange {
    pub enabled: Option<bool>,
    pub paused: Option<bool>,
    pub parallel: Option<u32>,
    /// 0 brings back the usual limits.
    pub per_account: Option<u32>,
    /// 0 takes a group's limit away.
    pub groups: BTreeMap<String, u32>,
    pub max_reviews: Option<u32>,
    pub route: Option<bool>,
    pub resume: Option<bool>,
    pub switch_agents: Option<bool>,
    pub keep_awake: Option<bool>,
}

pub fn backed_up(reviews: usize, most: usize) -> Option<String> {
    (most > 0 && reviews >= most).then(|| {
        format!(
            "The queue has paused at {} to review. It goes on once there are fewer than {most}.",
            counted(reviews, "task")
        )
    })
}

/// None while any of them takes runs.
pub fn all_parked(accounts: &[&Account], now: Time) -> Option<String> {
    let returns: Vec<Time> = accounts.iter().map(|account| account.returns(now)).collect::<Option<_>>()?;
    let reason = first_back(accounts, now)?;
    if accounts.iter().all(|account| account.is_signed_out()) {
        return Some(reason);
    }
    let idea = match returns.into_iter().min()?.since(now).as_secs() / 60 {
        0..10 => "Time to stretch and refill your glass.",
        10..45 => "Time for a walk round the block.",
        45..180 => "Time for a proper meal, away from the screen.",
        _ => "Time to get outside, or to get some sleep.",
    };
    Some(format!("{reason} Work carries on then. {idea}"))
}
