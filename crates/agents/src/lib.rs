//! What each agent CLI does: how it is launched, what its reports and screens mean, how it takes text.
//!
//! An agent is a manifest (data), built in or from `config.toml`. One that reports through hooks also has a
//! [`Cli`] (code). One that speaks ACP runs behind our [`acp`] bridge, which reports for it in the same way.
//! Any other is known only by its screen and its exit code.

mod account;
pub mod acp;
mod asking;
mod claude;
mod cli;
mod codex;
pub mod gemini;
mod hooks;
mod launch;
pub mod local;
mod locating;
pub mod logs;
mod manifest;
mod one_shot;
mod probe;
mod provider;
mod questions;
mod recognising;
mod reports;
mod sandbox;
mod screen;
mod servers;
pub mod setup;
#[cfg(test)]
mod tests;
mod timeline;
mod transcripts;
mod typing;

use agentboard_config::{AgentSettings, Settings};
use agentboard_model::{
    Ability, Driver, Error, Permissions, Result, SHELL,
    todo::{self, Named},
};
use cli::Cli;
pub use launch::{Conversation, Launch, Program};
pub use locating::Surroundings;
use manifest::{BUILT_IN, BuiltIn, Manifest};
pub use probe::Probe;
pub use sandbox::Belongings;
pub use screen::{Matched, Seen};
pub use servers::Servers;
pub use typing::is_receipt;

#[derive(Clone)]
pub struct Agent {
    pub name: String,
    /// The id of the account that it runs on, whose folder and variables are among its settings.
    pub account: String,
    pub settings: AgentSettings,
    pub driver: Driver,
    /// That account is not configured any more, so it must not be started.
    lacks_account: bool,
    built_in: Option<&'static BuiltIn>,
}

impl Agent {
    /// Those that take tasks, in the order in which one is chosen for a task that names none: the built-in
    /// ones that report, then the user's own, then the rest.
    pub fn all(settings: &Settings) -> Vec<Self> {
        let is_own = |name: &&str| *name != SHELL && built_in(name).is_none();
        let own = settings.agents.keys().map(String::as_str).filter(is_own);
        let names = BUILT_IN.iter().map(|it| it.name).chain(own);
        let mut all: Vec<Self> = names.map(|name| Self::named(name, settings)).collect();
        all.sort_by_key(|agent| agent.is_built_in() && !agent.reports());
        all
    }

    /// By its exact name, on its own account. One that is not configured (any more) has no command.
    pub fn named(name: &str, settings: &Settings) -> Self {
        Self::on(name, name, settings)
    }

    fn without_account(name: &str, settings: &Settings) -> Self {
        let built_in = built_in(name);
        let defaults = built_in.map(|it| it.manifest.defaults.clone()).unwrap_or_default();
        let settings = settings.agents.get(name).cloned().unwrap_or_default().over(defaults);
        let agent = Self {
            name: name.into(),
            account: name.into(),
            settings,
            driver: Driver::Acp,
            lacks_account: false,
            built_in,
        };
        if agent.settings.acp == Some(true) { agent } else { agent.in_own_terminal() }
    }

    /// By a name or label that a person typed, which may be an account's.
    pub fn find(name: &str, settings: &Settings) -> Result<Self> {
        let known = Self::names(settings);
        let name = todo::lookup(name, &known).ok_or_else(|| {
            let names: Vec<&str> = known.iter().map(|named| named.key.as_str()).collect();
            Error::not_found(format!("There is no agent or account `{name}`."))
                .hint(format!("Choose from {}, or add [agents.NAME] to config.toml.", names.join(", ")))
        })?;
        Ok(Self::of_account(name, settings))
    }

    pub fn names(settings: &Settings) -> Vec<Named> {
        let named = |agent: Self| {
            let first_word = agent.label().split_whitespace().next().unwrap_or_default().to_owned();
            Named { aliases: vec![agent.label().to_owned(), first_word], key: agent.name }
        };
        let accounts =
            Self::added_accounts(settings).map(|(id, _)| Named { key: id.into(), aliases: Vec::new() });
        Self::all(settings).into_iter().map(named).chain(accounts).collect()
    }

