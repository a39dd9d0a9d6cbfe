//! The shape of `config.toml`, with its defaults.
//!
//! A field's comment is what people read of it: on the Settings screen, in the reference and in the JSON Schema.
//! `catalogue` says what its `x-` marks and its `format` mean.

mod beyond;
mod general;
mod named;
mod work;

use std::{collections::BTreeMap, net::IpAddr, path::PathBuf};

use agentboard_model::{
    Appearance, ChannelSettings, DesktopSettings, McpDefinition, Preferences, ShortcutKeys, budget::Budget,
    conductor::ConductorSettings, group, rules::RuleList,
};
pub use beyond::*;
pub use general::*;
pub use named::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use work::*;

use crate::{AgentSettings, Database, HostName, Origin};

/// # agentboard's config.toml
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settings {
    /// # Computer name
    /// Shown in the side bar and in the window's title, to tell one machine's board from another's.
    pub computer_name: Option<String>,
    /// # Keep running in the background
    /// Without it the daemon stops once no window is open, no session is running, no work is under way, and no flow or channel listens.
    pub background: On,
    /// # Editor
    /// The command that opens a folder, such as `code -n`.
    #[schemars(extend("format" = "command"))]
    pub editor: Option<String>,
    /// # Vault
    /// The folder of projects, tasks and notes, relative to the home folder. It is `vault` unless you say otherwise.
    #[schemars(extend("format" = "folder", "x-restart" = true))]
    pub vault: Option<PathBuf>,
    /// # PostgreSQL database
    /// Keeps the journal in place of a file. `agentboard journal move` sets it.
    #[schemars(with = "Option<String>", extend("x-secret" = true, "x-restart" = true))]
    pub database: Option<Database>,
    /// # Desktop app
    pub desktop: DesktopSettings,
    /// # Updates
    pub updates: UpdateSettings,
    /// # Retention
    pub retention: RetentionSettings,
    /// # Listen address
    /// One beside loopback, or `0.0.0.0` for all. It speaks plain HTTP, so it is for a proxy or a network that you trust.
    #[schemars(with = "Option<String>", extend("x-section" = "security", "x-restart" = true))]
    pub listen: Option<IpAddr>,
    /// # Port
    /// It is 4280 unless you say otherwise, and 0 takes any free one.
    #[schemars(extend("x-section" = "security", "x-restart" = true))]
    pub port: Option<u16>,
    /// # Allowed addresses
    /// Others at which a browser may reach the daemon, such as `https://board.example`.
    #[schemars(with = "Vec<String>", extend("x-section" = "security"))]
    pub allowed_origins: Vec<Origin>,
    /// # Allowed hosts
    /// Other names of this machine, at which the daemon answers on its own port.
    #[schemars(with = "Vec<String>", extend("x-section" = "security"))]
    pub allowed_hosts: Vec<HostName>,
    /// # Allowed folders
    /// Projects and sessions must be inside one of these. Empty allows all.
    #[schemars(extend("x-section" = "security", "format" = "folder"))]
    pub allowed_roots: Vec<PathBuf>,
    /// # Phone
    #[schemars(extend("x-section" = "security"))]
    pub phone: PhoneSettings,
    /// # Public address
    /// Where others reach the web app, such as a proxy's address. It is allowed, and links in messages and in the API use it.
    #[schemars(with = "Option<String>", extend("x-section" = "integrations"))]
    pub public_url: Option<Origin>,
    /// # Sessions
    pub sessions: SessionSettings,
    /// # Web app
    #[schemars(extend("x-section" = "appearance"))]
    pub appearance: Appearance,
    /// # Shortcuts of the web app
    /// The keys of each that is not to have its usual ones, such as `anywhere_inbox = "Shift+I"`. Empty is none.
    #[schemars(with = "BTreeMap<String, String>", extend("x-section" = "shortcuts"))]
    pub shortcuts: BTreeMap<String, ShortcutKeys>,
    /// # Terminal app
    #[schemars(extend("x-section" = "appearance"))]
    pub tui: TuiSettings,
    /// # Queue
    #[schemars(extend("x-section" = "tasks"))]
    pub queue: QueueSettings,
    /// # Checks
    #[schemars(extend("x-section" = "tasks"))]
    pub checks: CheckSettings,
    /// # Git
    #[schemars(extend("x-section" = "tasks"))]
    pub git: GitSettings,
    /// # Watchdog
    #[schemars(extend("x-section" = "tasks"))]
    pub watchdog: WatchdogSettings,
    /// # Groups
    #[schemars(extend("x-section" = "tasks"))]
    pub groups: BTreeMap<String, GroupSettings>,
    /// # Budgets
    #[schemars(extend("x-section" = "tasks"))]
    pub budgets: BTreeMap<String, Budget>,
    /// # What agents may ask of each other
    #[schemars(extend("x-section" = "security"))]
    pub teamwork: TeamworkSettings,
    /// # Sandbox
    #[schemars(extend("x-section" = "security"))]
    pub sandbox: SandboxSettings,
    /// # Approval rules
    #[schemars(extend("x-section" = "security"))]
    pub rules: RuleSettings,
    /// # Agents
    #[schemars(extend("x-section" = "agents"))]
    pub agents: BTreeMap<String, AgentSettings>,
    /// # Accounts
    #[schemars(extend("x-section" = "agents"))]
    pub accounts: BTreeMap<String, AccountSettings>,
    /// # Hosts
    #[schemars(extend("x-section" = "integrations"))]
    pub hosts: BTreeMap<String, HostSettings>,
    /// # Local models
    #[schemars(extend("x-section" = "integrations"))]
    pub local: LocalSettings,
    /// # MCP servers
    #[schemars(extend("x-section" = "integrations"))]
    pub mcp: BTreeMap<String, McpDefinition>,
    /// # Channels
    #[schemars(extend("x-section" = "integrations"))]
    pub channels: BTreeMap<String, ChannelSettings>,
    /// # Secrets
    #[schemars(extend("x-section" = "security"))]
    pub secrets: BTreeMap<String, SecretSettings>,
    /// # Conductors
    #[schemars(extend("x-section" = "agents"))]
    pub conductors: BTreeMap<String, ConductorSettings>,
    /// # Prices
    #[schemars(extend("x-section" = "integrations"))]
    pub prices: PriceSettings,
    /// # Projects
    #[schemars(extend("x-section" = "projects"))]
    pub projects: BTreeMap<String, ProjectSettings>,
}

