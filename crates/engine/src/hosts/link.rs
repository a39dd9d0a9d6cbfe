//! Keeping one link to each host in the settings, and making it again when it is lost.

use std::{fs, time::Duration};

use agentboard_hosts::{Api, Method, Socket, Ssh, Tunnel};
use agentboard_model::{AgentStatus, Change, Context, Error, ErrorKind, Live, Result, SHELL, SILENCE, Time};
use agentboard_os::socket;
use futures_util::{SinkExt, StreamExt};
use tokio::{
    sync::{mpsc, oneshot},
    time::sleep,
};

use super::{Hosts, Link};

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

type Wish = oneshot::Sender<()>;

impl Hosts {
    pub(crate) async fn start(&self) {
        let (hosts, mut listener) = (self.clone(), self.events.listen());
        self.follow_settings().await;
        tokio::spawn(async move {
            loop {
                listener.until(|change| *change == Change::Settings).await;
                hosts.follow_settings().await;
            }
        });
    }

    pub(super) async fn follow_settings(&self) {
        let (settings, mut changes) = (self.machine.settings(), Vec::new());
        {
            let mut links = self.links.lock();
            let is_stale = |name: &String, link: &mut Link| {
                settings
                    .hosts
                    .get(name)
                    .is_none_or(|it| (&it.target, it.port) != (&link.settings.target, link.settings.port))
            };
            for (name, link) in links.extract_if(.., is_stale) {
                link.keeper.abort();
                changes.extend(link.changes(&name));
            }
            for (name, own) in &settings.hosts {
                let link = links.entry(name.clone()).or_insert_with(|| {
                    let (wishes, wished) = mpsc::unbounded_channel();
                    let keeper = tokio::spawn(self.clone().keep(name.clone(), wished)).abort_handle();
                    changes.push(Change::Hosts);
                    Link {
                        settings: own.clone(),
                        api: None,
                        since: Time::now(),
                        mirror: Default::default(),
                        wishes,
                        keeper,
                    }
                });
                changes.extend((link.settings != *own).then_some(Change::Hosts));
                link.settings = own.clone();
            }
        }
        self.stirred.send_replace(());
        self.events.announce_all(changes).await;
    }

    pub(super) async fn connect(&self, ssh: &Ssh) -> Result<(Tunnel, Api, Socket)> {
        let greeting = ssh.greet().await?;
        if fs::read_to_string(self.machine.home.owner_token()).is_ok_and(|own| own.trim() == greeting.token) {
            return Err(Error::refused(format!("{} leads to this very board.", ssh.target))
                .hint("Give another machine, or another user."));
        }
        let sockets = socket::private_folder(&self.machine.home.sockets()).context("make a socket")?;
        let (tunnel, api) = ssh.open(greeting, &sockets).await?;
        let feed = api.socket("live").await.map_err(|error| match error.hint {
            Some(_) => error,
            None => error.hint("Its sshd must allow forwarding, by `AllowTcpForwarding`."),
        })?;
        Ok((tunnel, api, feed))
    }

    async fn keep(self, name: String, mut wished: mpsc::UnboundedReceiver<Wish>) {
        let (mut pause, mut waiting) = (FIRST_PAUSE, Vec::new());
        loop {
            let began = Time::now();
            let trouble = match async { self.connect(&self.ssh(&name).await?).await }.await {
                Ok((_tunnel, api, feed)) => self.follow(&name, &api, feed, &mut wished, &mut waiting).await,
                Err(trouble) => trouble,
            };
            self.note(&name, Err(Error { kind: ErrorKind::Unavailable, ..trouble }), None).await;
            waiting.clear();
            pause = if Time::now().since(began) > LONGEST_PAUSE { FIRST_PAUSE } else { pause };
            tokio::select! {
                () = sleep(pause) => pause = LONGEST_PAUSE.min(pause * 2),
                wish = wished.recv() => waiting.extend(wish.map(|wish| (0, wish))),
            }
        }
    }

    /// Returns why the link was lost. A wish is `waiting` until the feed gives its number back, and is answered by being dropped.
    async fn follow(
        &self,
        name: &str,
        api: &Api,
        mut feed: Socket,
        wished: &mut mpsc::UnboundedReceiver<Wish>,
        waiting: &mut Vec<(u64, Wish)>,
    ) -> Error {
        let mut sent = 0;
        loop {
            let message = tokio::select! {
                message = feed.next() => message,
                Some(wish) = wished.recv() => {
                    sent += 1;
                    waiting.push((sent, wish));
                    let _ = feed.send(sent.to_string().into()).await;
                    continue;
                }
                () = sleep(SILENCE) => None,
            };
            let Some(Ok(message)) = message.filter(|it| it.as_ref().is_ok_and(|it| it.is_text())) else {
                return api.lost();
            };
            let live: Live = match api.read(&message.into_data()) {
                Ok(live) => live,
                Err(error) => return error,
            };
            if live.whole
                && let Ok(agents) = api.call::<Vec<AgentStatus>>(Method::GET, "agents?quick=true", &()).await
            {
                let usable =
                    agents.into_iter().filter(|it| it.installed && it.problem.is_none() && it.name != SHELL);
                let usable = usable.map(|agent| agent.name).collect();
                let _ = self.links.lock().get_mut(name).map(|link| link.mirror.agents = usable);
            }
            let caught_up = live.caught_up.unwrap_or(0);
            self.note(name, Ok(api.clone()), Some(live)).await;
            waiting.retain(|(number, _)| *number > caught_up);
        }
    }

    async fn note(&self, name: &str, api: Result<Api>, live: Option<Live>) {
        let (mut changes, is_whole) = (Vec::new(), live.as_ref().is_some_and(|live| live.whole));
        if let Some(link) = self.links.lock().get_mut(name) {
            let has_turned = link.api.as_ref().map(Result::is_ok) != Some(api.is_ok());
            let is_news =
                has_turned || link.api.as_ref().and_then(|it| it.as_ref().err()) != api.as_ref().err();
            link.api = Some(api);
            if is_news
                || live.as_ref().is_some_and(|live| !live.tasks.is_empty() || !live.gone_tasks.is_empty())
            {
                self.stirred.send_replace(());
            }
            changes.extend(live.map(|live| link.mirror.take(name, live, &self.previews)).unwrap_or_default());
            if has_turned {
                link.since = Time::now();
            }
            if is_news {
                changes.extend(link.changes(name));
            } else if is_whole {
                changes.push(Change::Hosts);
            }
        }
        self.events.announce_all(changes).await;
    }
}
