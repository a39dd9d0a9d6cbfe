//! The runs of flows, messages on their way to channels, and what triggers have already dealt with.

use std::time::Duration;

use agentboard_model::{
    Change, Dispatch, FlowRunId, Result, Time,
    flow::{FlowRun, FlowRunRow},
};
use serde::{Serialize, de::DeserializeOwned};
use sqlx::query;

use crate::{Batch, Journal};

const DELIVERIES_KEPT: Duration = Duration::from_hours(90 * 24);

/// Whether a delivery about something of that time would still be remembered, with time to spare.
pub fn is_recent(time: Time) -> bool {
    Time::now().since(time) < DELIVERIES_KEPT / 3
}

impl Batch {
    /// Also announces it.
    pub fn flow_run(&mut self, run: &FlowRun) -> &mut Self {
        let sql = "INSERT INTO flow_runs (id, flow, number, open, data) \
                   VALUES ($1, $2, (SELECT COALESCE(MAX(number), 0) + 1 FROM flow_runs), $3, $4) \
                   ON CONFLICT (id) DO UPDATE SET open = excluded.open, data = excluded.data";
        let FlowRunRow { id, flow, state, .. } = run.row.clone();
        self.push(query(sql).bind(id.to_string()).bind(flow.clone()).bind(i64::from(state.is_open())), run);
        self.announce(Change::FlowRun { flow, run: id, state })
    }

    pub fn forget_flow_run(&mut self, id: &FlowRunId) -> &mut Self {
        self.statements.push(query("DELETE FROM flow_runs WHERE id = $1").bind(id.to_string()));
        self
    }

    pub fn mark(&mut self, key: &str, mark: &impl Serialize) -> &mut Self {
        let sql = "INSERT INTO marks (key, data) VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET data = excluded.data";
        self.push(query(sql).bind(key.to_owned()), mark)
    }

    pub fn forget_mark(&mut self, key: &str) -> &mut Self {
        self.statements.push(query("DELETE FROM marks WHERE key = $1").bind(key.to_owned()));
        self
    }

    pub fn delivery(&mut self, key: &str) -> &mut Self {
        let (now, sql) = (
            Time::now().millis(),
            "INSERT INTO deliveries (key, created) VALUES ($1, $2) ON CONFLICT (key) DO NOTHING",
        );
        let prune =
            query("DELETE FROM deliveries WHERE created < $1").bind(now - DELIVERIES_KEPT.as_millis() as i64);
        self.statements.extend([prune, query(sql).bind(stored(key)).bind(now)]);
        self
    }

    /// Also announces it.
    pub fn dispatch(&mut self, dispatch: &Dispatch) -> &mut Self {
        let sql = "INSERT INTO dispatches (id, due, data) VALUES ($1, $2, $3)";
        self.push(query(sql).bind(dispatch.id.clone()).bind(dispatch.due.millis()), dispatch)
            .announce(Change::Channels)
    }

    /// Also announces it.
    pub fn forget_dispatch(&mut self, dispatch: &Dispatch) -> &mut Self {
        self.statements.push(query("DELETE FROM dispatches WHERE id = $1").bind(dispatch.id.clone()));
        self.announce(Change::Channels)
    }
}

impl Journal {
    pub async fn flow_run(&self, id: &FlowRunId) -> Result<Option<FlowRun>> {
        Ok(self.select("SELECT data FROM flow_runs WHERE id = $1", &[id.as_str()]).await?.pop())
    }

    /// The latest first.
    pub async fn flow_runs(&self, flow: &str) -> Result<Vec<FlowRunRow>> {
        self.select("SELECT data FROM flow_runs WHERE flow = $1 ORDER BY number DESC", &[flow]).await
    }

    /// The oldest that is open, or else the latest.
    pub async fn latest_flow_run(&self, flow: &str) -> Result<Option<FlowRunRow>> {
        let sql =
            "SELECT data FROM flow_runs WHERE flow = $1 ORDER BY open DESC, number * (2 * open - 1) LIMIT 1";
        Ok(self.select(sql, &[flow]).await?.pop())
    }

    /// Oldest first.
    pub async fn open_flow_runs(&self) -> Result<Vec<FlowRunRow>> {
        self.select("SELECT data FROM flow_runs WHERE open = 1 ORDER BY number", &[]).await
    }

    pub async fn mark<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T> {
        Ok(self.select("SELECT data FROM marks WHERE key = $1", &[key]).await?.pop().unwrap_or_default())
    }

    pub async fn has_delivery(&self, key: &str) -> Result<bool> {
        Ok(!self
            .texts(query("SELECT key FROM deliveries WHERE key = $1").bind(stored(key)))
            .await?
            .is_empty())
    }

    /// What is due first comes first.
    pub async fn dispatches(&self) -> Result<Vec<Dispatch>> {
        self.select("SELECT data FROM dispatches ORDER BY due, id", &[]).await
    }
}

/// A key may hold anyone's text, of any length.
fn stored(key: &str) -> String {
    agentboard_os::digest(key)
}
