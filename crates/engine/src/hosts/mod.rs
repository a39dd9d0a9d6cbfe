//! Hosts: other machines with a daemon of their own, whose sessions and approvals this board shows as its own.

mod calls;
mod guests;
mod link;
mod mirror;

use std::{collections::BTreeMap, sync::Arc};

use agentboard_config::HostSettings;
use agentboard_hosts::{Api, Ssh};
use agentboard_model::{
    Change, Error, ErrorKind, Result, Time,
    host::{Host, NewHost, require_plain},
};
pub use guests::Guests;
use mirror::Mirror;
pub(crate) use mirror::at;
use parking_lot::Mutex;
use tokio::{
    sync::{mpsc, oneshot, watch},
    task::AbortHandle,
};

use crate::{Events, Machine, sessions::Previews};

#[derive(Clone)]
pub struct Hosts {
    machine: Arc<Machine>,
    events: Events,
    previews: Previews,
    links: Arc<Mutex<BTreeMap<String, Link>>>,
    /// A link has come or gone, or a host's tasks have changed.
    stirred: watch::Sender<()>,
}

struct Link {
    settings: HostSettings,
    /// None until the first try has ended.
    api: Option<Result<Api>>,
    since: Time,
    mirror: Mirror,
    /// Each is answered once the mirror has caught up, or a new try to link has failed.
    wishes: mpsc::UnboundedSender<oneshot::Sender<()>>,
    keeper: AbortHandle,
}

impl Hosts {
    pub(crate) fn new(machine: Arc<Machine>, events: Events, previews: Previews) -> Self {
        Self { machine, events, previews, links: Arc::default(), stirred: watch::Sender::default() }
    }

    pub fn list(&self) -> Vec<Host> {
        let view = |(name, link): (&String, &Link)| Host {
            name: name.clone(),
            target: link.settings.target.as_ref().map(ToString::to_string).unwrap_or_default(),
            port: link.settings.port,
            parallel: link.settings.parallel.get(),
            overflow: link.settings.overflow,
            linked: link.is_up(),
            trouble: link.api.clone().and_then(Result::err),
            since: link.since,
            agents: link
                .mirror
                .agents
                .iter()
                .filter(|it| !link.mirror.resting.contains(it))
                .cloned()
                .collect(),
        };
        self.links.lock().iter().map(view).collect()
    }

    pub fn warnings(&self) -> Vec<Error> {
        self.list().into_iter().filter_map(|host| host.trouble).collect()
    }

    /// Adds or changes one, but only if it can be reached.
    pub async fn add(&self, name: &str, new: NewHost) -> Result<Host> {
        require_plain("a host", name)?;
        let before = self.machine.settings().hosts.get(name).cloned().unwrap_or_default();
        let is_same = before.target.as_ref() == Some(&new.target);
        let settings = HostSettings {
            port: new.port.or(before.port.filter(|_| is_same)),
            target: Some(new.target),
            parallel: new.parallel.unwrap_or(before.parallel),
            overflow: new.overflow.unwrap_or(before.overflow),
        };
        let ssh = self.ssh_by(name, &settings).await?;
        if new.install {
            ssh.install(&self.machine.binary).await?;
        }
        self.connect(&ssh).await?;
        self.machine.config.set_entry("hosts", name, &settings)?;
        self.follow_settings().await;
        self.events.announce(Change::Settings).await;
        // The link that it had may not have noticed yet that its daemon was restarted.
        if self.catch_up(name).await.is_err() {
            self.catch_up(name).await?;
        }
        self.find(name)
    }

    pub(crate) async fn forget(&self, name: &str) -> Result<()> {
        self.machine.config.set(&["hosts"], [(name, None)])?;
        self.follow_settings().await;
        self.events.announce(Change::Settings).await;
        Ok(())
    }

    pub(crate) fn find(&self, name: &str) -> Result<Host> {
        self.list().into_iter().find(|host| host.name == name).ok_or_else(|| no_such_host(name))
    }

    /// By that name, which may be one that only the host knows.
    pub(crate) fn has_agent(&self, host: &str, agent: &str) -> bool {
        self.links.lock().get(host).is_some_and(|link| link.mirror.agents.iter().any(|it| it == agent))
    }

    pub(crate) fn stirrings(&self) -> watch::Receiver<()> {
        self.stirred.subscribe()
    }

    /// Returns once all that has happened there so far shows here. If it is not linked, that is tried now.
    pub(crate) async fn catch_up(&self, name: &str) -> Result<()> {
        let (done, wait) = oneshot::channel();
        let _ = self.links.lock().get(name).map(|link| link.wishes.send(done));
        let _ = wait.await;
        self.api(name).map(drop)
    }

    pub(crate) fn api(&self, name: &str) -> Result<Api> {
        let linking =
            || Err(Error::new(ErrorKind::Unavailable, format!("The host {name} is not linked yet.")));
        self.links.lock().get(name).ok_or_else(|| no_such_host(name))?.api.clone().unwrap_or_else(linking)
    }

    pub(crate) async fn ssh(&self, name: &str) -> Result<Ssh> {
        self.ssh_by(name, self.machine.settings().hosts.get(name).ok_or_else(|| no_such_host(name))?).await
    }

    async fn ssh_by(&self, name: &str, settings: &HostSettings) -> Result<Ssh> {
        require_plain("a host", name)?;
        let target = settings.target.clone().ok_or_else(|| {
            Error::new(ErrorKind::Unavailable, format!("The host {name} has no target."))
                .hint(format!("Set `hosts.{name}.target` to USER@HOST."))
        })?;
        Ok(Ssh {
            name: name.into(),
            target,
            port: settings.port,
            environment: self.machine.environment_without_secrets().await,
        })
    }
}

impl Link {
    fn is_up(&self) -> bool {
        matches!(self.api, Some(Ok(_)))
    }
}

fn no_such_host(name: &str) -> Error {
    Error::not_found(format!("There is no host {name:.80}.")).hint("`agentboard remote list` shows them.")
}
