//! What each agent CLI does: how it is launched, what its hooks and screens mean, how it takes text.
//!
//! A built-in agent is a manifest (data) and a [`Cli`] (code for its hooks and transcripts). Any other
//! command in `config.toml` is an agent too, known only by its screen and its exit code.

mod claude;
mod codex;
mod hooks;
mod launch;
mod manifest;
mod probe;
mod screen;
#[cfg(test)]
mod tests;
mod timeline;
mod typing;

use std::pin::Pin;

use agentboard_config::{AgentSettings, Settings};
use agentboard_model::{
    Answer, Error, Result, SHELL, Time,
    status::{Ending, Heard, Published, Report, Request},
    text::listed,
    todo::{self, Named},
};
use agentboard_os::environment::Environment;
pub use launch::{Launch, Surroundings};
use manifest::Manifest;
pub use probe::Probe;
pub use screen::Seen;
pub use typing::is_receipt;

const BUILT_IN: [(&str, &dyn Cli); 2] = [("claude", &claude::Claude), ("codex", &codex::Codex)];

type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// The part of a built-in agent that data cannot describe.
trait Cli: Sync {
    fn manifest(&self) -> &'static Manifest;

    /// The whole command line but for the prompt. `options` choose the model and the permissions.
    fn command_line<'a>(
        &self,
        launch: &'a Launch,
        command: Vec<String>,
        options: Vec<String>,
    ) -> Pending<'a, Result<Vec<String>>>;

    /// What a hook's payload means. None for one that tells us nothing.
    fn report(&self, payload: &hooks::Payload) -> Option<Report>;

    /// What a waiting hook prints to give this answer.
    fn reply(&self, request: &Request, answer: &Answer) -> String;

    /// The keys that give this answer, if the screen shows that very request.
    fn keys(&self, request: &Request, allow: bool, screen: &[String]) -> Option<&'static str>;

    fn published(&self, heard: &Heard, title: (&str, Time), environment: &Environment) -> Option<Published>;

    /// Why a turn ended without a hook, if the transcript says.
    fn explain(&self, _heard: &Heard) -> Option<Ending> {
        None
    }

    /// Whether it is set up to need no sign-in of its maker's.
    fn has_own_provider(&self, _environment: &Environment) -> bool {
        false
    }
}

#[derive(Clone)]
pub struct Agent {
    pub name: String,
    pub settings: AgentSettings,
    cli: Option<&'static dyn Cli>,
}

impl Agent {
    /// The built-in agents, then the user's own. The shell is not among them: it takes no tasks.
    pub fn all(settings: &Settings) -> Vec<Self> {
        let own = settings
            .agents
            .keys()
            .map(String::as_str)
            .filter(|name| *name != SHELL && built_in(name).is_none());
        BUILT_IN.iter().map(|(name, _)| *name).chain(own).map(|name| Self::named(name, settings)).collect()
    }

    /// By its exact name. One that is not configured (any more) has no command.
    pub fn named(name: &str, settings: &Settings) -> Self {
        let (cli, own) = (built_in(name), settings.agents.get(name).cloned().unwrap_or_default());
        let settings = match cli.map(|cli| cli.manifest().defaults.clone()) {
            None => own,
            Some(defaults) => AgentSettings {
                label: own.label.or(defaults.label),
                command: own.command.or(defaults.command),
                light: own.light.or(defaults.light),
                heavy: own.heavy.or(defaults.heavy),
                ..own
            },
        };
        Self { name: name.to_owned(), settings, cli }
    }

    /// By a name or label that a person typed.
    pub fn find(name: &str, settings: &Settings) -> Result<Self> {
        let known = Self::names(settings);
        let name = todo::lookup(name, &known).ok_or_else(|| {
            let names: Vec<&str> = known.iter().map(|named| named.key.as_str()).collect();
            Error::not_found(format!("There is no agent `{name}`."))
                .hint(format!("Choose from {}, or add [agents.NAME] to config.toml.", listed(&names)))
        })?;
        Ok(Self::named(name, settings))
    }

    pub fn names(settings: &Settings) -> Vec<Named> {
        let named = |agent: Self| {
            let first_word = agent.label().split_whitespace().next().unwrap_or_default().to_owned();
            Named { aliases: vec![agent.label().to_owned(), first_word], key: agent.name }
        };
        Self::all(settings).into_iter().map(named).collect()
    }

    pub fn label(&self) -> &str {
        self.settings.label.as_deref().unwrap_or(&self.name)
    }

    pub fn is_shell(&self) -> bool {
        self.name == SHELL
    }

    /// It reports through hooks, confirms messages, and can resume a conversation.
    pub fn has_hooks(&self) -> bool {
        self.cli.is_some()
    }

    pub fn report(&self, payload: &str) -> Option<Report> {
        self.cli?.report(&serde_json::from_str(payload).ok()?)
    }

    pub fn reply(&self, request: &Request, answer: &Answer) -> String {
        self.cli.map(|cli| cli.reply(request, answer)).unwrap_or_default()
    }

    /// The keys that give this answer, if the screen shows that very request.
    pub fn keys(&self, request: &Request, allow: bool, screen: &[String]) -> Option<&'static str> {
        self.cli?.keys(request, allow, screen)
    }

    /// What it says of itself outside its hooks and its screen. `title` comes with when it was set.
    pub fn published(
        &self,
        heard: &Heard,
        title: (&str, Time),
        environment: &Environment,
    ) -> Option<Published> {
        self.cli?.published(heard, title, environment)
    }

    /// Why a turn ended without a hook, if its transcript says.
    pub fn explain(&self, heard: &Heard) -> Option<Ending> {
        self.cli?.explain(heard)
    }

    fn manifest(&self) -> Option<&'static Manifest> {
        self.cli.map(Cli::manifest)
    }
}

/// Whether a variable marks its holder as running inside an agent's session.
pub fn is_session_variable(name: &str) -> bool {
    let mut patterns = BUILT_IN.iter().flat_map(|(_, cli)| &cli.manifest().session_variables);
    patterns.any(|pattern| pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start)))
}

fn built_in(name: &str) -> Option<&'static dyn Cli> {
    BUILT_IN.iter().find(|(known, _)| *known == name).map(|(_, cli)| *cli)
}
