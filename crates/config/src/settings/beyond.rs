//! The tables about what reaches beyond the desk, and what is kept.

use std::{
    num::{NonZeroU32, NonZeroUsize},
    path::PathBuf,
};

use agentboard_model::host::SshTarget;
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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SandboxSettings {
    /// # Kind of sandbox
    /// A project, a group or a session says whether it has one.
    pub kind: SandboxKind,
    /// # Image
    /// For Docker and Podman. It must have been pulled.
    pub image: Option<String>,
    /// # Processors
    pub cpus: Option<NonZeroU32>,
    /// # Memory in MB
    pub memory_mb: Option<NonZeroU32>,
    /// # More that it may read
    /// Such as `~/.rustup`.
    pub read: Vec<PathBuf>,
    /// # More that it may write
    pub write: Vec<PathBuf>,
    /// # More variables that it gets
    /// By name. A trailing `*` matches any ending.
    pub variables: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SandboxKind {
    #[default]
    Bubblewrap,
    Docker,
    Podman,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HostSettings {
    /// # Target
    /// `USER@HOST`, or a name from `~/.ssh/config`.
    #[schemars(with = "Option<String>")]
    pub target: Option<SshTarget>,
    /// # Port
    /// That of its sshd.
    pub port: Option<u16>,
    /// # Tasks at once
    pub parallel: NonZeroUsize,
    /// # Take the overflow
    /// Tasks that name no host go there too, when there is no room for them here.
    pub overflow: bool,
}

impl Default for HostSettings {
    fn default() -> Self {
        Self { target: None, port: None, parallel: NonZeroUsize::MIN.saturating_add(1), overflow: false }
    }
}
