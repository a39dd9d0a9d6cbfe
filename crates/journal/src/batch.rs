//! Writing. Rows and the events that announce them are committed together, or not at all.

use agentboard_model::{Approval, ApprovalState, Change, Event, LogEntry, Message, Result, Time, Token};
use serde::Serialize;
use sqlx::{AnyConnection, Connection, query};
use tokio::time::timeout;

use crate::{Journal, RunRecord, SessionRecord, database::Statement};

/// How many events a client can catch up on.
const EVENTS_KEPT: i64 = 100_000;

#[derive(Default)]
pub struct Batch {
    pub(crate) statements: Vec<Statement>,
    changes: Vec<Change>,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.statements.is_empty() && self.changes.is_empty()
    }

    pub fn announce(&mut self, change: Change) -> &mut Self {
        self.changes.push(change);
        self
    }

    pub fn run(&mut self, run: &RunRecord) -> &mut Self {
        let sql = "INSERT INTO runs (id, vault, project, task, number, unsettled, data) \
                   VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO UPDATE \
                   SET number = excluded.number, unsettled = excluded.unsettled, data = excluded.data";
        let names = [run.id.as_str(), &run.task.vault, &run.task.project, run.task.id.as_str()];
        let named = names.into_iter().fold(query(sql), |query, name| query.bind(name.to_owned()));
        self.push(named.bind(i64::from(run.number)).bind(i64::from(run.is_unsettled())), run)
    }

    pub fn forget_run(&mut self, run: &RunRecord) -> &mut Self {
        self.statements.push(query("DELETE FROM runs WHERE id = $1").bind(run.id.to_string()));
        self
    }

    pub fn session(&mut self, session: &SessionRecord) -> &mut Self {
        let sql = "INSERT INTO sessions (id, live, created, data) VALUES ($1, $2, $3, $4) \
                   ON CONFLICT (id) DO UPDATE SET live = excluded.live, data = excluded.data";
        let row = query(sql).bind(session.id.to_string()).bind(i64::from(session.is_live()));
        self.push(row.bind(session.created.millis()), session)
    }

    /// Also announces it.
    pub fn changed_session(&mut self, session: &SessionRecord) -> &mut Self {
        let (id, state, reason) = (session.id.clone(), session.state, session.reason.clone());
        self.session(session).announce(Change::Session { session: id, state, reason })
    }

    pub fn forget_session(&mut self, session: &SessionRecord) -> &mut Self {
        for sql in ["DELETE FROM messages WHERE session = $1", "DELETE FROM sessions WHERE id = $1"] {
            self.statements.push(query(sql).bind(session.id.to_string()));
        }
        self
    }

    /// Also announces it.
    pub fn message(&mut self, message: &Message) -> &mut Self {
        let sql = "INSERT INTO messages (id, session, pending, created, data) VALUES ($1, $2, $3, $4, $5) \
                   ON CONFLICT (id) DO UPDATE SET pending = excluded.pending, data = excluded.data";
        let Message { id, session, state, created, .. } = message;
        let row =
            query(sql).bind(id.to_string()).bind(session.to_string()).bind(i64::from(state.is_pending()));
        self.push(row.bind(created.millis()), message);
        self.announce(Change::Message { session: session.clone(), message: id.clone(), state: *state })
    }

    /// Also announces it.
    pub fn approval(&mut self, approval: &Approval) -> &mut Self {
        let sql = "INSERT INTO approvals (id, pending, created, data) VALUES ($1, $2, $3, $4) \
                   ON CONFLICT (id) DO UPDATE SET pending = excluded.pending, data = excluded.data";
        let Approval { id, state, created, .. } = approval;
        let row = query(sql).bind(id.to_string()).bind(i64::from(*state == ApprovalState::Pending));
        self.push(row.bind(created.millis()), approval);
        self.announce(Change::Approval { approval: id.clone(), state: *state })
    }

    /// Also announces it.
    pub fn log(&mut self, entry: &LogEntry) -> &mut Self {
        let sql = "INSERT INTO activity (seq, deed, project, data) \
                   VALUES ((SELECT COALESCE(MAX(seq), 0) + 1 FROM activity), $1, $2, $3)";
        let row = query(sql).bind(entry.deed.to_string()).bind(entry.project.clone().unwrap_or_default());
        self.push(row, entry).announce(Change::Activity)
    }

    pub fn token(&mut self, hash: &str, token: &Token) -> &mut Self {
        let sql = "INSERT INTO tokens (name, hash, data) VALUES ($1, $2, $3) \
                   ON CONFLICT (name) DO UPDATE SET hash = excluded.hash, data = excluded.data";
        self.push(query(sql).bind(token.name.clone()).bind(hash.to_owned()), token)
    }

    /// It keeps its secret.
    pub fn changed_token(&mut self, token: &Token) -> &mut Self {
        self.push(query("UPDATE tokens SET data = $2 WHERE name = $1").bind(token.name.clone()), token)
    }

    pub fn forget_token(&mut self, name: &str) -> &mut Self {
        self.statements.push(query("DELETE FROM tokens WHERE name = $1").bind(name.to_owned()));
        self
    }

    pub(crate) fn push(&mut self, row: Statement, record: &impl Serialize) -> &mut Self {
        self.statements.push(row.bind(json(record)));
        self
    }
}

impl Journal {
    /// Returns the batch's events, numbered.
    pub async fn commit(&self, batch: Batch) -> Result<Vec<Event>> {
        let mut turn = self.database.turn().await?;
        let limit = turn.limit();
        let events = timeout(limit, write(turn.connection()?, batch)).await;
        turn.settle(events.ok())
    }
}

async fn write(connection: &mut AnyConnection, batch: Batch) -> sqlx::Result<Vec<Event>> {
    let mut transaction = connection.begin().await?;
    for statement in batch.statements {
        statement.execute(&mut *transaction).await?;
    }
    let last = sqlx::query_scalar(crate::queries::LAST_EVENT).fetch_one(&mut *transaction);
    let (last, at): (i64, _) = (last.await?, Time::now());
    let events: Vec<Event> =
        (last + 1..).zip(batch.changes).map(|(seq, change)| Event { seq, at, change }).collect();
    for event in &events {
        let insert =
            query("INSERT INTO events (seq, data) VALUES ($1, $2)").bind(event.seq).bind(json(event));
        insert.execute(&mut *transaction).await?;
    }
    query("DELETE FROM events WHERE seq <= $1").bind(last - EVENTS_KEPT).execute(&mut *transaction).await?;
    transaction.commit().await.map(|()| events)
}

fn json(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("records hold only text, numbers and UTF-8 paths")
}
