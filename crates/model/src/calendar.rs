//! Days, weeks and months in one time zone. A week begins on Monday.

pub use jiff::civil::Date;
use jiff::{ToSpan, tz::TimeZone};

use crate::{Error, Result, Time};

#[derive(Clone)]
pub struct Calendar(TimeZone);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Period {
    Day,
    Week,
    Month,
}

impl Calendar {
    pub fn local() -> Self {
        Self(TimeZone::system())
    }

    #[cfg(test)]
    pub(crate) fn posix(rule: &str) -> Self {
        Self(TimeZone::posix(rule).unwrap())
    }

    pub(crate) fn zoned(&self, time: Time) -> jiff::ZonedDateTime {
        time.timestamp().to_zoned_datetime(self.0.clone())
    }

    /// Such as `Europe/Oslo`.
    pub fn zone(&self) -> Option<String> {
        self.0.iana_name().map(str::to_owned)
    }

    pub fn date(&self, time: Time) -> Date {
        self.0.to_datetime(time.timestamp()).date()
    }

    pub fn midnight(&self, date: Date) -> Time {
        self.0.to_timestamp(date.into()).map_or(Time::default(), |it| Time::from_millis(it.as_millisecond()))
    }

    /// The start and the end of the one that holds `now`.
    pub fn around(&self, period: Period, now: Time) -> (Time, Time) {
        let today = self.date(now);
        let (first, length) = match period {
            Period::Day => (today, 1.day()),
            Period::Week => (today.saturating_sub(today.weekday().to_monday_zero_offset().days()), 7.days()),
            Period::Month => (today.first_of_month(), 1.month()),
        };
        (self.midnight(first), self.midnight(first.saturating_add(length)))
    }

    /// The last `count` days, today being the last.
    pub fn last_days(&self, count: u16, now: Time) -> Vec<Date> {
        let today = self.date(now);
        (0..i32::from(count)).rev().map(|back| today.saturating_sub(back.days())).collect()
    }

    /// A time, or a date, which stands for its start; or with `is_end` for its end.
    pub fn parse(&self, text: &str, is_end: bool) -> Result<Time> {
        match text.parse::<Date>().ok().filter(|_| !text.contains(':')) {
            Some(date) => Ok(self.midnight(date.saturating_add(i32::from(is_end).days()))),
            None => text.parse().map_err(|_| {
                Error::usage(format!("`{text:.60}` is no date.")).hint("Give one such as 2026-12-31.")
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_follow_the_local_clock_across_its_changes() {
        let berlin = Calendar::posix("CET-1CEST,M3.5.0,M10.5.0/3");
        let around = |period| {
            let (start, end) = berlin.around(period, "2026-03-28T23:30:00Z".parse().unwrap());
            format!("{:.13} {:.13}", start.to_string(), end.to_string())
        };
        assert_eq!(around(Period::Day), "2026-03-28T23 2026-03-29T22");
        assert_eq!(around(Period::Week), "2026-03-22T23 2026-03-29T22");
        assert_eq!(around(Period::Month), "2026-02-28T23 2026-03-31T22");
    }
}
