//! The tables about what reaches beyond the desk, and what is kept.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PhoneSettings {
    /// # Hours until phone access turns itself off
    /// 0 is never.
    pub hours: u32,
    /// # Port for phones
    /// Without it, 4281 or else any free one.
    pub port: Option<u16>,
}

impl Default for PhoneSettings {
    fn default() -> Self {
        Self { hours: 8, port: None }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RetentionSettings {
    /// # Days that events are kept
    /// A client of the API can catch up on so many. 0 is for ever. At most 100,000 events are kept.
    pub event_days: u32,
    /// # Days that output is kept
    /// That of sessions and commands that have ended; their last screen stays. 0 is for ever.
    pub log_days: u32,
    /// # Days that the activity log is kept
    /// 0 is for ever.
    pub activity_days: u32,
}

impl Default for RetentionSettings {
    fn default() -> Self {
        Self { event_days: 30, log_days: 90, activity_days: 0 }
    }
}