    #[must_use]
    pub fn in_own_terminal(self) -> Self {
        let has_hooks = self.built_in.is_some_and(|it| it.cli.is_some());
        Self { driver: if has_hooks { Driver::Hooks } else { Driver::Screen }, ..self }
    }

    /// As a session has it, whatever the settings have become since that began.
    #[must_use]
    pub fn driven_by(self, driver: Driver) -> Self {
        Self { driver, ..self }
    }

    pub fn label(&self) -> &str {
        self.settings.label.as_deref().unwrap_or(&self.name)
    }

    pub fn is_shell(&self) -> bool {
        self.name == SHELL
    }

    pub fn is_built_in(&self) -> bool {
        self.built_in.is_some()
    }

    /// It tells us of its turns and requests, and confirms messages.
    pub fn reports(&self) -> bool {
        self.driver != Driver::Screen
    }

    pub fn can(&self, ability: Ability) -> bool {
        let AgentSettings { resume, plan, deny, .. } = &self.settings;
        match ability {
            Ability::Approvals | Ability::Timeline => self.reports(),
            Ability::Resume => self.driver == Driver::Acp || resume.is_some(),
            Ability::Plan => plan.is_some(),
            Ability::DenyTools => {
                deny.is_some() || self.manifest().deny_variable.is_some() || self.cli().is_some()
            }
            Ability::Usage => self.driver == Driver::Acp || self.manifest().logs.is_some(),
            Ability::BoardTools => {
                self.settings.mcp.is_some() || self.cli().is_some() || self.takes_servers_over_acp()
            }
            Ability::Connect => self.manifest().server.is_some(),
            Ability::OwnTerminal => self.driver == Driver::Acp && self.is_built_in(),
        }
    }

    /// We can have it ask before it edits or runs anything or, for the user's own agent, they say that it does.
    pub fn can_be_made_to_ask(&self) -> bool {
        self.manifest().ask.is_some()
            || (!self.is_built_in() && self.settings.permissions == Some(Permissions::Ask))
    }

    fn takes_servers_over_acp(&self) -> bool {
        let refuses = self.manifest().protocol.as_ref().is_some_and(|protocol| protocol.refuses_servers);
        self.driver == Driver::Acp && self.settings.mcp.is_none() && !refuses
    }

    pub fn can_fork(&self) -> bool {
        can_fork(&self.name, self.driver)
    }

    /// It carries a conversation on in whatever folder it is started in.
    pub fn resumes_anywhere(&self) -> bool {
        self.manifest().resumes_anywhere
    }

    fn manifest(&self) -> &'static Manifest {
        self.built_in.map_or(&manifest::NONE, |it| &it.manifest)
    }

    fn cli(&self) -> Option<&'static dyn Cli> {
        self.built_in?.cli.filter(|_| self.driver == Driver::Hooks)
    }
}

pub fn is_built_in(name: &str) -> bool {
    built_in(name).is_some()
}

pub fn can_fork(name: &str, driver: Driver) -> bool {
    built_in(name).is_some_and(|BuiltIn { manifest, .. }| match driver {
        Driver::Acp => manifest.protocol.as_ref().is_some_and(|protocol| protocol.forks),
        _ => manifest.fork.is_some(),
    })
}

/// The folders of a project from which agents take skills.
pub fn skill_folders() -> std::collections::BTreeSet<&'static str> {
    BUILT_IN.iter().filter_map(|it| it.manifest.project_skills.as_deref()).collect()
}

/// Whether a variable marks its holder as running inside an agent's session.
pub fn is_session_variable(name: &str) -> bool {
    let patterns = BUILT_IN.iter().flat_map(|it| &it.manifest.session_variables).map(String::as_str);
    patterns
        .chain([gemini::HOOK_VARIABLE, gemini::SERVERS_VARIABLE, "AGENTBOARD_MCP_SECRET_*"])
        .any(|pattern| pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start)))
}

fn built_in(name: &str) -> Option<&'static BuiltIn> {
    BUILT_IN.iter().find(|it| it.name == name)
}
