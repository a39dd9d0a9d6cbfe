//! Reading.

use agentboard_model::{
    Approval, ApprovalId, Deed, Event, LogEntry, LogPage, Message, MessageId, Result, RunId, SessionId,
    TaskId, Token,
};
use serde::de::DeserializeOwned;
use sqlx::{Row, any::AnyRow, query};

use crate::{Journal, RunRecord, SessionRecord, database::Statement, failure};

pub(crate) const LAST_EVENT: &str = "SELECT COALESCE(MAX(seq), 0) FROM events";

impl Journal {
    pub async fn last_event(&self) -> Result<i64> {
        self.database.rows(query(LAST_EVENT)).await?[0].try_get(0).map_err(failure)
    }

    /// At most 500.
    pub async fn events_after(&self, seq: i64) -> Result<Vec<Event>> {
        self.records(query("SELECT data FROM events WHERE seq > $1 ORDER BY seq LIMIT 500").bind(seq)).await
    }

    pub async fn run(&self, id: &RunId) -> Result<Option<RunRecord>> {
        Ok(self.select("SELECT data FROM runs WHERE id = $1", &[id.as_str()]).await?.pop())
    }

    /// Oldest first. It includes the runs of deleted tasks that had this id.
    pub async fn runs_of(&self, vault: &str, project: &str, task: &TaskId) -> Result<Vec<RunRecord>> {
        let sql = "SELECT data FROM runs WHERE vault = $1 AND project = $2 AND task = $3 ORDER BY number";
        self.select(sql, &[vault, project, task.as_str()]).await
    }

    /// The latest run of each task id in a project.
    pub async fn latest_runs(&self, vault: &str, project: &str) -> Result<Vec<RunRecord>> {
        let sql = "SELECT data FROM runs WHERE vault = $1 AND project = $2 AND number = \
                   (SELECT MAX(number) FROM runs AS other \
                    WHERE other.vault = $1 AND other.project = $2 AND other.task = runs.task)";
        self.select(sql, &[vault, project]).await
    }

    /// Every run of a project, each task's oldest first.
    pub async fn runs_in(&self, vault: &str, project: &str) -> Result<Vec<RunRecord>> {
        self.select(
            "SELECT data FROM runs WHERE vault = $1 AND project = $2 ORDER BY number",
            &[vault, project],
        )
        .await
    }

    /// Every task id that has had a run in a project.
    pub async fn tasks_with_runs(&self, vault: &str, project: &str) -> Result<Vec<TaskId>> {
        let sql = "SELECT DISTINCT task FROM runs WHERE vault = $1 AND project = $2";
        let ids = self.texts(query(sql).bind(vault.to_owned()).bind(project.to_owned())).await?;
        Ok(ids.into_iter().map(TaskId::from).collect())
    }

    /// The runs for which the daemon has something left to do.
    pub async fn unsettled_runs(&self, vault: &str) -> Result<Vec<RunRecord>> {
        self.select("SELECT data FROM runs WHERE unsettled = 1 AND vault = $1 ORDER BY id", &[vault]).await
    }

    /// The same, whatever their vault.
    pub async fn all_unsettled_runs(&self) -> Result<Vec<RunRecord>> {
        self.select("SELECT data FROM runs WHERE unsettled = 1", &[]).await
    }

    pub async fn session(&self, id: &SessionId) -> Result<Option<SessionRecord>> {
        Ok(self.select("SELECT data FROM sessions WHERE id = $1", &[id.as_str()]).await?.pop())
    }

    pub async fn sessions(&self) -> Result<Vec<SessionRecord>> {
        self.select("SELECT data FROM sessions ORDER BY created", &[]).await
    }

    /// At most 50, the latest first.
    pub async fn latest_sessions(&self) -> Result<Vec<SessionRecord>> {
        self.select("SELECT data FROM sessions ORDER BY created DESC LIMIT 50", &[]).await
    }

