//! The web app on a phone. The switch is in the journal, so it outlasts the daemon; the server serves the door.

mod door;
mod pairing;

use std::{sync::Arc, time::Duration};

use agentboard_config::HostName;
use agentboard_model::{Change, Device, Error, PhoneAccess, PhoneSwitch, Result, Time};
pub use door::Door;
use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex, watch};

use crate::{Channels, Events, Machine, Tokens, events::sleep_until};

pub(crate) const MARK: &str = "phone";
/// A network that is gone may come back, as when a laptop wakes.
const RETRY: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Phone {
    machine: Arc<Machine>,
    events: Events,
    tokens: Tokens,
    channels: Channels,
    door: watch::Sender<Option<Arc<Door>>>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    trouble: Option<Error>,
    offer: Option<pairing::Offer>,
}

/// The address and the port stay while it is off, since a device's token belongs to them.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Switch {
    on: bool,
    until: Option<Time>,
    at: Option<HostName>,
    port: Option<u16>,
}

impl Phone {
    pub(crate) async fn start(
        machine: Arc<Machine>,
        events: Events,
        tokens: Tokens,
        channels: Channels,
    ) -> Result<Self> {
        let phone =
            Self { machine, events, tokens, channels, door: watch::Sender::default(), state: Arc::default() };
        phone.reconcile().await?;
        tokio::spawn(phone.clone().run());
        Ok(phone)
    }

    /// None while nothing is to be served.
    pub fn doors(&self) -> watch::Receiver<Option<Arc<Door>>> {
        self.door.subscribe()
    }

    pub async fn access(&self) -> Result<PhoneAccess> {
        let (switch, door) = (self.switch().await?, self.door.borrow().clone());
        Ok(PhoneAccess {
            on: switch.on,
            url: door.as_ref().map(|door| door.url.clone()),
            fingerprint: door.map(|door| door.fingerprint()),
            until: switch.until.filter(|_| switch.on),
            trouble: self.state.lock().await.trouble.clone(),
            addresses: door::addresses(),
            devices: self.devices().await?,
        })
    }

    pub async fn turn(&self, PhoneSwitch { on, at, seconds }: PhoneSwitch) -> Result<PhoneAccess> {
        let mut state = self.state.lock().await;
        let mut switch = Switch { on, ..self.switch().await? };
        let door = match on {
            true => {
                let named =
                    at.map(|at| at.parse().map_err(|cause| Error::usage(format!("{cause}.")))).transpose()?;
                let door = match (named, switch.at.take()) {
                    (Some(at), _) => self.open(at, switch.port).await?,
                    (None, Some(last)) if let Ok(door) = self.open(last.clone(), switch.port).await => door,
                    (None, _) => self.open(door::usual_address()?, switch.port).await?,
                };
                let seconds = seconds.unwrap_or(u64::from(self.machine.settings().phone.hours) * 3600);
                switch.until =
                    (seconds > 0).then(|| Time::now() + Duration::from_secs(seconds.min(u32::MAX.into())));
                (switch.at, switch.port) = (Some(door.host.clone()), Some(door.port));
                Some(door)
            }
            false => None,
        };
        self.set(&mut state, &switch, door).await?;
        drop(state);
        self.access().await
    }

    async fn devices(&self) -> Result<Vec<Device>> {
        let mut devices = Vec::from_iter(self.tokens.list().await?.into_iter().filter_map(Device::of));
        devices.sort_by_key(|device| device.paired);
        Ok(devices)
    }

    async fn switch(&self) -> Result<Switch> {
        self.events.journal.mark(MARK).await
    }

    async fn open(&self, host: HostName, last_port: Option<u16>) -> Result<Arc<Door>> {
        let present = self.door.borrow().clone();
        Door::open(&self.machine, host, last_port, present).await
    }

    /// The door closes even if the journal fails.
    async fn set(&self, state: &mut State, switch: &Switch, door: Option<Arc<Door>>) -> Result<()> {
        let saved = self.events.commit(|batch| batch.mark(MARK, switch)).await;
        if door.is_none() || saved.is_ok() {
            state.offer.take_if(|_| door.is_none());
            state.trouble = None;
            self.tokens.takes_handsets.send_replace(door.is_some());
            self.door.send_if_modified(|present| {
                let is_same = present.as_ref().map(Arc::as_ptr) == door.as_ref().map(Arc::as_ptr);
                *present = door;
                !is_same
            });
        }
        self.events.announce(Change::Phone).await;
        saved
    }

    async fn run(self) {
        let mut listener = self.events.listen();
        let mut until = None;
        loop {
            let next = self.reconcile().await.unwrap_or_else(|error| {
                tracing::warn!("Phone access is not as it should be: {error}");
                if until.is_some_and(|until| until <= Time::now()) {
                    self.tokens.takes_handsets.send_replace(false);
                    self.door.send_replace(None);
                }
                Some(Time::now() + crate::events::RETRY)
            });
            until = self.switch().await.map_or(until, |switch| switch.until);
            tokio::select! {
                () = listener.until(|change| *change == Change::Phone) => {}
                () = sleep_until(next) => {}
            }
        }
    }

    /// Has the door be as the switch says. Returns when to look again.
    async fn reconcile(&self) -> Result<Option<Time>> {
        let mut state = self.state.lock().await;
        let switch = self.switch().await?;
        let Some(at) = switch.at.clone().filter(|_| switch.on) else { return Ok(None) };
        if switch.until.is_some_and(|until| until <= Time::now()) {
            return self.set(&mut state, &Switch { on: false, ..switch }, None).await.map(|()| None);
        } else if self.door.borrow().is_some() {
            return Ok(switch.until);
        }
        match self.open(at, switch.port).await {
            Ok(door) => {
                let switch = Switch { port: Some(door.port), ..switch };
                self.set(&mut state, &switch, Some(door)).await.map(|()| switch.until)
            }
            Err(error) => {
                if state.trouble.replace(error).is_none() {
                    self.events.announce(Change::Phone).await;
                }
                Ok(Some(Time::now() + RETRY))
            }
        }
    }
}
