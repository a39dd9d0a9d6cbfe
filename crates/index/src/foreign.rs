//! Reading another program's SQLite database, which is never written to.

use std::path::Path;

use agentboard_model::{Error, Result};
use serde::de::DeserializeOwned;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, sqlite::SqliteConnectOptions};

/// `sql` is our own, and gives one column of JSON.
pub async fn rows<T: DeserializeOwned>(path: &Path, sql: &str, arguments: &[&str]) -> Result<Vec<T>> {
    let failure =
        |cause: &dyn std::fmt::Display| Error::failed(format!("Could not read {}: {cause}.", path.display()));
    let options = SqliteConnectOptions::new().filename(path).read_only(true);
    let mut database = options.connect().await.map_err(|cause| failure(&cause))?;
    let query = arguments
        .iter()
        .fold(sqlx::query_scalar(AssertSqlSafe(sql)), |query, argument| query.bind(*argument));
    let rows: sqlx::Result<Vec<String>> = query.fetch_all(&mut database).await;
    let _ = database.close().await;
    let rows = rows.map_err(|cause| failure(&cause))?;
    rows.iter().map(|row| serde_json::from_str(row).map_err(|cause| failure(&cause))).collect()
}

/// Each row as an object, with whatever columns this version of the program has.
pub async fn table<T: DeserializeOwned>(path: &Path, name: &'static str) -> Result<Vec<T>> {
    let mut columns: Vec<String> =
        rows(path, "SELECT json_quote(name) FROM pragma_table_info(?)", &[name]).await?;
    columns.retain(|column| column.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
    let fields: Vec<String> = columns.iter().map(|column| format!("'{column}', \"{column}\"")).collect();
    // Patching an empty object drops each null.
    rows(path, &format!("SELECT json_patch('{{}}', json_object({})) FROM {name}", fields.join(", ")), &[])
        .await
}
