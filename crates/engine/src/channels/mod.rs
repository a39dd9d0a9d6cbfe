//! Channels: adding and trying them, and how each stands. `sending` empties their outboxes.

mod sending;

use std::{collections::HashMap, sync::Arc, time::Duration};

use agentboard_channels::Service;
use agentboard_journal::Batch;
use agentboard_model::{
    Change, Channel, ChannelSettings, Dispatch, Error, NewChannel, NewSecret, Notice, Occasion, Result, Time,
    Token, flow::require_name,
};
use agentboard_os::random_hex;
use parking_lot::Mutex;
pub(crate) use sending::{QUIET_FAILURES, pause_after};

use crate::{
    Events, Machine, Secrets, flows::FlowFiles, needs::Needs, secrets::no_such_secret, turns::Turns,
};

/// For so long a channel's secrets are not read again, unless it has trouble.
const SECRET_AGE: Duration = Duration::from_hours(24);
const PARTS: [&str; 3] = ["ADDRESS", "TOKEN", "APP_TOKEN"];

#[derive(Clone)]
pub struct Channels {
    machine: Arc<Machine>,
    events: Events,
    secrets: Secrets,
    flows: FlowFiles,
    needs: Needs,
    turns: Turns,
    standings: Arc<Mutex<HashMap<String, Standing>>>,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Standing {
    cannot_send: Option<String>,
    /// Of its latest message, which nobody has been told of yet.
    failure: Option<String>,
    pub cannot_listen: Option<String>,
    pub listening: bool,
    pub stranger: Option<String>,
    /// By its service's rate rules.
    not_before: Time,
}

impl Channels {
    pub(crate) fn new(
        machine: Arc<Machine>,
        events: Events,
        secrets: Secrets,
        flows: FlowFiles,
        needs: Needs,
    ) -> Self {
        Self { machine, events, secrets, flows, needs, turns: Turns::default(), standings: Arc::default() }
    }

    pub async fn list(&self) -> Result<Vec<Channel>> {
        let dispatches = self.events.journal.dispatches().await?;
        let (known, flows) = (self.machine.settings(), self.flows.all());
        let view = |(name, settings): (String, ChannelSettings)| {
            let Standing { cannot_send, failure, cannot_listen, listening, stranger, .. } =
                self.standing(&name);
            let missing =
                settings.secrets().find(|it| !known.secrets.contains_key(*it)).map(|it| no_such_secret(it));
            let mistake = settings.require_usable().err().or(missing).map(|it| it.message);
            let trouble = mistake.or(cannot_send).or(failure).or(cannot_listen);
            let waiting = dispatches.iter().filter(|it| it.channel == name).count();
            let flows = flows.iter().filter(|file| file.definition.iter().any(|it| it.names_channel(&name)));
            let conductors = known.conductors.iter().filter(|(_, it)| it.channel.as_ref() == Some(&name));
            let used_by = flows
                .map(|it| format!("the flow {}", it.name))
                .chain(conductors.map(|(it, _)| format!("the conductor {it}")))
                .collect();
            Channel { name, settings, trouble, waiting, listening, stranger, used_by }
        };
        Ok(known.channels.clone().into_iter().map(view).collect())
    }

    /// For every screen. What is wrong with a channel's settings is among the file's warnings.
    pub(crate) fn warnings(&self) -> Vec<Error> {
        let settings = self.machine.settings();
        let warning = |name: &String| {
            let Standing { cannot_send, cannot_listen, .. } = self.standing(name);
            Some(
                Error::failed(cannot_send.or(cannot_listen)?)
                    .hint(format!("`agentboard channel test {name}` tries it again.")),
            )
        };
        settings.channels.keys().filter_map(warning).collect()
    }

    pub async fn save(&self, caller: &Token, name: &str, new: NewChannel) -> Result<Channel> {
        require_name("a channel", name)?;
        let (NewChannel { mut settings, address, token, app_token, replace }, known) =
            (new, self.machine.settings());
        if !replace && known.channels.contains_key(name) {
            return Err(Error::refused(format!("There is already a channel `{name}`."))
                .hint("Choose another name, or change that one."));
        } else if let Some(missing) = settings.secrets().find(|it| !known.secrets.contains_key(*it)) {
            // It may be the address itself.
            return Err(match agentboard_model::require_secret_name(missing) {
                Ok(()) => no_such_secret(missing),
                Err(_) => Error::not_found("There is no secret of that name.")
                    .hint("Give a secret's name and not its value. With `-` in its place, the CLI asks for the value."),
            });
        }
        let written = match (&address, &settings.address) {
            (Some(new), _) => new.value.clone(),
            (None, Some(secret)) => self.secrets.value(secret, Duration::ZERO).await.ok(),
            (None, None) => None,
        };
        let typed = Service { kind: settings.kind, address: written, ..Service::default() };
        if let Some(cause) = typed.address.as_ref().and_then(|_| typed.fault_of_address()) {
            return Err(Error::usage(format!("The channel {name} would not work: {cause}."))
                .hint("Give the whole address, such as https://ntfy.sh/TOPIC."));
        }
        let mut secrets = Vec::new();
        let slots = [
            (address, &mut settings.address),
            (token, &mut settings.token),
            (app_token, &mut settings.app_token),
        ];
        for (part, (new, slot)) in PARTS.into_iter().zip(slots) {
            let Some(new) = new else { continue };
            let own = own_secret(name, part);
            let others = || known.channels.iter().filter(|(other, _)| *other != name);
            if let Some((other, _)) =
                others().find(|(it, _)| PARTS.iter().any(|part| own_secret(it, part) == own))
            {
                return Err(Error::refused(format!("The channel {other} may keep a secret as {own} too."))
                    .hint("Choose a name that is less like that one."));
            }
            *slot = self.holding(others().flat_map(|(_, it)| it.secrets()).cloned().collect(), &new).await;
            if slot.is_none() {
                secrets.push((slot.insert(own).clone(), new));
            }
        }
        settings.require_usable()?;
        for (secret, new) in secrets {
            self.secrets.save(caller, &secret, new).await?;
        }
        self.machine.config.set_entry("channels", name, &settings)?;
        self.note(name, |it| (it.cannot_send, it.failure) = (None, None)).await;
        self.events.announce(Change::Settings).await;
        self.find(name).await
    }

