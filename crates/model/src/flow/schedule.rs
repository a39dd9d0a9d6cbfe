//! When a schedule is due, on the local clock, and what becomes of the runs that it has missed.

use std::{iter, time::Duration};

use croner::{
    Cron,
    parser::{CronParser, Seconds, Year},
};

use super::{FlowTrigger, MissedRuns, TriggerKind};
use crate::{Time, calendar::Calendar};

/// A run that is later than this has been missed.
const GRACE: Duration = Duration::from_secs(120);
pub const MOST_COUNTED: usize = 1000;

pub struct Schedule {
    rhythm: Rhythm,
    missed: MissedRuns,
    calendar: Calendar,
}

enum Rhythm {
    Every(Duration),
    Cron(Box<Cron>),
}

#[derive(Debug, PartialEq)]
pub struct Due {
    /// How many times have passed without a run of their own, up to [`MOST_COUNTED`].
    pub missed: usize,
    pub first: Time,
    pub runs: bool,
    /// The run is late, and makes up for those.
    pub makes_up: bool,
    /// Every time up to this one has been dealt with.
    pub last: Time,
}

impl Schedule {
    /// None for a trigger that is no schedule. An error is a sentence.
    pub fn of(trigger: &FlowTrigger, calendar: Calendar) -> Result<Option<Self>, String> {
        let rhythm = match (trigger.kind, trigger.minutes, &trigger.at, &trigger.cron) {
            (TriggerKind::Every, Some(minutes @ 1..), ..) => {
                Rhythm::Every(Duration::from_mins(minutes.into()))
            }
            (TriggerKind::Daily, _, Some(at), _) => cron(&daily(at)?)?,
            (TriggerKind::Cron, _, _, Some(pattern)) => cron(pattern)?,
            _ => return Ok(None),
        };
        Ok(Some(Self { rhythm, missed: trigger.missed.unwrap_or_default(), calendar }))
    }

    pub fn after(&self, time: Time) -> Option<Time> {
        match &self.rhythm {
            Rhythm::Every(period) => Some(time + *period),
            Rhythm::Cron(cron) => {
                let whole_second = Time::from_millis(time.millis() / 1000 * 1000);
                let next = cron.find_next_occurrence(&self.calendar.zoned(whole_second), false).ok()?;
                Some(Time::from_millis(next.timestamp().as_millisecond()))
            }
        }
    }

    /// None unless a time has come since `last`.
    pub fn due(&self, last: Time, now: Time) -> Option<Due> {
        let times = iter::successors(self.after(last), |time| self.after(*time));
        let passed: Vec<Time> = times.take_while(|time| *time <= now).take(MOST_COUNTED).collect();
        let (first, latest) = (*passed.first()?, *passed.last()?);
        if now.since(latest) <= GRACE {
            return Some(Due { missed: passed.len() - 1, first, runs: true, makes_up: false, last: latest });
        }
        let runs = self.missed == MissedRuns::Run;
        let last = self.only_time_of_today(latest, now).filter(|_| runs).unwrap_or(now);
        Some(Due { missed: passed.len(), first, runs, makes_up: runs, last })
    }

    /// If that is still to come. A run that makes up for an earlier day takes its place.
    fn only_time_of_today(&self, latest: Time, now: Time) -> Option<Time> {
        let is_today = |time: Time| self.calendar.date(time) == self.calendar.date(now);
        let next = self.after(now).filter(|_| matches!(self.rhythm, Rhythm::Cron(_)))?;
        (is_today(next) && !is_today(latest) && !self.after(next).is_some_and(is_today)).then_some(next)
    }
}

fn daily(at: &str) -> Result<String, String> {
    let parts =
        at.trim().split_once(':').and_then(|(hour, minute)| Some((hour.parse().ok()?, minute.parse().ok()?)));
    match parts {
        Some((hour @ 0..24_u8, minute @ 0..60_u8)) => Ok(format!("{minute} {hour} * * *")),
        _ => Err(format!("`{at:.40}` is no time of day. Write one such as 03:00 or 17:30.")),
    }
}

fn cron(pattern: &str) -> Result<Rhythm, String> {
    let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).build();
    parser.parse(pattern).map(|cron| Rhythm::Cron(cron.into())).map_err(|cause| {
        let cause = cause.to_string();
        format!(
            "`{pattern:.60}` is no cron pattern: {}. Write five fields, such as `0 9 * * MON-FRI`.",
            cause.trim_end_matches('.')
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn berlin(at: &str, missed: MissedRuns) -> Schedule {
        let trigger = FlowTrigger {
            kind: TriggerKind::Daily,
            at: Some(at.into()),
            missed: Some(missed),
            ..FlowTrigger::default()
        };
        Schedule::of(&trigger, Calendar::posix("CET-1CEST,M3.5.0,M10.5.0/3")).unwrap().unwrap()
    }

    fn time(text: &str) -> Time {
        format!("2026-{text}:00Z").parse().unwrap()
    }

    /// When it runs, in UTC, if the machine is awake at each ten minutes of these spans.
    fn runs(schedule: &Schedule, awake: &[(&str, &str)]) -> Vec<String> {
        let (mut last, mut runs) = (time(awake[0].0), Vec::new());
        for (from, to) in awake {
            let moments = iter::successors(Some(time(from)), |now| Some(*now + Duration::from_mins(10)));
            for now in moments.take_while(|now| *now <= time(to)) {
                if let Some(due) = schedule.due(last, now) {
                    last = due.last;
                    runs.push(format!(
                        "{} ran {} missed {}",
                        &now.to_string()[5..16],
                        u8::from(due.runs),
                        due.missed
                    ));
                }
            }
        }
        runs
    }

    #[test]
    fn a_daily_flow_runs_once_on_each_local_day_across_both_clock_changes() {
        let on_time = |times: [&str; 3]| times.map(|it| format!("{it} ran 1 missed 0"));
        let (spring, autumn) = ([("03-28T00:00", "03-30T12:00")], [("10-24T00:00", "10-26T12:00")]);
        let (nine, night) = (berlin("9:00", MissedRuns::Run), berlin("02:30", MissedRuns::Run));
        assert_eq!(runs(&nine, &spring), on_time(["03-28T08:00", "03-29T07:00", "03-30T07:00"]));
        assert_eq!(runs(&night, &spring), on_time(["03-28T01:30", "03-29T01:00", "03-30T00:30"]));
        assert_eq!(runs(&night, &autumn), on_time(["10-24T00:30", "10-25T00:30", "10-26T01:30"]));
    }

    #[test]
    fn three_days_asleep_are_made_up_once_and_that_is_the_days_run() {
        let waking = |at, missed| {
            runs(&berlin("09:00", missed), &[("06-01T06:00", "06-01T06:10"), (at, "06-05T12:00")])
        };
        let next_day = "06-05T07:00 ran 1 missed 0";
        assert_eq!(waking("06-04T05:00", MissedRuns::Run), ["06-04T05:00 ran 1 missed 3", next_day]);
        assert_eq!(waking("06-04T10:00", MissedRuns::Run), ["06-04T10:00 ran 1 missed 4", next_day]);
        assert_eq!(
            waking("06-04T05:00", MissedRuns::Skip),
            ["06-04T05:00 ran 0 missed 3", "06-04T07:00 ran 1 missed 0", next_day]
        );
    }

    #[test]
    fn a_clock_that_is_set_back_repeats_no_run() {
        assert_eq!(berlin("09:00", MissedRuns::Run).due(time("06-01T07:00"), time("06-01T06:00")), None);
    }
}
