//! Accounts, and for how long trouble parks one.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Time;

/// The name of the account in an agent's own folder. Its id is the agent's name.
pub const DEFAULT_ACCOUNT: &str = "default";

const MINUTE: Duration = Duration::from_secs(60);
/// The provider's clock may be behind ours.
const AFTER_RESET: Duration = Duration::from_secs(2);
/// A CLI tries for minutes before it reports an outage again, and meanwhile that is not over.
const OUTAGE_LINGERS: Duration = Duration::from_secs(15 * 60);

/// `claude`, or `claude@work`.
pub fn on_account(agent: &str, account: &str) -> String {
    if account == DEFAULT_ACCOUNT { agent.into() } else { format!("{agent}@{account}") }
}

/// One sign-in of an agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    /// Its name; for an agent's own account, the agent's name.
    pub id: String,
    pub name: String,
    pub agent: String,
    pub label: String,
    /// Null for an agent's own.
    #[schema(value_type = Option<String>)]
    pub dir: Option<PathBuf>,
    /// How many runs it takes at once. Null if only the queue limits that.
    pub parallel: Option<usize>,
    /// That limit is set for this account, and not the queue's for all.
    pub has_own_limit: bool,
    pub running: usize,
    /// How full its plan is, where its CLI has said.
    pub windows: Vec<Window>,
    pub parked: Option<Parked>,
}

/// A stretch of time over which a plan limits usage.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Window {
    pub minutes: u32,
    /// From 0 to 1.
    pub used: f64,
    pub resets: Time,
    /// When its CLI said so.
    pub seen: Time,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    Limit,
    Outage,
    SignedOut,
}

/// Trouble that is the account's and not the task's, with the CLI's own words for it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setback {
    pub trouble: Trouble,
    pub words: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Parked {
    pub trouble: Trouble,
    /// One sentence.
    pub reason: String,
    /// What its CLI said.
    pub words: String,
    /// When this trouble began.
    pub since: Time,
    /// When it is tried again. An outage or a lapsed sign-in is still shown while that goes on.
    pub until: Time,
    /// It belongs in the inbox.
    pub needs_person: bool,
}

/// What is remembered of an account.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AccountState {
    pub id: String,
    pub setback: Option<Setback>,
    /// When the first of these setbacks came.
    pub began: Time,
    /// When the latest came, or they were cleared.
    pub changed: Time,
    /// How many have come in a row.
    pub strikes: u32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewAccount {
    pub name: String,
    pub agent: String,
    /// Its folder of settings. Without one it gets a new one.
    pub dir: Option<String>,
    pub env: BTreeMap<String, String>,
    pub parallel: Option<u32>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AccountChange {
    /// Null leaves it to the queue's `perAccount`, and 0 gives it no tasks.
    pub parallel: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AccountSwitch {
    /// An account's id, or `default` for the own account of the session's agent.
    pub account: String,
}

pub fn account_name<'a>(agent: &str, id: &'a str) -> &'a str {
    if id == agent { DEFAULT_ACCOUNT } else { id }
}

impl Window {
    /// The same wherever this report is logged.
    pub(crate) fn key(&self) -> u64 {
        (self.seen.millis().cast_unsigned() << 22)
            ^ self.resets.millis().cast_unsigned()
            ^ u64::from(self.minutes)
    }
}

impl Account {
    /// When it takes runs again, if it takes none now.
    pub fn returns(&self, now: Time) -> Option<Time> {
        self.parked.as_ref().map(|parked| parked.until).filter(|until| now < *until)
    }

    pub fn is_signed_out(&self) -> bool {
        self.parked.as_ref().is_some_and(|parked| parked.trouble == Trouble::SignedOut)
    }

    pub fn fullness(&self) -> f64 {
        self.windows.iter().map(|window| window.used).fold(0.0, f64::max)
    }

    /// When the passing of time alone next changes it.
    pub fn next_change(&self, now: Time) -> Option<Time> {
        let parked = self.parked.iter().flat_map(|parked| [parked.until, parked.until + OUTAGE_LINGERS]);
        parked.chain(self.windows.iter().map(|window| window.resets)).filter(|time| now < *time).min()
    }
}

impl Trouble {
    /// Completes "The account …".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Limit => "has reached its usage limit",
            Self::Outage => "gets errors from its provider",
            Self::SignedOut => "is signed out",
        }
    }
}

