//! How often an agent may set others to work, so that two cannot keep each other busy without a pause.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use agentboard_model::{Error, Result, SessionId, Token};
use parking_lot::Mutex;

use crate::Machine;

const WINDOW: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Allowance {
    machine: Arc<Machine>,
    /// Agents outside our sessions share one, as they name themselves.
    spent: Arc<Mutex<HashMap<Option<SessionId>, Vec<Instant>>>>,
}

impl Allowance {
    pub fn new(machine: Arc<Machine>) -> Self {
        Self { machine, spent: Arc::default() }
    }

    pub fn spend(&self, caller: &Token) -> Result<()> {
        if !caller.is_agent() {
            return Ok(());
        }
        let (most, mut spent) = (self.machine.settings().teamwork.per_minute, self.spent.lock());
        spent.retain(|_, times| {
            times.retain(|time| time.elapsed() < WINDOW);
            !times.is_empty()
        });
        let times = spent.entry(caller.session.clone()).or_default();
        if times.len() >= most {
            let wait =
                times.first().map_or(WINDOW, |first| WINDOW.saturating_sub(first.elapsed())).as_secs() + 1;
            return Err(Error::refused(format!(
                "You have reached the rate limit of {most} messages, agents and queued tasks a minute."
            ))
            .hint(format!("Try again in {wait} s, with all that you have to say in one.")));
        }
        times.push(Instant::now());
        Ok(())
    }
}
