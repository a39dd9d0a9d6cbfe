//! Starts sessions again when they are due: those that a restart of the machine cut off, and critical ones.
//!
//! It starts one at a time. Two CLIs that start together may both renew their shared sign-in, and lose it.

use std::time::Duration;

use agentboard_journal::SessionRecord;
use agentboard_model::{Change, Driver, Result, State, Time};

use crate::{
    Events, Runs, Sessions,
    events::{RETRY, sleep_until},
};

/// The next one starts after this long, even if this one has not.
const START_PATIENCE: Duration = Duration::from_secs(60);
/// For an agent that does not say when it has started.
const UNSEEN_START: Duration = Duration::from_secs(3);

pub struct Watchdog {
    pub events: Events,
    pub sessions: Sessions,
    pub runs: Runs,
}

impl Watchdog {
    pub async fn run(self) {
        loop {
            if let Err(error) = self.step().await {
                tracing::warn!("The watchdog could not start a session again: {error}");
                tokio::time::sleep(RETRY).await;
            }
        }
    }

    async fn step(&self) -> Result<()> {
        let mut listener = self.events.listen();
        let waiting = self.sessions.live().await?.into_iter().filter(|session| session.returns.is_some());
        match waiting.min_by_key(|session| session.returns) {
            Some(session) if session.returns <= Some(Time::now()) => {
                if let Err(error) = self.runs.bring_back(&session).await {
                    return self.sessions.postpone_return(&session.id, &error).await;
                }
                tokio::time::timeout(START_PATIENCE, self.started(&session)).await.unwrap_or(Ok(()))?;
            }
            next => tokio::select! {
                () = listener.until(|change| matches!(change, Change::Session { state: State::Exited, .. })) => {}
                () = sleep_until(next.and_then(|session| session.returns)) => {}
            },
        }
        Ok(())
    }

    async fn started(&self, SessionRecord { id, driver, .. }: &SessionRecord) -> Result<()> {
        let mut listener = self.events.listen();
        while self.events.journal.session(id).await?.is_some_and(|now| now.state == State::Starting) {
            listener.until(|change| matches!(change, Change::Session { session, .. } if session == id)).await;
        }
        if *driver == Driver::Screen {
            tokio::time::sleep(UNSEEN_START).await;
        }
        Ok(())
    }
}