    pub async fn live_sessions(&self) -> Result<Vec<SessionRecord>> {
        self.select("SELECT data FROM sessions WHERE live = 1 ORDER BY created", &[]).await
    }

    pub async fn message(&self, id: &MessageId) -> Result<Option<Message>> {
        Ok(self.select("SELECT data FROM messages WHERE id = $1", &[id.as_str()]).await?.pop())
    }

    /// Oldest first.
    pub async fn outbox(&self, session: &SessionId) -> Result<Vec<Message>> {
        let sql = "SELECT data FROM messages WHERE session = $1 AND pending = 1 ORDER BY created, id";
        self.select(sql, &[session.as_str()]).await
    }

    pub async fn approval(&self, id: &ApprovalId) -> Result<Option<Approval>> {
        Ok(self.select("SELECT data FROM approvals WHERE id = $1", &[id.as_str()]).await?.pop())
    }

    /// Oldest first.
    pub async fn pending_approvals(&self) -> Result<Vec<Approval>> {
        self.select("SELECT data FROM approvals WHERE pending = 1 ORDER BY created, id", &[]).await
    }

    /// At most `most` entries before number `before`, of one deed or project if that is given.
    pub async fn activity(
        &self,
        deed: Option<Deed>,
        project: Option<&str>,
        before: i64,
        most: u32,
    ) -> Result<LogPage> {
        let sql = "SELECT data, seq FROM activity WHERE seq < $1 AND $2 IN ('', deed) AND $3 IN ('', project) \
                   ORDER BY seq DESC LIMIT $4";
        let query = query(sql).bind(before).bind(deed.map(|deed| deed.to_string()).unwrap_or_default());
        let query = query.bind(project.unwrap_or_default().to_owned()).bind(i64::from(most) + 1);
        let mut rows = self.database.rows(query).await?;
        let next = rows.split_off(rows.len().min(most as usize)).first().map(|row| row.try_get::<i64, _>(1));
        let next = next.transpose().map_err(failure)?.map(|seq| seq + 1);
        Ok(LogPage { entries: rows.iter().map(record).collect::<Result<_>>()?, next })
    }

    /// Oldest first.
    pub async fn rule_changes(&self) -> Result<Vec<LogEntry>> {
        let deeds = [Deed::AddedRule, Deed::RemovedRule].map(|deed| deed.to_string());
        self.select("SELECT data FROM activity WHERE deed IN ($1, $2) ORDER BY seq", &[&deeds[0], &deeds[1]])
            .await
    }

    pub async fn token(&self, hash: &str) -> Result<Option<Token>> {
        Ok(self.select("SELECT data FROM tokens WHERE hash = $1", &[hash]).await?.pop())
    }

    pub async fn tokens(&self) -> Result<Vec<Token>> {
        self.select("SELECT data FROM tokens ORDER BY name", &[]).await
    }

    pub(crate) async fn select<T: DeserializeOwned>(
        &self,
        sql: &'static str,
        arguments: &[&str],
    ) -> Result<Vec<T>> {
        // No key has a NUL, and PostgreSQL would not even look.
        if arguments.iter().any(|argument| argument.contains('\0')) {
            return Ok(Vec::new());
        }
        self.records(arguments.iter().fold(query(sql), |query, argument| query.bind(argument.to_string())))
            .await
    }

    pub(crate) async fn records<T: DeserializeOwned>(&self, statement: Statement) -> Result<Vec<T>> {
        self.database.rows(statement).await?.iter().map(record).collect()
    }

    pub(crate) async fn texts(&self, statement: Statement) -> Result<Vec<String>> {
        self.database.rows(statement).await?.iter().map(|row| row.try_get(0).map_err(failure)).collect()
    }
}

fn record<T: DeserializeOwned>(row: &AnyRow) -> Result<T> {
    serde_json::from_str(&row.try_get::<String, _>(0).map_err(failure)?).map_err(failure)
}
