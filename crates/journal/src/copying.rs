//! Copying a whole journal: to move it between databases, and for backups.

use agentboard_model::Result;
use futures_util::TryStreamExt;
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Row, any::AnyRow, query};

use crate::{Journal, failure, migrate::tables};

/// Few enough for either database's limit on the values of one statement.
const ROWS_AT_ONCE: usize = 100;

impl Journal {
    /// Whether anything has been done with it that a person would miss.
    pub async fn has_history(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM runs UNION ALL SELECT 1 FROM sessions UNION ALL SELECT 1 FROM tokens \
                   UNION ALL SELECT 1 FROM activity UNION ALL SELECT 1 FROM layout UNION ALL SELECT 1 FROM flow_runs LIMIT 1";
        Ok(!self.database.rows(query(sql)).await?.is_empty())
    }

    /// Replaces all that `other` has, or else nothing. Nobody writes to either meanwhile. Returns the count of rows.
    pub async fn copy_to(&self, other: &Self) -> Result<usize> {
        let (mut from, mut to) = (self.database.turn().await?, other.database.turn().await?);
        copy(from.connection()?, to.connection()?).await.map_err(failure)
    }

    /// Leaves SQLite's file whole by itself, and PostgreSQL free for a daemon.
    pub async fn close(self) -> Result<()> {
        self.database.turn().await?.close().await
    }
}

async fn copy(from: &mut AnyConnection, to: &mut AnyConnection) -> sqlx::Result<usize> {
    let (mut transaction, mut count) = (to.begin().await?, 0);
    for table in tables() {
        query(AssertSqlSafe(format!("DELETE FROM {table}"))).execute(&mut *transaction).await?;
        let mut pages =
            query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut *from).try_chunks(ROWS_AT_ONCE);
        while let Some(rows) = pages.try_next().await.map_err(|failed| failed.1)? {
            insert(&mut transaction, table, &rows).await?;
            count += rows.len();
        }
    }
    transaction.commit().await.map(|()| count)
}

async fn insert(to: &mut AnyConnection, table: &str, rows: &[AnyRow]) -> sqlx::Result<()> {
    let width = rows[0].len();
    let places =
        |row: usize| Vec::from_iter((1..=width).map(|at| format!("${}", row * width + at))).join(", ");
    let values = Vec::from_iter((0..rows.len()).map(places)).join("), (");
    let mut insert = query(AssertSqlSafe(format!("INSERT INTO {table} VALUES ({values})")));
    for (row, at) in rows.iter().flat_map(|row| (0..width).map(move |at| (row, at))) {
        insert = match row.try_get::<i64, _>(at) {
            Ok(number) => insert.bind(number),
            Err(_) => insert.bind(row.try_get::<String, _>(at)?),
        };
    }
    insert.execute(to).await.map(drop)
}
