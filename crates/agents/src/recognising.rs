//! Telling from a process which agent it is, and on which account.

use std::path::{Path, PathBuf};

use agentboard_config::Settings;
use agentboard_os::{
    environment::Environment,
    process::{self, Running},
};

use crate::{Agent, manifest::BUILT_IN};

const INTERPRETERS: [&str; 4] = ["node", "bun", "deno", "python"];

impl Agent {
    /// Only a built-in one: the command of any other may be as common as `sh`.
    pub fn running_as(process: &Running, settings: &Settings, ours: &Environment) -> Option<Self> {
        fn name(word: &str) -> &str {
            word.rsplit('/').next().unwrap_or(word).trim_end_matches(".exe")
        }
        let mut words = process.command.iter().filter(|word| !word.starts_with('-')).map(|word| name(word));
        let first = words.next()?;
        let program = if INTERPRETERS.contains(&first.trim_end_matches(|c: char| c.is_numeric() || c == '.'))
        {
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
        let Some(folder) = folder.filter(|it| !it.is_empty()) else { return Some(agent) };
        let variable = built_in.manifest.account_variable.as_deref().unwrap_or_default();
        let is_there = |it: &Self| {
            let usual = || ours.get(variable).map(PathBuf::from).or_else(|| it.own_path("", ours));
            it.account_folder().or_else(usual).as_deref() == Some(Path::new(&folder))
        };
        // A folder that is no account's stands for itself, so nothing is started on another in its place.
        let known = agent.accounts(settings).into_iter().find(is_there);
        Some(known.unwrap_or_else(|| Self::on(built_in.name, &folder, settings)))
    }

    /// The conversation of a process that sends us no hooks, if it has had a prompt and says so anywhere.
    pub fn conversation_of(&self, pid: u32, environment: &Environment) -> Option<String> {
        self.cli()?.conversation_of(pid, environment)
    }
}