impl Settings {
    pub fn preferences(&self) -> Preferences {
        let (appearance, shortcuts) = (self.appearance.clone(), self.shortcuts.clone());
        Preferences {
            computer_name: self.computer_name.clone(),
            appearance,
            shortcuts,
            desktop: self.desktop.clone(),
        }
    }

    /// By its name in any spelling.
    pub fn group(&self, name: &str) -> Option<(&String, &GroupSettings)> {
        let key = group::key(name);
        self.groups.iter().find(|(known, _)| group::key(known) == key)
    }

    /// The groups whose settings hold in this one, the outermost first.
    pub fn lineage(&self, name: Option<&str>) -> Vec<(&String, &GroupSettings)> {
        name.into_iter().flat_map(group::lineage).filter_map(|name| self.group(name)).collect()
    }

    /// The innermost of those that has this setting: its name, and the value.
    pub fn inherited<T>(
        &self,
        name: Option<&str>,
        setting: impl Fn(&GroupSettings) -> Option<T>,
    ) -> Option<(&String, T)> {
        self.lineage(name).into_iter().rev().find_map(|(name, group)| Some((name, setting(group)?)))
    }

    /// A group's name as the settings spell it, as far as they have it.
    pub fn group_name(&self, name: &str) -> String {
        let known = |outer: &str| {
            let depth = outer.matches('/').count();
            let spelled = self.groups.keys().find(|known| group::beneath(known, outer).is_some())?;
            Some(format!("{}{}", group::lineage(spelled).nth(depth)?, &name[outer.len()..]))
        };
        group::lineage(name).rev().find_map(known).unwrap_or(name.into())
    }

    /// Every approval rule, with the list that it is in.
    pub fn all_rules(&self) -> impl Iterator<Item = (RuleList, &String)> {
        let RuleSettings { allow, dangerous, folders } = &self.rules;
        let projects = self.projects.iter().map(|(slug, it)| (RuleList::Project(slug.clone()), &it.allow));
        let folders = folders.iter().map(|(folder, rules)| (RuleList::Folder(folder.clone()), rules));
        let lists = [(RuleList::Everywhere, allow)].into_iter().chain(projects).chain(folders);
        lists
            .chain([(RuleList::Dangerous, dangerous)])
            .flat_map(|(list, rules)| rules.iter().map(move |rule| (list.clone(), rule)))
    }
}
