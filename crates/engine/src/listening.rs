//! Keeping a connection to each service that commands or triggers come from.
//!
//! Channels with one bot share one: Telegram allows a single poller, and Slack gives an event to any one socket.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use agentboard_channels::{Cursor, Failure, Incoming, Service};
use agentboard_model::{Change, ChannelKind, ChannelSettings, Result};
use tokio::task::JoinHandle;

use crate::{
    Channels, Events, Flows, Machine,
    channels::{QUIET_FAILURES, pause_after},
    chat::Chat,
};

/// Only a connection that has lasted so long makes up for earlier failures. Discord allows 1,000 a day.
const STEADY: Duration = Duration::from_mins(2);
const AFTER_REFUSAL: Duration = Duration::from_mins(30);

#[derive(Clone)]
pub struct Listening {
    pub machine: Arc<Machine>,
    pub events: Events,
    pub channels: Channels,
    pub flows: Flows,
    pub chat: Chat,
}

impl Listening {
    pub async fn run(self) {
        let (mut listener, mut open) =
            (self.events.listen(), HashMap::<String, (Vec<String>, JoinHandle<()>)>::new());
        loop {
            let wanted = self.wanted();
            for (source, (names, task)) in
                Vec::from_iter(open.extract_if(|source, (names, _)| wanted.get(source) != Some(names)))
            {
                task.abort();
                let _ = task.await;
                self.note(&names, false, None).await;
                if !wanted.contains_key(&source) {
                    let _ = self.events.commit(|batch| batch.forget_mark(&source)).await;
                }
            }
            for (source, names) in wanted {
                open.entry(source.clone())
                    .or_insert_with(|| (names.clone(), tokio::spawn(self.clone().attend(source, names))));
            }
            listener.until(|change| matches!(change, Change::Settings | Change::Flows)).await;
        }
    }

    /// The channels of each source.
    fn wanted(&self) -> BTreeMap<String, Vec<String>> {
        let (settings, mut wanted) = (self.machine.settings(), BTreeMap::<_, Vec<_>>::new());
        let flows = self
            .flows
            .files
            .all()
            .into_iter()
            .filter_map(|file| file.definition)
            .filter(|flow| flow.is_enabled());
        let triggering =
            Vec::from_iter(flows.flat_map(|flow| flow.triggers.into_values().filter_map(|it| it.channel)));
        for (name, channel) in
            settings.channels.iter().filter(|(_, it)| it.can_listen() && it.require_usable().is_ok())
        {
            let secret = match channel.kind {
                ChannelKind::Ntfy => &channel.address,
                ChannelKind::Slack => &channel.app_token,
                _ => &channel.token,
            };
            if !channel.users.is_empty() || triggering.contains(name) {
                wanted
                    .entry(format!("source/{}", secret.as_deref().unwrap_or_default()))
                    .or_default()
                    .push(name.clone());
            }
        }
        wanted
    }

    async fn attend(self, source: String, names: Vec<String>) {
        let mut afresh = false;
        loop {
            let mut listener = self.events.listen();
            let service = self.service(&names, afresh).await;
            let is_replaced = async {
                loop {
                    listener.until(|change| *change == Change::Settings).await;
                    if self.service(&names, false).await != service {
                        return;
                    }
                }
            };
            let listening = async {
                let (cause, pause) = match service.clone() {
                    Ok(service) => (self.listen(&source, &names, service).await, AFTER_REFUSAL),
                    Err(error) => (error.message, STEADY),
                };
                self.note(&names, false, Some(&cause)).await;
                tokio::time::sleep(pause).await;
            };
            afresh = tokio::select! {
                () = is_replaced => false,
                () = listening => true,
            };
        }
    }

    async fn service(&self, names: &[String], afresh: bool) -> Result<Service> {
        let settings = self.machine.settings().channels.get(&names[0]).cloned().unwrap_or_default();
        self.channels.service(&settings, afresh).await
    }

    /// Until the service refuses us, and says why.
    async fn listen(&self, source: &str, names: &[String], service: Service) -> String {
        let mut saved: Cursor = self.events.journal.mark(source).await.unwrap_or_default();
        let Some(mut listener) = service.listener(saved.clone()) else { return "it only sends".into() };
        let (mut failures, mut connected) = (0, Instant::now());
        loop {
            let (cause, asked) = match listener.next().await {
                Ok(heard) => {
                    match heard {
                        Some(incoming) => self.take(names, &incoming).await,
                        None => connected = Instant::now(),
                    }
                    if listener.cursor != saved {
                        saved = listener.cursor.clone();
                        let _ = self.events.commit(|batch| batch.mark(source, &saved)).await;
                    }
                    self.note(names, true, None).await;
                    continue;
                }
                Err(Failure::Refused(cause)) => return cause,
                Err(Failure::Down(cause)) => (cause, Duration::ZERO),
                Err(Failure::Busy(wait)) => ("it keeps turning us away".into(), wait),
            };
            failures = if connected.elapsed() > STEADY { 1 } else { failures + 1 };
            self.note(names, false, (failures > QUIET_FAILURES).then_some(&cause)).await;
            tokio::time::sleep(pause_after(failures).max(asked)).await;
            connected = Instant::now();
        }
    }

    async fn take(&self, names: &[String], incoming: &Incoming) {
        let settings = self.machine.settings();
        let is_own_chat =
            |it: &ChannelSettings| it.kind == ChannelKind::Ntfy || it.chat.as_ref() == Some(&incoming.chat);
        for (name, channel) in names.iter().filter_map(|name| settings.channels.get_key_value(name)) {
            let is_user = !incoming.is_bot && channel.users.contains(&incoming.user);
            let taken = async {
                let is_command = is_user
                    && (incoming.is_direct || is_own_chat(channel))
                    && self.chat.obey(name, channel, incoming).await?;
                if !is_command && is_own_chat(channel) {
                    self.flows.hear(name, incoming).await?;
                }
                Result::<()>::Ok(())
            };
            taken.await.unwrap_or_else(|error| {
                tracing::warn!("A message from the channel {name} was dropped: {error}")
            });
            if !is_user && !incoming.is_bot && (incoming.is_direct || incoming.text.starts_with(['!', '/'])) {
                self.channels.note(name, |it| it.stranger = Some(incoming.user.clone())).await;
            }
        }
    }

    async fn note(&self, names: &[String], listening: bool, cause: Option<&String>) {
        for name in names {
            let trouble = cause
                .map(|cause| format!("The channel {name} cannot listen: {}.", cause.trim_end_matches('.')));
            self.channels.note(name, |it| (it.listening, it.cannot_listen) = (listening, trouble)).await;
        }
    }
}
