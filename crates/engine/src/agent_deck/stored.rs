//! What Agent Deck has stored. It is only read.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use agentboard_index::foreign;
use agentboard_model::{Context, Error, Import, Result, text::listed};
use agentboard_os::{environment::Environment, files};
use serde::Deserialize;
use serde_json::Value;

pub struct Stored {
    pub config: toml::Table,
    pub profile: String,
    pub other_profiles: Vec<String>,
    pub groups: Vec<Group>,
    pub sessions: Vec<Session>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Group {
    pub path: String,
    pub sort_order: i64,
    pub default_path: String,
    pub max_concurrent: i64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Session {
    pub id: String,
    pub title: String,
    pub project_path: PathBuf,
    pub group_path: String,
    pub sort_order: i64,
    pub command: String,
    pub wrapper: String,
    pub tool: String,
    pub tmux_session: String,
    pub is_conductor: i64,
    pub worktree_path: String,
    pub account: String,
    pub archived_at: i64,
    tool_data: String,
}

impl Session {
    /// What it keeps for one tool or another.
    pub fn data(&self) -> BTreeMap<String, Value> {
        serde_json::from_str(&self.tool_data).unwrap_or_default()
    }
}

impl Stored {
    pub async fn read(Import { profile, dir }: Import, environment: &Environment) -> Result<Self> {
        let home = PathBuf::from(environment.get("HOME").unwrap_or_default());
        let dir = dir.as_deref().map(agentboard_config::expand_tilde);
        // Each thing is in its XDG folder, or else in the older one.
        let find = |variable, usual: &str, name: &str| {
            let xdg = environment.get(variable).map_or(home.join(usual), PathBuf::from).join("agent-deck");
            let folders = dir.clone().map_or(vec![xdg, home.join(".agent-deck")], |dir| vec![dir]);
            folders.into_iter().map(|folder| folder.join(name)).find(|path| path.exists())
        };
        let setting = |name| find("XDG_CONFIG_HOME", ".config", name);
        let (config, profiles) = (setting("config.toml"), find("XDG_DATA_HOME", ".local/share", "profiles"));
        if config.is_none() && profiles.is_none() {
            let looked = dir
                .map_or("~/.config/agent-deck, ~/.local/share/agent-deck or ~/.agent-deck".into(), |it| {
                    it.display().to_string()
                });
            return Err(Error::not_found(format!("Agent Deck has nothing in {looked}."))
                .hint("Name its folder; on the command line, with --dir."));
        }
        let config = config.as_deref().map(read_config).transpose()?.unwrap_or_default();
        let entries =
            profiles.iter().flat_map(fs::read_dir).flatten().flatten().filter(|it| it.path().is_dir());
        let mut other_profiles: Vec<String> =
            entries.filter_map(|it| it.file_name().into_string().ok()).collect();
        other_profiles.sort();
        if let Some(name) = profile.as_ref().filter(|name| !other_profiles.contains(name)) {
            return Err(Error::not_found(format!("Agent Deck has no profile `{name:.60}`."))
                .hint(format!("It has {}.", listed(&other_profiles))));
        }
        let chosen = || {
            let general: Value = serde_json::from_slice(&fs::read(setting("config.json")?).ok()?).ok()?;
            general["default_profile"].as_str().filter(|name| !name.is_empty()).map(str::to_owned)
        };
        let profile = profile.or_else(chosen).unwrap_or("default".into());
        other_profiles.retain(|name| *name != profile);
        let mut stored = Self { config, profile, other_profiles, groups: Vec::new(), sessions: Vec::new() };
        match profiles.map(|folder| folder.join(&stored.profile).join("state.db")) {
            Some(database) if database.exists() => {
                (stored.groups, stored.sessions) = (
                    foreign::table(&database, "groups").await?,
                    foreign::table(&database, "instances").await?,
                );
            }
            Some(database) if database.with_file_name("sessions.json").exists() => {
                return Err(Error::refused("Agent Deck's sessions are in an old format.")
                    .hint("Open a current Agent Deck once, which converts them."));
            }
            _ => {}
        }
        stored.groups.sort_by_key(|group| group.sort_order);
        stored.sessions.sort_by_key(|session| session.sort_order);
        Ok(stored)
    }

    /// A setting, by its path of keys.
    pub fn get(&self, keys: &[&str]) -> Option<&toml::Value> {
        keys[1..].iter().try_fold(self.config.get(keys[0])?, |value, key| value.get(key))
    }

    pub fn text(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys)?.as_str().filter(|text| !text.is_empty())
    }

    pub fn texts(&self, keys: &[&str]) -> Vec<String> {
        self.get(keys).cloned().and_then(|value| value.try_into().ok()).unwrap_or_default()
    }

    pub fn pairs(&self, keys: &[&str]) -> BTreeMap<String, String> {
        self.get(keys).cloned().and_then(|value| value.try_into().ok()).unwrap_or_default()
    }

    pub fn keys(&self, keys: &[&str]) -> Vec<&str> {
        self.get(keys)
            .and_then(toml::Value::as_table)
            .into_iter()
            .flat_map(|it| it.keys())
            .map(String::as_str)
            .collect()
    }
}

fn read_config(path: &Path) -> Result<toml::Table> {
    let text = files::read_if_present(path).context(format!("read {}", path.display()))?.unwrap_or_default();
    text.parse().map_err(|cause: toml::de::Error| {
        let line = cause
            .span()
            .and_then(|span| text.get(..span.start))
            .map_or(1, |before| before.matches('\n').count() + 1);
        Error::failed(format!("{}, line {line}: {}.", path.display(), cause.message()))
            .hint("Correct it, then try again.")
    })
}
