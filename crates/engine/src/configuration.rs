//! Showing and changing any of `config.toml`. Nothing is saved that would add a mistake or a warning.

use std::{collections::HashSet, path::Path, sync::Arc};

use agentboard_agents::{Agent, Surroundings, is_built_in};
use agentboard_config::{
    AccountSettings, Loaded, Settings,
    catalogue::{CATALOGUE, Entry},
};
use agentboard_model::{
    Change, Error, ErrorKind, NewSettingsFile, Result, SHELL, Setting, SettingSection, SettingsChange,
    SettingsFile, group, text::within_limit,
};
use serde_json::{Map, Value, json};

use crate::{Events, Machine, Sessions, folders::existing_folder};

const SHELL_KEY: &str = "agents.shell.command";

pub struct Configuration {
    pub(crate) machine: Arc<Machine>,
    pub(crate) events: Events,
    pub(crate) sessions: Sessions,
}

impl Configuration {
    /// While the file has a mistake, they are the last good ones.
    pub fn list(&self) -> Vec<Setting> {
        settings(&self.machine.config.load()).into_iter().map(|(_, setting)| setting).collect()
    }

    pub async fn change(&self, change: SettingsChange) -> Result<Vec<Setting>> {
        within_limit("A setting", json!(change).to_string())?;
        let surroundings = self.machine.surroundings().await;
        self.machine.config.change(&change, &|before, after| self.approve(before, after, surroundings))?;
        self.changed().await;
        Ok(self.list())
    }

    pub fn file(&self) -> Result<SettingsFile> {
        Ok(SettingsFile { path: self.machine.config.path().into(), text: self.machine.config.read()? })
    }

    pub async fn replace(&self, NewSettingsFile { text, previous }: NewSettingsFile) -> Result<SettingsFile> {
        within_limit("The file", &text)?;
        let surroundings = self.machine.surroundings().await;
        self.machine
            .config
            .replace(&text, &previous, &|before, after| self.approve(before, after, surroundings))?;
        self.changed().await;
        self.file()
    }

    async fn changed(&self) {
        self.sessions.skills.place_all().await;
        self.events.announce(Change::Settings).await;
    }

    /// What was already wrong does not stand in the way, and neither does anything of a file that is being mended.
    fn approve(&self, before: Option<&Loaded>, after: &Loaded, surroundings: &Surroundings) -> Result<()> {
        let Some(before) = before else { return Ok(()) };
        let warnings =
            |it: &Loaded| [it.warnings("config.toml"), Agent::account_warnings(&it.settings)].concat();
        let known = warnings(before);
        if let Some(new) = warnings(after).into_iter().find(|it| !known.contains(it)) {
            return Err(Error {
                message: format!("It would cause this warning: {}", new.message),
                kind: ErrorKind::Usage,
                ..new
            });
        }
        require_known_owners(&before.settings, &after.settings)?;
        let (old, new) = (self.dangling(before, surroundings), self.dangling(after, surroundings));
        let old: HashSet<_> = old.into_iter().map(|(what, _)| what).collect();
        new.into_iter().find(|(what, _)| !old.contains(what)).map_or(Ok(()), |(_, error)| Err(error))
    }

    /// The settings that name what is not there: each with that name, and why.
    fn dangling(&self, loaded: &Loaded, surroundings: &Surroundings) -> Vec<((String, String), Error)> {
        let mut dangling = Vec::new();
        for (entry, Setting { key, value, .. }) in settings(loaded) {
            let names = value
                .as_array()
                .map_or(std::slice::from_ref(&value), Vec::as_slice)
                .iter()
                .filter_map(Value::as_str);
            for (index, name) in names.enumerate() {
                let found = match entry.format.as_deref() {
                    Some("reviewer") if name == "auto" => Ok(()),
                    Some("agent" | "reviewer") => Agent::find(name, &loaded.settings).map(drop),
                    Some("folder") => existing_folder(&self.machine.home.resolve(Path::new(name))).map(drop),
                    Some("uri") => require_address(name),
                    Some("command") => require_program(name, surroundings),
                    _ if key == SHELL_KEY && index == 0 => {
                        Agent::named(SHELL, &loaded.settings).locate(surroundings, Path::new("/")).map(drop)
                    }
                    _ => Ok(()),
                };
                let explained = |it: Error| Error {
                    message: format!("`{key}`: {}", it.message),
                    kind: ErrorKind::Usage,
                    ..it
                };
                dangling.extend(found.err().map(|error| ((key.clone(), name.into()), explained(error))));
            }
        }
        dangling
    }
}

