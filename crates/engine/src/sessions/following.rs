//! A session's loop: observe it, then wait for whatever could change its state.

use std::time::Duration;

use agentboard_journal::SessionRecord;
use agentboard_model::{Change, Context, Error, Result, SessionId, Time};
use agentboard_terminal::{Holder, Ping, Presence};

use super::{Observed, Sessions};
use crate::events::{RETRY, sleep_until};

/// A busy screen is looked at no more often than this.
pub const LOOK_INTERVAL: Duration = Duration::from_millis(200);

impl Sessions {
    /// Takes up the sessions that were live when the last daemon ended.
    pub(crate) async fn resume(&self) -> Result<()> {
        let live = self.live().await?;
        // Their states could not be told, and their runs would be failed for it.
        for session in &live {
            self.holder(session).require_known().map_err(|cause| {
                Error::refused(format!("The session {} cannot be followed: {cause}.", session.id))
                    .hint("Upgrade agentboard; this version leaves its sessions as they are.")
            })?;
        }
        for session in live.iter().filter(|session| session.exit.is_none()) {
            if self.holder(session).presence() != Presence::Running {
                self.absentees.lock().insert(session.id.clone());
            }
            self.watch(session);
        }
        Ok(())
    }

    /// Follows one launch of a session until it ends.
    pub(super) fn watch(&self, record: &SessionRecord) {
        let (sessions, id, launch, holder) =
            (self.clone(), record.id.clone(), record.launch, self.holder(record));
        tokio::spawn(async move {
            while let Err(error) = sessions.follow(&id, launch, &holder).await {
                if error.kind == agentboard_model::ErrorKind::NotFound {
                    return;
                }
                tracing::warn!("Session {id} could not be observed: {error}");
                tokio::time::sleep(RETRY).await;
            }
        });
    }

    async fn follow(&self, id: &SessionId, launch: u32, holder: &Holder) -> Result<()> {
        self.current(id).await?;
        let mut pings = holder.watch().await.context("watch the session")?;
        let mut listener = self.events.listen();
        loop {
            let Observed { record, evidence, .. } = self.current(id).await?;
            let mut recheck = evidence.recheck;
            if record.exit.is_some() || record.launch != launch {
                return Ok(());
            }
            if record.heard.requests.iter().any(|request| request.ruled) {
                self.answer_by_rule(id).await?;
                continue;
            }
            self.have_it_named(&record).await?;
            // Someone else's observation may have brought a deadline that this loop does not know of.
            let concerns_it = |change: &Change| match change {
                Change::Session { session, .. } | Change::Message { session, .. } => session == id,
                Change::Approval { approval, .. } => record.asks.iter().any(|ask| ask.approval == *approval),
                Change::Settings => !record.asks.is_empty(),
                _ => false,
            };
            loop {
                tokio::select! {
                    ping = pings.next() => match ping {
                        Ping::Signal => break,
                        Ping::Output => recheck = recheck.into_iter().chain([Time::now() + LOOK_INTERVAL]).min(),
                    },
                    () = listener.until(concerns_it) => break,
                    () = sleep_until(recheck) => break,
                }
            }
        }
    }
}
