//! Looking for a newer agentboard, and putting it in place. Sessions run from copies, so they notice nothing.

mod installation;
mod releases;

use std::{sync::Arc, time::Duration};

use agentboard_model::{
    Change, Error, Result, Time, VERSION,
    release::{Release, UpdateStatus, is_newer},
};
use installation::Installation;
use parking_lot::Mutex;
use releases::Releases;
use tokio::task::block_in_place;

use crate::{Events, Machine, events::sleep_until, turns::Turns};

const PACE: Duration = Duration::from_hours(6);
/// The release workflow gives it.
const BUILT_IN_ADDRESS: Option<&str> = option_env!("AGENTBOARD_RELEASE_ADDRESS");

#[derive(Clone)]
pub struct Updates {
    machine: Arc<Machine>,
    events: Events,
    turns: Turns,
    known: Arc<Mutex<UpdateStatus>>,
}

impl Updates {
    pub(crate) fn start(machine: Arc<Machine>, events: Events) -> Self {
        let updates = Self { machine, events, turns: Turns::default(), known: Arc::default() };
        tokio::spawn(updates.clone().run());
        updates
    }

    pub fn status(&self) -> UpdateStatus {
        UpdateStatus {
            version: VERSION.into(),
            has_address: self.address().is_some(),
            ..self.known.lock().clone()
        }
    }

    pub async fn check(&self) -> Result<UpdateStatus> {
        let _turn = self.turns.take("update").await;
        self.look().await.map(|_| self.status())
    }

    /// With a newer one that we can install, it returns just before the daemon is restarted.
    pub async fn install(&self) -> Result<UpdateStatus> {
        let _turn = self.turns.take("update").await;
        let (releases, installation) = self.look().await?;
        let Some(newer) = self.status().newer.filter(|it| it.by_hand.is_none() && !it.installed) else {
            return Ok(self.status());
        };
        installation.replace(&releases, &newer.version).await?;
        tracing::info!("agentboard {} has been installed.", newer.version);
        self.known.lock().newer = Some(Release { installed: true, ..newer });
        self.events.announce(Change::Updates).await;
        installation.restart_daemon().map(|()| self.status())
    }

    async fn run(self) {
        let (mut listener, mut last) = (self.events.listen(), None);
        loop {
            let address = self.address().filter(|_| self.machine.settings().updates.check.0);
            let due = address.as_ref().map(|address| match &last {
                Some((asked, time)) if asked == address => *time + PACE,
                _ => Time::default(),
            });
            tokio::select! {
                () = listener.until(|change| *change == Change::Settings) => {}
                () = sleep_until(due) => {
                    last = address.map(|address| (address, Time::now()));
                    // Being offline is no news. The status has the cause.
                    let _ = self.check().await;
                }
            }
        }
    }

    async fn look(&self) -> Result<(Releases, Installation)> {
        let address = self.address().ok_or_else(|| {
            Error::refused("This build has no release address.")
                .hint("Build it again from newer source, or set `updates.address`.")
        })?;
        let (read, installation) =
            block_in_place(|| (Releases::read(&address), Installation::of(&self.machine.binary)));
        {
            let mut known = self.known.lock();
            known.trouble = read.as_ref().err().cloned();
            if let Ok(releases) = &read {
                let installed = known.newer.take().filter(|it| it.installed && it.version == releases.latest);
                let newer = is_newer(&releases.latest, VERSION).then(|| installation.offer(releases));
                (known.checked, known.newer) = (Some(Time::now()), installed.or(newer));
            }
        }
        self.events.announce(Change::Updates).await;
        read.map(|releases| (releases, installation))
    }

    fn address(&self) -> Option<String> {
        let address = self.machine.settings().updates.address.clone().or(BUILT_IN_ADDRESS.map(Into::into));
        address.filter(|address| !address.trim().is_empty())
    }
}
