//! The shape of `config.toml`, with its defaults.

use std::{
    collections::BTreeMap,
    num::{NonZeroU32, NonZeroUsize},
    path::PathBuf,
    time::Duration,
};

use agentboard_model::{
    McpDefinition, MergeStyle, Permissions, Priority, budget::Budget, group, rules::RuleList, usage::Price,
};
use serde::Deserialize;

use crate::{AgentSettings, Origin};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub vault: Option<PathBuf>,
    pub port: Option<u16>,
    /// Other addresses at which a browser may reach the daemon, such as `https://board.example`.
    pub allowed_origins: Vec<Origin>,
    /// The command that opens a folder.
    pub editor: Option<String>,
    pub queue: QueueSettings,
    pub checks: CheckSettings,
    pub git: GitSettings,
    pub sessions: SessionSettings,
    pub watchdog: WatchdogSettings,
    pub teamwork: TeamworkSettings,
    pub rules: RuleSettings,
    pub local: LocalSettings,
    pub agents: BTreeMap<String, AgentSettings>,
    pub accounts: BTreeMap<String, AccountSettings>,
    pub groups: BTreeMap<String, GroupSettings>,
    pub mcp: BTreeMap<String, McpDefinition>,
    pub tui: TuiSettings,
    pub budgets: BTreeMap<String, Budget>,
    pub prices: PriceSettings,
    pub projects: BTreeMap<String, ProjectSettings>,
}

