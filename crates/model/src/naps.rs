//! The stretches in which the machine was asleep.
//!
//! While work runs, the daemon looks at the clock every few seconds. A long gap between two looks is a nap,
//! whatever caused it.

use std::time::Duration;

use crate::Time;

pub const LOOK_INTERVAL: Duration = Duration::from_secs(2);
const SHORTEST: Duration = Duration::from_secs(8);
const KEPT: usize = 1000;

#[derive(Debug, Default)]
pub struct Naps {
    /// None while nobody looks.
    last_look: Option<Time>,
    naps: Vec<(Time, Time)>,
}

impl Naps {
    pub fn set_watched(&mut self, watched: bool, now: Time) {
        self.look(now);
        self.last_look = watched.then_some(now);
    }

    /// The start and end of each that has ended since then.
    pub fn since(&mut self, time: Time, now: Time) -> Vec<(Time, Time)> {
        self.look(now);
        self.naps.iter().filter(|(_, end)| *end > time).map(|(start, end)| (time.max(*start), *end)).collect()
    }

    fn look(&mut self, now: Time) {
        let Some(last) = self.last_look.as_mut().map(|last| std::mem::replace(last, now)) else { return };
        if now.since(last) >= SHORTEST {
            self.naps.push((last, now));
            self.naps.drain(..self.naps.len().saturating_sub(KEPT));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_gap_while_work_runs_is_a_nap_and_whoever_looks_first_finds_it() {
        let (mut naps, second) = (Naps::default(), |number: i64| Time::from_millis(number * 1000));
        naps.set_watched(true, second(100));
        naps.set_watched(true, second(102));
        assert_eq!(naps.since(second(0), second(900)), [(second(102), second(900))]);
        naps.set_watched(false, second(902));
        assert_eq!(naps.since(second(500), second(5000)), [(second(500), second(900))]);
        assert_eq!(naps.since(second(900), second(5000)), []);
    }
}
