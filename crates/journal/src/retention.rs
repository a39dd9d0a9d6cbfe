//! Forgetting what is old. The latest row of each kind stays, since the next one is numbered from it.

use agentboard_model::{Deed, Result, Time};
use serde::Deserialize;
use sqlx::{AssertSqlSafe, Row, query};

use crate::{Journal, failure};

#[derive(Deserialize)]
struct Dated {
    at: Time,
}

impl Journal {
    pub async fn forget_events(&self, before: Time) -> Result<()> {
        let first_kept = self.first_since("events", before).await?;
        self.database.rows(query("DELETE FROM events WHERE seq < $1").bind(first_kept)).await.map(drop)
    }

    /// Changes of rules stay, since the next change is told from them.
    pub async fn forget_activity(&self, before: Time) -> Result<()> {
        let first_kept = self.first_since("activity", before).await?;
        let delete = query("DELETE FROM activity WHERE seq < $1 AND deed NOT IN ($2, $3)").bind(first_kept);
        self.database
            .rows(delete.bind(Deed::AddedRule.to_string()).bind(Deed::RemovedRule.to_string()))
            .await
            .map(drop)
    }

    /// The number of the first row that is not older, or else of the last.
    async fn first_since(&self, table: &str, time: Time) -> Result<i64> {
        let mut latest = 0;
        loop {
            let sql = format!("SELECT seq, data FROM {table} WHERE seq > $1 ORDER BY seq LIMIT 500");
            let rows = self.database.rows(query(AssertSqlSafe(sql)).bind(latest)).await?;
            for row in &rows {
                latest = row.try_get(0).map_err(failure)?;
                let Dated { at } =
                    serde_json::from_str(&row.try_get::<String, _>(1).map_err(failure)?).map_err(failure)?;
                if at >= time {
                    return Ok(latest);
                }
            }
            if rows.is_empty() {
                return Ok(latest);
            }
        }
    }
}
