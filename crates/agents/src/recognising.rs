//! Telling from a process which agent it is, and on which account.

use std::path::Path;

use agentboard_config::Settings;
use agentboard_os::{
    environment::Environment,
    process::{self, Running},
};

use crate::{Agent, manifest::BUILT_IN};

const INTERPRETERS: [&str; 4] = ["node", "bun", "deno", "python"];

impl Agent {
    /// Only a built-in one: the command of any other may be as common as `sh`.
    pub fn running_as(process: &Running, settings: &Settings) -> Option<Self> {
        fn name(word: &str) -> &str {
            Path::new(word).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
        }
        let mut words = process.command.iter().filter(|word| !word.starts_with('-')).map(|word| name(word));
        let first = words.next()?;
        let program = if INTERPRETERS.contains(&first.trim_end_matches(char::is_numeric)) {
            words.next()?
        } else {
            first
        };
        let built_in = BUILT_IN.iter().find(|it| {
            it.manifest.defaults.command.iter().flatten().next().is_some_and(|it| it == program)
        })?;
        let agent = Self::named(built_in.name, settings);
        let folder =
            built_in.manifest.account_variable.as_ref().and_then(|it| process::variable_of(process.id, it));
        let is_there =
            |it: &Self| folder.is_some() && it.account_folder().as_deref() == folder.as_ref().map(Path::new);
        Some(agent.accounts(settings).into_iter().find(is_there).unwrap_or(agent))
    }

    /// The conversation of a process that sends us no hooks, if it has had a prompt and says so anywhere.
    pub fn conversation_of(&self, pid: u32, environment: &Environment) -> Option<String> {
        self.cli()?.conversation_of(pid, environment)
    }
}