impl AccountState {
    /// Runs that meet the same trouble together are one strike.
    pub fn strike(&mut self, setback: Setback, at: Time, windows: &[Window]) {
        let is_same = self.setback.as_ref().is_some_and(|old| old.trouble == setback.trouble);
        match self.until(windows) {
            Some((until, _)) if is_same && at < until => return,
            Some((until, _)) if is_same && at < until + OUTAGE_LINGERS => self.strikes += 1,
            _ => (self.strikes, self.began) = (1, at),
        }
        (self.setback, self.changed) = (Some(setback), at);
    }

    /// A turn has ended well. At a limit that may be one which began before it.
    pub fn serve(&mut self, at: Time, windows: &[Window]) {
        let Some((Setback { trouble, .. }, (until, _))) = self.setback.as_ref().zip(self.until(windows))
        else {
            return;
        };
        if at > if *trouble == Trouble::Limit { until } else { self.changed } {
            self.clear(at);
        }
    }

    pub fn clear(&mut self, at: Time) {
        (self.setback, self.strikes, self.changed) = (None, 0, at);
    }

    /// Those that still hold.
    pub fn current(&self, mut windows: Vec<Window>, now: Time) -> Vec<Window> {
        let is_disproved = |it: &Window| it.used >= 1.0 && self.setback.is_none() && it.seen < self.changed;
        windows.retain(|window| now < window.resets && !is_disproved(window));
        windows
    }

    pub fn parked(&self, label: &str, windows: &[Window], now: Time) -> Option<Parked> {
        let (Setback { trouble, words }, (until, is_told)) = self.setback.clone().zip(self.until(windows))?;
        let outlook = match trouble {
            Trouble::Limit if now >= until => return None,
            Trouble::Outage if now >= until + OUTAGE_LINGERS => return None,
            Trouble::SignedOut => "Sign in, and its tasks carry on.".into(),
            _ if now >= until => "Its next task tries it again.".into(),
            _ if is_told => format!("It returns at {}.", until.local_clock(now)),
            _ => format!("It is tried again at {}.", until.local_clock(now)),
        };
        let reason = format!("{label} {}. {outlook}", trouble.describe());
        Some(Parked {
            trouble,
            reason,
            words,
            since: self.began,
            until,
            needs_person: trouble != Trouble::Limit,
        })
    }

    /// With whether the CLI has told us that time. Its log may do so only after the setback.
    fn until(&self, windows: &[Window]) -> Option<(Time, bool)> {
        let full = windows.iter().filter(|window| window.used >= 1.0 && window.resets > self.changed);
        let (first, most) = match (self.setback.as_ref()?.trouble, full.map(|window| window.resets).max()) {
            (Trouble::Limit, Some(reset)) => return Some((reset + AFTER_RESET, true)),
            (Trouble::Limit, None) => (15, 120),
            (Trouble::Outage, _) => (1, 30),
            (Trouble::SignedOut, _) => (30, 30),
        };
        let minutes = 2u32.saturating_pow(self.strikes.saturating_sub(1)).saturating_mul(first).min(most);
        Some((self.changed + MINUTE * minutes, false))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn minute(number: i64) -> Time {
        Time::from_millis(number * 60_000)
    }

    fn setback(trouble: Trouble) -> Setback {
        Setback { trouble, words: String::new() }
    }

    #[test]
    fn an_outage_is_tried_ever_less_often_and_runs_that_fail_together_count_once() {
        let (mut state, mut now, mut waits) = (AccountState::default(), minute(1), Vec::new());
        for _ in 0..7 {
            state.strike(setback(Trouble::Outage), now, &[]);
            state.strike(setback(Trouble::Outage), now + Duration::from_secs(5), &[]);
            let parked = state.parked("It", &[], now).unwrap();
            assert_eq!(parked.since, minute(1));
            waits.push(parked.until.since(now).as_secs() / 60);
            now = parked.until;
        }
        assert_eq!(waits, [1, 2, 4, 8, 16, 30, 30]);
        state.serve(now, &[]);
        assert_eq!(state.parked("It", &[], now), None);
    }

    #[test]
    fn a_limit_lasts_until_the_last_full_window_resets_whatever_other_turns_do() {
        let window = |used, resets| Window { minutes: 300, used, resets: minute(resets), seen: minute(10) };
        let (mut state, windows) =
            (AccountState::default(), [window(1.0, 60), window(1.0, 90), window(0.5, 999)]);
        state.strike(setback(Trouble::Limit), minute(10), &[]);
        assert_eq!(state.parked("It", &[], minute(10)).unwrap().until, minute(25));
        state.serve(minute(11), &windows);
        assert_eq!(state.parked("It", &windows, minute(89)).unwrap().until, minute(90) + AFTER_RESET);
        assert_eq!(state.parked("It", &windows, minute(91)), None);
    }
}