    /// The one of these secrets that has the value. Channels share a bot's connection only by its secret's name.
    async fn holding(&self, names: Vec<String>, new: &NewSecret) -> Option<String> {
        let wanted = new.value.as_deref()?.trim();
        for name in names {
            if self.secrets.value(&name, SECRET_AGE).await.is_ok_and(|value| value == wanted) {
                return Some(name);
            }
        }
        None
    }

    /// The secrets that were saved with it go too, unless something else uses them.
    pub async fn remove(&self, caller: &Token, name: &str) -> Result<Channel> {
        let channel = self.find(name).await?;
        self.machine.config.set(&["channels"], [(name, None)])?;
        self.standings.lock().remove(name);
        self.events.announce(Change::Settings).await;
        let is_own = |secret: &String| {
            secret.starts_with(&own_secret(name, "")) && channel.settings.secrets().any(|it| it == secret)
        };
        for secret in self.secrets.list().iter().filter(|it| is_own(&it.name) && it.used_by.is_empty()) {
            self.secrets.remove(caller, &secret.name).await?;
        }
        Ok(channel)
    }

    pub(crate) async fn find(&self, name: &str) -> Result<Channel> {
        self.list().await?.into_iter().find(|it| it.name == name).ok_or_else(|| no_such_channel(name))
    }

    pub(crate) fn taking(&self, occasion: Occasion) -> Vec<String> {
        let settings = self.machine.settings();
        let takers =
            settings.channels.iter().filter(|(_, it)| it.takes(occasion) && it.require_usable().is_ok());
        takers.map(|(name, _)| name.clone()).collect()
    }

    /// For what every channel is to hear.
    pub(crate) fn usable(&self) -> Vec<String> {
        let channels = &self.machine.settings().channels;
        channels.iter().filter(|(_, it)| it.require_usable().is_ok()).map(|(name, _)| name.clone()).collect()
    }

    /// It is sent once it has been committed.
    pub(crate) fn dispatch(channel: String, notice: Notice) -> Dispatch {
        Dispatch { id: random_hex(10), channel, notice, due: Time::now(), ..Dispatch::default() }
    }

    /// However often it is called with this key.
    pub(crate) async fn send_once(&self, key: &str, channels: Vec<String>, notice: &Notice) -> Result<()> {
        if channels.is_empty() || self.events.journal.has_delivery(key).await? {
            return Ok(());
        }
        let dispatches = channels.into_iter().map(|name| Self::dispatch(name, notice.clone()));
        self.events
            .commit(|batch| dispatches.fold(batch.delivery(key), |batch, it| Batch::dispatch(batch, &it)))
            .await
    }

    pub(crate) async fn service(&self, settings: &ChannelSettings, afresh: bool) -> Result<Service> {
        settings.require_usable()?;
        let ChannelSettings { kind, chat, api, .. } = settings.clone();
        let mut service = Service { kind, chat, api, ..Service::default() };
        let parts = [
            (&settings.address, &mut service.address),
            (&settings.token, &mut service.token),
            (&settings.app_token, &mut service.app_token),
        ];
        for (name, value) in parts {
            if let Some(name) = name {
                *value =
                    Some(self.secrets.value(name, if afresh { Duration::ZERO } else { SECRET_AGE }).await?);
            }
        }
        Ok(service)
    }

    fn standing(&self, name: &str) -> Standing {
        self.standings.lock().get(name).cloned().unwrap_or_default()
    }

    /// Returns whether that has changed anything.
    pub(crate) async fn note(&self, name: &str, change: impl FnOnce(&mut Standing)) -> bool {
        let has_changed = {
            let mut standings = self.standings.lock();
            let standing = standings.entry(name.into()).or_default();
            let before = standing.clone();
            change(standing);
            before != *standing
        };
        if has_changed {
            self.events.announce(Change::Channels).await;
        }
        has_changed
    }
}

fn own_secret(channel: &str, part: &str) -> String {
    format!("CHANNEL_{}_{part}", channel.to_uppercase().replace('-', "_"))
}

pub(crate) fn no_such_channel(name: &str) -> Error {
    Error::not_found(format!("There is no channel `{name:.60}`."))
        .hint("`agentboard channel list` shows them.")
}
