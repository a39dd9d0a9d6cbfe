use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A response header that carries one percent-encoded warning, such as a mistake in `config.toml`.
pub const WARNING_HEADER: &str = "agentboard-warning";

/// In a route, stands for any project. A task's id is enough to find it.
pub const ANY_PROJECT: &str = "-";

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct DaemonStatus {
    pub pid: u32,
    pub url: String,
    pub version: String,
    #[schema(value_type = String)]
    pub vault: PathBuf,
    /// Its file, or its database without the password.
    pub journal: String,
}

/// One line of `agentboard doctor`.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Finding {
    pub subject: String,
    pub health: Health,
    pub detail: String,
    pub fix: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Good,
    /// Tasks can run, but something deserves a look.
    Warning,
    /// Something that was asked for cannot work.
    Problem,
}

impl Finding {
    pub fn good(subject: &str, detail: impl Into<String>) -> Self {
        Self { subject: subject.into(), health: Health::Good, detail: detail.into(), fix: None }
    }

    pub fn bad(subject: &str, health: Health, cause: crate::Error) -> Self {
        Self { subject: subject.into(), health, detail: cause.message, fix: cause.hint }
    }
}

/// On one page of a list: how many items all its pages have.
pub const TOTAL_HEADER: &str = "x-total-count";
