//! What happened: runs, sessions, messages, approvals, usage, tokens, layout, automations and events.
//!
//! One body of SQL serves SQLite and PostgreSQL, so it uses only BIGINT and TEXT. A row has columns for
//! what is searched, and its whole record as JSON. A field added to a record needs a default.

mod automations;
mod batch;
mod copying;
mod database;
mod layout;
mod migrate;
mod queries;
mod retention;
mod run;
mod session;
mod usage;

use std::{path::Path, sync::Arc};

use agentboard_model::{Context, Error, Result};
pub use automations::is_recent;
pub use batch::Batch;
use database::Database;
pub use layout::Piece;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
pub use run::*;
pub use session::*;

#[derive(Clone)]
pub struct Journal {
    database: Arc<Database>,
}

impl Journal {
    /// Opens an SQLite file, creating it if need be.
    pub async fn open(path: &Path) -> Result<Self> {
        let file = path.to_string_lossy();
        // Its folder may be one that others can enter. SQLite's side files copy its permissions.
        agentboard_os::files::append_private(path).context(format!("create {file}"))?;
        let opened = Self::connect(&format!("sqlite:{}", utf8_percent_encode(&file, NON_ALPHANUMERIC))).await;
        opened.map_err(|error| Error { message: format!("{file}: {}", error.message), ..error })
    }

    /// Connects, and brings the tables up to date.
    pub async fn connect(url: &str) -> Result<Self> {
        let database = Arc::new(Database::new(url));
        migrate::apply(database.turn().await?.connection()?).await?;
        Ok(Self { database })
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("The journal failed: {cause}."))
        .hint("Check the disk and the file's permissions; `agentboard doctor` may tell more.")
        .mind_full_disk()
}
