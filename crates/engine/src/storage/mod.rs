//! Where the journal is: in the home's file, or in PostgreSQL. A home notes which, so that a daemon that is started
//! with other settings never takes an empty or a stale journal for its own.

mod backup;
mod moving;
mod restoring;
mod retention;

use agentboard_config::{DATABASE_VARIABLE, Database, Home};
use agentboard_journal::{Batch, Journal};
use agentboard_model::{Context, Error, Result};
use agentboard_os::{files, lock::Lock, random_hex};
pub use backup::Backups;
pub use moving::move_journal;
pub use restoring::restore;
pub(crate) use retention::forget_the_old;

/// The id of the home whose daemon last had a database.
const KEEPER: &str = "keeper";
/// In a database that the journal has left: where it went.
const MOVED: &str = "moved";

/// For the daemon.
pub(crate) async fn open(home: &Home, database: Option<&Database>) -> Result<Journal> {
    require_set(home, database)?;
    let Some(database) = database else { return open_at(home, None).await };
    if home.journal().exists() {
        let file = open_at(home, None).await?;
        if file.has_history().await? {
            return Err(Error::refused(format!(
                "This home's journal is {}, and {} does not have what that has.",
                home.journal().display(),
                database.shown()
            ))
            .hint("`agentboard journal move postgres` moves it there."));
        }
        file.close().await?;
    }
    let journal = open_at(home, Some(database)).await?;
    require_current(home, &journal, database).await?;
    let keeper: Option<String> = journal.mark(KEEPER).await?;
    if keeper.is_some() && keeper != keeper_id(home)? && !journal.live_sessions().await?.is_empty() {
        return Err(Error::refused(format!("Another home has sessions running in {}.", database.shown()))
            .hint("Stop them from there first, or give this home a database of its own."));
    }
    claim(home, &journal).await.map(|()| journal)
}

/// Refuses a database that the journal has left, and an empty one in place of the one that has it.
async fn require_current(home: &Home, journal: &Journal, database: &Database) -> Result<()> {
    let (shown, note) = (database.shown(), home.database_note());
    if let Some(to) = journal.mark::<Option<String>>(MOVED).await? {
        return Err(Error::refused(format!("The journal has been moved from {shown} to {to}.")).hint(format!(
            "Unset {DATABASE_VARIABLE}, or have it name that. If the daemon starts at login, repeat `agentboard daemon install`."
        )));
    } else if note.exists() && journal.mark::<Option<String>>(KEEPER).await?.is_none() {
        return Err(Error::refused(format!(
            "This home's journal is in another database, and {shown} has none."
        ))
        .hint(format!("Name that one. If it is gone for good, delete {}.", note.display())));
    }
    Ok(())
}

async fn open_at(home: &Home, database: Option<&Database>) -> Result<Journal> {
    let Some(database) = database else { return Journal::open(&home.journal()).await };
    let named = |error: Error| Error { message: format!("{}: {}", database.shown(), error.message), ..error };
    Journal::connect(&database.to_string()).await.map_err(named)
}

/// Has the home and the database each note the other.
async fn claim(home: &Home, journal: &Journal) -> Result<()> {
    let (id, mut batch) = (keeper_id(home)?.unwrap_or_else(|| random_hex(8)), Batch::default());
    batch.mark(KEEPER, &id);
    journal.commit(batch).await?;
    files::write_private(&home.database_note(), &id).context("note where the journal is")
}

/// None unless the journal is in a database.
fn keeper_id(home: &Home) -> Result<Option<String>> {
    files::read_if_present(&home.database_note()).context("read where the journal is")
}

/// Fails if the journal is in a database, and none is given.
pub fn require_set(home: &Home, database: Option<&Database>) -> Result<()> {
    if database.is_some() || keeper_id(home)?.is_none() {
        return Ok(());
    }
    Err(Error::refused("This home's journal is in PostgreSQL, but no database is set.").hint(format!(
        "Set {DATABASE_VARIABLE}, or `database` in config.toml. If it is gone for good, delete {}.",
        home.database_note().display()
    )))
}

/// Keeps a daemon from starting meanwhile.
async fn without_daemon(home: &Home) -> Result<Lock> {
    let lock =
        tokio::time::timeout(std::time::Duration::from_secs(10), Lock::take(&home.daemon_lock())).await;
    let running =
        |_| Error::refused("The daemon has been started again.").hint("Close what uses it, and try again.");
    lock.map_err(running)?.context("take the daemon's lock")
}

/// For people.
pub fn journal_name(home: &Home, database: Option<&Database>) -> String {
    database.map_or_else(|| home.journal().display().to_string(), Database::shown)
}
