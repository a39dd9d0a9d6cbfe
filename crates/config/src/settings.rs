//! The shape of `config.toml`, with its defaults.

use std::{
    collections::BTreeMap,
    num::{NonZeroU32, NonZeroUsize},
    path::PathBuf,
    time::Duration,
};

use agentboard_model::{Permissions, Priority};
use serde::Deserialize;

use crate::Origin;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub vault: Option<PathBuf>,
    pub port: Option<u16>,
    /// Other addresses at which a browser may reach the daemon, such as `https://board.example`.
    pub allowed_origins: Vec<Origin>,
    pub queue: QueueSettings,
    pub checks: CheckSettings,
    pub git: GitSettings,
    pub agents: BTreeMap<String, AgentSettings>,
    pub projects: BTreeMap<String, ProjectSettings>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct QueueSettings {
    pub enabled: bool,
    pub parallel: NonZeroUsize,
    /// For tasks and projects that name none.
    pub agent: Option<String>,
    /// How long an agent whose run is ready or blocked stays open with nobody watching.
    pub idle_seconds: Seconds,
}

impl Default for QueueSettings {
    fn default() -> Self {
        let parallel = NonZeroUsize::new(3).expect("not zero");
        Self { enabled: true, parallel, agent: None, idle_seconds: Seconds::new(300) }
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct CheckSettings {
    pub parallel: NonZeroUsize,
    /// For a check, and for a set-up command.
    pub timeout_seconds: Seconds,
}

impl Default for CheckSettings {
    fn default() -> Self {
        Self { parallel: NonZeroUsize::new(2).expect("not zero"), timeout_seconds: Seconds::new(1800) }
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct GitSettings {
    /// For a commit or merge, with its hooks and signing.
    pub timeout_seconds: Seconds,
}

impl Default for GitSettings {
    fn default() -> Self {
        Self { timeout_seconds: Seconds::new(120) }
    }
}

/// An agent's manifest. A built-in agent has one of its own, which the user's keys override.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct AgentSettings {
    pub label: Option<String>,
    /// May hold `{prompt}` or `{prompt_file}`; with neither, the prompt is typed in.
    pub command: Option<Vec<String>>,
    /// Arguments that choose the light model.
    pub light: Option<Vec<String>>,
    /// Arguments that choose the heavy model.
    pub heavy: Option<Vec<String>>,
    pub env: BTreeMap<String, String>,
    pub permissions: Option<Permissions>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ProjectSettings {
    pub path: Option<PathBuf>,
    pub base: Option<String>,
    pub setup: Option<String>,
    pub check: Option<String>,
    pub agent: Option<String>,
    pub permissions: Option<Permissions>,
    pub priority: Option<Priority>,
    pub worktree: Option<bool>,
    pub aliases: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct Seconds(NonZeroU32);

impl Seconds {
    fn new(seconds: u32) -> Self {
        Self(NonZeroU32::new(seconds).expect("not zero"))
    }

    pub fn get(self) -> Duration {
        Duration::from_secs(self.0.get().into())
    }
}
