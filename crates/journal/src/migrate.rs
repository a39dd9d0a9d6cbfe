//! Migrations. The journal's format version is the number of them that it has had.

use agentboard_model::{Error, Result};
use sqlx::{AnyConnection, Connection};

use crate::failure;

/// Append only: a released migration never changes.
const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001_start.sql"),
    include_str!("../migrations/0002_activity.sql"),
    include_str!("../migrations/0003_usage.sql"),
    include_str!("../migrations/0004_layout.sql"),
    include_str!("../migrations/0005_automations.sql"),
];

/// All that the migrations make.
pub fn tables() -> impl Iterator<Item = &'static str> {
    MIGRATIONS
        .iter()
        .flat_map(|sql| sql.lines())
        .filter_map(|line| line.strip_prefix("CREATE TABLE ")?.strip_suffix(" ("))
}

pub async fn apply(connection: &mut AnyConnection) -> Result<()> {
    let mut transaction = connection.begin().await.map_err(failure)?;
    let bookkeeping = "CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)";
    sqlx::query(bookkeeping).execute(&mut *transaction).await.map_err(failure)?;
    let count = sqlx::query_scalar("SELECT COUNT(*) FROM migrations");
    let applied: i64 = count.fetch_one(&mut *transaction).await.map_err(failure)?;
    if applied > MIGRATIONS.len() as i64 {
        return Err(Error::refused(format!("The journal has format {applied}, from a newer agentboard."))
            .hint("Upgrade agentboard; this version leaves the journal as it is."));
    }
    for (version, sql) in (1..).zip(MIGRATIONS).filter(|(version, _)| *version > applied) {
        sqlx::raw_sql(*sql).execute(&mut *transaction).await.map_err(failure)?;
        let record = sqlx::query("INSERT INTO migrations (version) VALUES ($1)").bind::<i64>(version);
        record.execute(&mut *transaction).await.map_err(failure)?;
    }
    transaction.commit().await.map_err(failure)
}
