//! An instant, to the millisecond, written as ISO 8601 in UTC.

use std::{fmt, ops::Add, str::FromStr, time::Duration};

use jiff::{Timestamp, civil, tz::TimeZone};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use crate::calendar::Calendar;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, ToSchema)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(i64);

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now().as_millisecond())
    }

    /// The latest midnight before it, on this machine's clock.
    #[must_use]
    pub fn local_midnight(self) -> Self {
        let calendar = Calendar::local();
        calendar.midnight(calendar.date(self))
    }

    /// Its date on this machine's clock.
    pub fn local_date(self) -> String {
        TimeZone::system().to_datetime(self.timestamp()).date().to_string()
    }

    /// Its date and time on this machine's clock. A file need not say when it was written.
    pub fn local_stamp(self) -> String {
        if self == Self::default() {
            return "unknown".into();
        }
        TimeZone::system().to_datetime(self.timestamp()).strftime("%F %T").to_string()
    }

    /// Its hour and minute on this machine's clock, with its date unless that is the date of `now`.
    pub fn local_clock(self, now: Self) -> String {
        let format = if self.local_date() == now.local_date() { "%H:%M" } else { "%H:%M on %a %-d %b" };
        TimeZone::system().to_datetime(self.timestamp()).strftime(format).to_string()
    }

    /// So long after this, by a span such as `12h`, `30d` or `6 months`.
    pub fn after_span(self, span: &str) -> Option<Self> {
        let start = Calendar::local().zoned(self);
        let end = start.checked_add(span.trim().parse::<jiff::Span>().ok()?).ok()?;
        Some(Self::from_millis(end.timestamp().as_millisecond()))
    }

    /// For the name of a file, in UTC.
    pub fn file_stamp(self) -> String {
        self.timestamp().strftime("%Y%m%d-%H%M%S").to_string()
    }

    pub fn is_same_utc_day(self, other: Self) -> bool {
        self.0.div_euclid(86_400_000) == other.0.div_euclid(86_400_000)
    }

    pub(crate) fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or(Timestamp::MAX)
    }

    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    pub const fn millis(self) -> i64 {
        self.0
    }

    /// Zero when `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).try_into().unwrap_or(0))
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(duration.as_millis().try_into().unwrap_or(i64::MAX)))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", self.timestamp())
    }
}

impl FromStr for Time {
    type Err = jiff::Error;

    /// As in YAML, a time without an offset is UTC and a date alone is its midnight.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let instant = text
            .parse::<Timestamp>()
            .or_else(|_| TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>()?))?;
        Ok(Self(instant.as_millisecond()))
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let mistake = || format!("`{text}` is not a time such as 2026-12-31T09:30:00Z");
        text.parse().map_err(|_| serde::de::Error::custom(mistake()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_time_is_written_one_way() {
        for text in
            ["2026-03-01T00:00:00Z", "2026-03-01T01:00:00.000+01:00", "2026-03-01 00:00", "2026-03-01"]
        {
            assert_eq!(text.parse::<Time>().unwrap().to_string(), "2026-03-01T00:00:00.000Z");
        }
    }
}
