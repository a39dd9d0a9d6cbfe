//! What happened: runs, sessions, messages, approvals, usage, tokens, layout, automations and events.
//!
//! One body of SQL serves SQLite and PostgreSQL, so it uses only BIGINT and TEXT. A row has columns for
//! what is searched, and its whole record as JSON. A field added to a record needs a default.

mod automations;
mod batch;
mod layout;
mod migrate;
mod queries;
mod run;
mod session;
mod usage;

use std::path::Path;

use agentboard_model::{Error, Result};
pub use automations::is_recent;
pub use batch::Batch;
pub use layout::Piece;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
pub use run::*;
pub use session::*;
use sqlx::{AnyPool, any::AnyPoolOptions};

#[derive(Debug, Clone)]
pub struct Journal {
    pool: AnyPool,
}

impl Journal {
    /// Opens an SQLite file, creating it if need be.
    pub async fn open(path: &Path) -> Result<Self> {
        let file = path.to_string_lossy();
        let url = format!("sqlite:{}?mode=rwc", utf8_percent_encode(&file, NON_ALPHANUMERIC));
        let opened = async {
            let journal = Self::connect(&url).await?;
            sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(&journal.pool).await.map_err(failure)?;
            Ok(journal)
        };
        opened.await.map_err(|error: Error| Error { message: format!("{file}: {}", error.message), ..error })
    }

    /// Connects, and brings the tables up to date.
    pub async fn connect(url: &str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        // One connection puts writers in line, which keeps event numbers in the order of their commits.
        let options = AnyPoolOptions::new().max_connections(1).idle_timeout(None).max_lifetime(None);
        let pool = options.test_before_acquire(false).connect(url).await.map_err(failure)?;
        migrate::apply(&pool).await?;
        Ok(Self { pool })
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("The journal failed: {cause}."))
        .hint("Check the disk and the file's permissions; `agentboard doctor` may tell more.")
        .mind_full_disk()
}