impl Settings {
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

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct QueueSettings {
    pub enabled: bool,
    pub paused: bool,
    pub parallel: NonZeroUsize,
    pub per_account: Option<NonZeroUsize>,
    pub max_reviews: usize,
    pub route: bool,
    /// How long a line waits for the router.
    pub route_seconds: Seconds,
    pub resume: bool,
    pub switch_agents: bool,
    pub keep_awake: bool,
    /// For tasks and projects that name none.
    pub agent: Option<String>,
    /// How long an agent whose run is ready or blocked stays open with nobody watching.
    pub idle_seconds: Seconds,
}

impl Default for QueueSettings {
    fn default() -> Self {
        let parallel = NonZeroUsize::new(3).expect("not zero");
        Self {
            enabled: true,
            paused: false,
            parallel,
            per_account: None,
            max_reviews: 0,
            route: true,
            route_seconds: Seconds::new(30),
            resume: true,
            switch_agents: false,
            keep_awake: true,
            agent: None,
            idle_seconds: Seconds::new(300),
        }
    }
}

/// One with an agent's name is that agent's own account.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct AccountSettings {
    pub agent: Option<String>,
    pub dir: Option<PathBuf>,
    pub env: BTreeMap<String, String>,
    pub parallel: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct GroupSettings {
    /// Among the groups beside it.
    pub order: Option<u32>,
    pub dir: Option<PathBuf>,
    pub account: Option<String>,
    pub env_files: Vec<PathBuf>,
    pub mcp: Vec<String>,
    pub skills: Vec<String>,
    pub parallel: Option<NonZeroUsize>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct PriceSettings {
    /// Fetch them once a day.
    pub refresh: bool,
    /// Of a list in LiteLLM's format.
    pub url: String,
    /// The user's own, which win.
    pub models: BTreeMap<String, Price>,
}

impl Default for PriceSettings {
    fn default() -> Self {
        let url =
            "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json";
        Self { refresh: false, url: url.into(), models: BTreeMap::new() }
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct CheckSettings {
    pub parallel: NonZeroUsize,
    /// For a check, a set-up command and a cross-review.
    pub timeout_seconds: Seconds,
    /// How often a cross-review goes back to the agent.
    pub review_rounds: u32,
}

impl Default for CheckSettings {
    fn default() -> Self {
        Self {
            parallel: NonZeroUsize::new(2).expect("not zero"),
            timeout_seconds: Seconds::new(1800),
            review_rounds: 2,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct GitSettings {
    /// For a commit or merge, with its hooks and signing.
    pub timeout_seconds: Seconds,
    /// Tell in advance which tasks will conflict.
    pub forecast: bool,
    /// Fetch a task's base before it starts.
    pub fetch: bool,
    /// Between looks at a pull request that has lately changed.
    pub poll_seconds: Seconds,
}

impl Default for GitSettings {
    fn default() -> Self {
        Self {
            timeout_seconds: Seconds::new(120),
            forecast: true,
            fetch: true,
            poll_seconds: Seconds::new(60),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct SessionSettings {
    /// Resume the sessions that a restart of the machine has cut off.
    pub resume: bool,
    /// Have a light model name a session that its agent does not.
    pub model_titles: bool,
    /// Show the agents that run in the user's tmux.
    pub tmux: bool,
}

impl Default for SessionSettings {
    fn default() -> Self {
        Self { resume: true, model_titles: true, tmux: true }
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct WatchdogSettings {
    /// Before a critical session's first restart. It doubles with each further one.
    pub backoff_seconds: Seconds,
    /// How long a working run may show no progress before it is flagged.
    pub stall_seconds: Seconds,
}

impl Default for WatchdogSettings {
    fn default() -> Self {
        Self { backoff_seconds: Seconds::new(5), stall_seconds: Seconds::new(600) }
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct TuiSettings {
    pub mouse: bool,
    pub theme: TuiTheme,
    /// The keys of each command that is not to have its usual ones, with spaces between them.
    pub keys: BTreeMap<String, String>,
}

impl Default for TuiSettings {
    fn default() -> Self {
        Self { mouse: true, theme: TuiTheme::Auto, keys: BTreeMap::new() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TuiTheme {
    /// By the terminal's background.
    Auto,
    Light,
    Dark,
}

/// Limits on what agents ask of each other.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct TeamworkSettings {
    /// How many generations of children a session may have. 0 lets no agent start another.
    pub depth: u32,
    /// How many children an agent may have running.
    pub children: usize,
    /// Messages, children and queued tasks together, of one agent.
    pub per_minute: usize,
    /// How long a child may wait for a person before its parent is told.
    pub stuck_seconds: Seconds,
}

impl Default for TeamworkSettings {
    fn default() -> Self {
        Self { depth: 2, children: 4, per_minute: 12, stuck_seconds: Seconds::new(120) }
    }
}

/// Rules stay text here, so that one which does not parse costs only itself.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct RuleSettings {
    pub allow: Vec<String>,
    pub dangerous: Vec<String>,
    /// What is allowed in folders that are no project's.
    pub folders: BTreeMap<PathBuf, Vec<String>>,
}

/// The addresses of local model servers.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct LocalSettings {
    pub ollama: Option<String>,
    pub lmstudio: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ProjectSettings {
    pub path: Option<PathBuf>,
    pub base: Option<String>,
    pub setup: Option<String>,
    pub check: Option<String>,
    pub teardown: Option<String>,
    pub dev: Option<String>,
    /// The part of the repository that it is.
    pub folder: Option<PathBuf>,
    /// Relative to the repository.
    pub worktrees: Option<PathBuf>,
    pub lfs: Option<bool>,
    /// The version of the repository's scripts that may run, or `never`.
    pub scripts: Option<String>,
    pub agent: Option<String>,
    pub permissions: Option<Permissions>,
    pub priority: Option<Priority>,
    pub worktree: Option<bool>,
    /// An agent may set the last status, with no review.
    pub agents_finish: bool,
    /// The only ones that its work may use. Empty allows all.
    pub accounts: Vec<String>,
    /// In place of the queue's setting.
    pub route: Option<bool>,
    /// The agent or account that reads finished work, or `auto`.
    pub reviewer: Option<String>,
    pub merge: MergeStyle,
    /// Work that has passed its check and its cross-review lands by itself.
    pub auto_merge: bool,
    pub pull_requests: bool,
    pub aliases: Vec<String>,
    pub mcp: Vec<String>,
    pub skills: Vec<String>,
    /// Its own approval rules.
    pub allow: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct Seconds(NonZeroU32);

impl Seconds {
    fn new(seconds: u32) -> Self {
        Self(NonZeroU32::new(seconds).expect("not zero"))
    }

    pub fn get(self) -> Duration {
        Duration::from_secs(self.0.get().into())
    }
}
