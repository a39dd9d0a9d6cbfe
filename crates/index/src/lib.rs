//! The full-text index of conversations, in SQLite's FTS5. It only remembers other programs' files, so it can be
//! deleted at any time, and a new format is a new file.

pub mod foreign;
mod query;

use std::{fs, path::Path};

use agentboard_model::{Context, Error, Result, Said, Time, Transcript};
use agentboard_os::{files, short_digest};
use futures_util::TryStreamExt;
pub use query::Query;
use serde_json::json;
use sqlx::sqlite::{
    SqliteConnectOptions, SqliteJournalMode, SqlitePool, SqlitePoolOptions, SqliteSynchronous,
};

const FILE: &str = "conversations-1.db";
/// The bits of a message's id that follow its time.
const DIGEST_BITS: u32 = 21;

#[derive(Clone)]
pub struct Index(SqlitePool);

impl Index {
    /// One that is damaged is begun again.
    pub async fn open(folder: &Path) -> Result<Self> {
        let open = async || {
            files::create_private_dir(folder).context(format!("create {}", folder.display()))?;
            let options = SqliteConnectOptions::new().filename(folder.join(FILE)).create_if_missing(true);
            let options = options.journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Normal);
            let pool =
                SqlitePoolOptions::new().max_connections(3).connect_with(options).await.map_err(failure)?;
            sqlx::raw_sql(include_str!("schema.sql")).execute(&pool).await.map_err(failure)?;
            Ok(Self(pool))
        };
        match open().await {
            Err::<_, Error>(_) if fs::remove_dir_all(folder).is_ok() => open().await,
            opened => opened,
        }
    }

    /// Each with its number.
    pub async fn transcripts(&self) -> Result<Vec<(i64, Transcript)>> {
        let rows: Vec<(i64, String)> = sqlx::query_as("SELECT number, data FROM transcripts")
            .fetch_all(&self.0)
            .await
            .map_err(failure)?;
        rows.iter()
            .map(|(number, data)| Ok((*number, serde_json::from_str(data).map_err(failure)?)))
            .collect()
    }

    /// Returns the transcript's number. A message that it has already changes nothing.
    pub async fn add(&self, number: Option<i64>, transcript: &Transcript, said: &[Said]) -> Result<i64> {
        let mut transaction = self.0.begin().await.map_err(failure)?;
        let sql = "INSERT OR REPLACE INTO transcripts (number, data) VALUES (?, ?) RETURNING number";
        let row = sqlx::query_scalar(sql).bind(number).bind(json!(transcript).to_string());
        let number: i64 = row.fetch_one(&mut *transaction).await.map_err(failure)?;
        let row = |Said { at, by_person, text }: &Said| {
            let digest = (short_digest(text) ^ short_digest(number.to_be_bytes())) >> (64 - DIGEST_BITS);
            let id = (at.millis().clamp(0, i64::MAX >> DIGEST_BITS) << DIGEST_BITS) | digest.cast_signed();
            json!([id, by_person, text, query::spaced(text)])
        };
        let sql = "INSERT OR IGNORE INTO said (id, transcript, by_person, text, spaced) \
                   SELECT value ->> 0, ?, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)";
        let rows = serde_json::Value::from_iter(said.iter().map(row)).to_string();
        sqlx::query(sql).bind(number).bind(rows).execute(&mut *transaction).await.map_err(failure)?;
        transaction.commit().await.map_err(failure).map(|()| number)
    }

    pub async fn forget(&self, number: i64) -> Result<()> {
        let mut transaction = self.0.begin().await.map_err(failure)?;
        for sql in ["DELETE FROM said WHERE transcript = ?", "DELETE FROM transcripts WHERE number = ?"] {
            sqlx::query(sql).bind(number).execute(&mut *transaction).await.map_err(failure)?;
        }
        transaction.commit().await.map_err(failure)
    }

    /// The latest matching message of each transcript that is `wanted`, which is asked once for each.
    pub async fn search(
        &self,
        query: &Query,
        limit: usize,
        mut wanted: impl FnMut(i64) -> bool,
    ) -> Result<Vec<(i64, Said)>> {
        let sql = "SELECT said.id, said.transcript FROM words CROSS JOIN said ON said.id = words.rowid \
                   WHERE words MATCH ? ORDER BY words.rowid DESC";
        let mut matches = sqlx::query_as::<_, (i64, i64)>(sql).bind(query.as_str()).fetch(&self.0);
        let (mut seen, mut found) = (std::collections::HashSet::new(), Vec::new());
        while found.len() < limit
            && let Some((id, transcript)) = matches.try_next().await.map_err(failure)?
        {
            found.extend((seen.insert(transcript) && wanted(transcript)).then_some(id));
        }
        drop(matches);
        let sql = "SELECT id, transcript, by_person, text FROM said WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC";
        let rows =
            sqlx::query_as(sql).bind(json!(found).to_string()).fetch_all(&self.0).await.map_err(failure)?;
        let hit = |(id, transcript, by_person, text): (i64, i64, bool, String)| {
            (transcript, Said { at: Time::from_millis(id >> DIGEST_BITS), by_person, text })
        };
        Ok(rows.into_iter().map(hit).collect())
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("The index of conversations failed: {cause}."))
        .hint("Delete the folder `index` in agentboard's home and restart the daemon, to have it made again.")
        .mind_full_disk()
}
