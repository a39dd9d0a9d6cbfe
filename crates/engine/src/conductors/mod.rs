//! Conductors: setting them up and taking them down. `telling` is what they are told, and `acting` what they may do.

mod acting;
mod telling;

use std::{path::PathBuf, sync::Arc};

use agentboard_journal::{SessionRecord, Titled};
use agentboard_model::{
    Change, Context, Error, Need, Permissions, Result,
    conductor::{ANY_CONDUCTOR, Conductor, ConductorSettings, USUAL_POLICY, briefing},
    flow::require_name,
};
use agentboard_os::files;

use crate::{
    Channels, Events, Machine, Sessions, channels::no_such_channel, env_files, needs::Needs, turns::Turns,
};

const POLICY: &str = "POLICY.md";
const NOTES: &str = "NOTES.md";

#[derive(Clone)]
pub struct Conductors {
    machine: Arc<Machine>,
    events: Events,
    sessions: Sessions,
    needs: Needs,
    channels: Channels,
    turns: Turns,
}

impl Conductors {
    pub(crate) fn new(
        machine: Arc<Machine>,
        events: Events,
        sessions: Sessions,
        needs: Needs,
        channels: Channels,
    ) -> Self {
        Self { machine, events, sessions, needs, channels, turns: Turns::default() }
    }

    pub async fn list(&self) -> Result<Vec<Conductor>> {
        let mut all = Vec::new();
        for name in self.machine.settings().conductors.keys() {
            all.push(self.get(name).await?);
        }
        Ok(all)
    }

    pub async fn get(&self, name: &str) -> Result<Conductor> {
        let mut settings = self.settings(name)?;
        settings.env.values_mut().for_each(String::clear);
        let session = match self.session(name).await? {
            Some(record) => Some(self.sessions.view(&record).await?),
            None => None,
        };
        let (dir, notes) = (self.dir(name).display().to_string(), self.read(name, NOTES)?);
        Ok(Conductor { name: name.into(), settings, session, dir, notes, needs: self.needs_of(name).await? })
    }

    /// Starts it in a new conversation. What `given` leaves out stays as it is.
    pub async fn set_up(&self, name: &str, given: ConductorSettings) -> Result<Conductor> {
        require_name("a conductor", name)?;
        let (turn, dir) = (self.turns.take(name).await, self.dir(name));
        let mut known = self.settings(name).unwrap_or_default();
        known.channel.take_if(|it| !self.machine.settings().channels.contains_key(it));
        let settings = self.usable(name, merged(known, given))?;
        let agent = self.machine.agent(settings.agent.as_deref(), self.machine.home.root()).await?;
        if !agent.can_be_made_to_ask() {
            return Err(Error::refused(format!(
                "{} cannot be made to ask, so nothing would keep it to what a conductor may do.",
                agent.label()
            ))
            .hint("Choose Claude Code, Codex or Gemini CLI, with --agent."));
        }
        files::create_private_dir(&dir).context(format!("create {}", dir.display()))?;
        if !dir.join(POLICY).exists() {
            self.write(name, POLICY, USUAL_POLICY)?;
        }
        self.machine.config.set_entry("conductors", name, &settings)?;
        self.end(name).await?;
        let record = SessionRecord {
            title: format!("Conductor {name}"),
            titled: Titled::ByHand,
            conductor: Some(name.into()),
            flows: vec![ANY_CONDUCTOR.into()],
            // No other agent may tell it what to do.
            private: true,
            critical: true,
            permissions: Permissions::Ask,
            driver: agent.driver,
            agent: agent.name,
            account: agent.account,
            account_source: format!("the conductor {name}"),
            dir_source: format!("the conductor {name}"),
            dir,
            ..SessionRecord::default()
        };
        self.sessions.begin(record, Some(self.briefing(name)?)).await?;
        drop(turn);
        self.events.announce(Change::Settings).await;
        self.get(name).await
    }

    /// Its folder stays, with its policy and its notes.
    pub async fn tear_down(&self, name: &str) -> Result<Conductor> {
        let (_turn, conductor) = (self.turns.take(name).await, self.get(name).await?);
        self.end(name).await?;
        self.machine.config.set(&["conductors"], [(name, None)])?;
        self.events.announce(Change::Settings).await;
        Ok(Conductor { session: None, ..conductor })
    }

