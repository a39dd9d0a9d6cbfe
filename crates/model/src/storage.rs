//! Backups, and moving the journal.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewBackup {
    /// An absolute path on the daemon's machine, where there is no file yet.
    #[schema(value_type = String)]
    pub path: PathBuf,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Backup {
    #[schema(value_type = String)]
    pub path: PathBuf,
    pub bytes: u64,
}

/// What a restore or a move of the journal has done.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Transfer {
    /// Where the journal is now.
    pub journal: String,
    pub rows: usize,
    pub notes: Vec<String>,
}