/// A slip in a name would otherwise make a table that nothing reads, and be taken for done.
fn require_known_owners(before: &Settings, after: &Settings) -> Result<()> {
    let runs = |it: &Settings, name: &str| {
        name == SHELL || is_built_in(name) || it.agents.get(name).is_some_and(|own| own.command.is_some())
    };
    let was_fine = |name: &&String| runs(before, name) || !before.agents.contains_key(*name);
    if let Some(name) = after.agents.keys().filter(was_fine).find(|name| !runs(after, name)) {
        return Err(Error::usage(format!("`{name}` is no built-in agent, and would have no command."))
            .hint("Check its spelling, or set its `command` first."));
    }
    let mut projects = after.projects.iter().filter(|(name, _)| !before.projects.contains_key(*name));
    if let Some((name, _)) = projects.find(|(_, it)| it.path.is_none()) {
        return Err(Error::usage(format!("There is no project `{name}` on this machine."))
            .hint("`agentboard project list` shows them."));
    }
    let has_own_sign_in = |it: &AccountSettings| it.dir.is_some() || !it.env.is_empty();
    let loses_it = |(name, it): &(&String, &AccountSettings)| {
        it.agent.as_ref().is_some_and(|agent| agent != *name)
            && !has_own_sign_in(it)
            && before.accounts.get(*name).is_none_or(has_own_sign_in)
    };
    if let Some((name, _)) = after.accounts.iter().find(loses_it) {
        return Err(Error::usage(format!(
            "With no folder and no variables, `{name}` would use its agent's own sign-in."
        ))
        .hint("Give it one of them, or remove the account."));
    }
    after
        .groups
        .keys()
        .filter(|name| !before.groups.contains_key(*name))
        .try_for_each(|name| group::name(name).map(drop))
}

fn settings(loaded: &Loaded) -> Vec<(&'static Entry, Setting)> {
    let usual = json!({"agents": built_in_agents()});
    let all = CATALOGUE
        .iter()
        .flat_map(|entry| entry.settings(&loaded.values, &usual).into_iter().map(move |it| (entry, it)));
    all.filter_map(|(entry, setting)| Some((entry, with_shell_apart(setting)?))).collect()
}

/// Each with what its manifest says.
fn built_in_agents() -> Map<String, Value> {
    let agents = Agent::all(&Settings::default()).into_iter().map(|it| (it.name, json!(it.settings)));
    agents.chain([(SHELL.into(), json!({}))]).collect()
}

/// To people the shell is no agent, and has one setting unless they have written more.
fn with_shell_apart(setting: Setting) -> Option<Setting> {
    if setting.key != SHELL_KEY {
        let is_shells = setting.key.starts_with("agents.shell.");
        return Some(setting).filter(|it| !is_shells || !it.value.is_null());
    }
    Some(Setting {
        section: SettingSection::General,
        heading: String::new(),
        owner: None,
        title: "Shell".into(),
        description: "The command of a new shell session. Without it, `$SHELL`.".into(),
        ..setting
    })
}

fn require_address(text: &str) -> Result<()> {
    let is_address = url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    is_address
        .then_some(())
        .ok_or_else(|| Error::usage("That is no address.").hint("Start it with http:// or https://."))
}

fn require_program(line: &str, surroundings: &Surroundings) -> Result<()> {
    let name = agentboard_model::text::words(line).unwrap_or_default().into_iter().next().unwrap_or_default();
    surroundings
        .environment
        .find(&name)
        .map(drop)
        .ok_or_else(|| Error::usage(format!("`{name}` is not on PATH.")).hint("Give its whole path."))
}