    fn usable(&self, name: &str, mut settings: ConductorSettings) -> Result<ConductorSettings> {
        if let Some(channel) =
            settings.channel.as_ref().filter(|it| !self.machine.settings().channels.contains_key(*it))
        {
            return Err(no_such_channel(channel));
        }
        for group in settings.groups.iter_mut().filter(|it| *it != "*") {
            *group = self.sessions.group_name(group)?;
        }
        for file in &settings.env_files {
            env_files::read(&self.machine.home.resolve(file), &format!("the conductor {name}"))?;
        }
        Ok(settings)
    }

    async fn end(&self, name: &str) -> Result<()> {
        match self.session(name).await? {
            Some(record) => self.sessions.remove(&record.id, true).await.map(drop),
            None => Ok(()),
        }
    }

    fn settings(&self, name: &str) -> Result<ConductorSettings> {
        self.machine.settings().conductors.get(name).cloned().ok_or_else(|| no_such_conductor(name))
    }

    async fn session(&self, name: &str) -> Result<Option<SessionRecord>> {
        let own =
            self.sessions.listed().await?.into_iter().filter(|it| it.conductor.as_deref() == Some(name));
        Ok(own.max_by_key(|record| record.created))
    }

    /// The conductor whose group is the closest. What only a person can deal with has none.
    async fn in_charge_of(&self, need: &Need) -> Result<Option<String>> {
        let settings = self.machine.settings();
        let close = settings
            .conductors
            .iter()
            .filter_map(|(name, it)| Some((it.closeness(need.group.as_deref())?, name)));
        let (Some((_, name)), Some(session)) =
            (close.max(), need.session.as_ref().filter(|_| need.can_be_answered()))
        else {
            return Ok(None);
        };
        Ok(self
            .events
            .journal
            .session(session)
            .await?
            .is_some_and(|it| it.accepts_messages())
            .then(|| name.clone()))
    }

    async fn needs_of(&self, name: &str) -> Result<Vec<Need>> {
        let mut own = Vec::new();
        for need in self.needs.all().await? {
            own.extend((self.in_charge_of(&need).await?.as_deref() == Some(name)).then_some(need));
        }
        Ok(own)
    }

    fn briefing(&self, name: &str) -> Result<String> {
        Ok(briefing(name, &self.settings(name)?, &self.read(name, POLICY)?, &self.read(name, NOTES)?))
    }

    fn dir(&self, name: &str) -> PathBuf {
        self.machine.home.conductors().join(agentboard_model::text::slug(name))
    }

    fn read(&self, name: &str, file: &str) -> Result<String> {
        let path = self.dir(name).join(file);
        Ok(files::read_if_present(&path).context(format!("read {}", path.display()))?.unwrap_or_default())
    }

    fn write(&self, name: &str, file: &str, text: &str) -> Result<()> {
        let path = self.dir(name).join(file);
        files::write_private(&path, text).context(format!("write {}", path.display()))
    }
}

/// An empty text takes a setting away.
fn merged(old: ConductorSettings, new: ConductorSettings) -> ConductorSettings {
    ConductorSettings {
        agent: new.agent.or(old.agent).filter(|it| !it.is_empty()),
        channel: new.channel.or(old.channel).filter(|it| !it.is_empty()),
        may: new.may.or(old.may),
        patience_seconds: new.patience_seconds.or(old.patience_seconds),
        groups: Vec::from_iter(
            if new.groups.is_empty() { old.groups } else { new.groups }
                .into_iter()
                .filter(|it| !it.is_empty()),
        ),
        env_files: if new.env_files.is_empty() { old.env_files } else { new.env_files },
        env: old.env.into_iter().chain(new.env).collect(),
    }
}

pub(crate) fn no_such_conductor(name: &str) -> Error {
    Error::not_found(format!("There is no conductor `{name:.60}`."))
        .hint("`agentboard conductor setup NAME` makes one.")
}
