//! What an agent needs of its user's files in a sandbox, where it has a home of its own.

use std::path::{Path, PathBuf};

use agentboard_os::environment::Environment;
use serde::Deserialize;

use crate::Agent;

/// Paths as in [`Agent::own_path`]. Of those that a `|` parts, the first whose variable is set counts.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Needs {
    sign_in: Vec<String>,
    settings: Vec<String>,
    /// A trailing `*` matches any ending.
    variables: Vec<String>,
    /// The files of its launch's folder that it writes.
    written: Vec<String>,
}

/// Each pair is the user's own file or folder, and its place in that home.
pub struct Belongings {
    /// It may renew these.
    pub sign_in: Vec<(PathBuf, PathBuf)>,
    pub settings: Vec<(PathBuf, PathBuf)>,
    pub variables: Vec<String>,
    pub written: &'static [String],
}

impl Agent {
    /// As it is in a sandbox, whatever its account. Nothing may be run with it outside.
    pub fn environment_at(&self, home: &Path, users: &Environment) -> Environment {
        let mut inside = users.clone().without(|name| name.starts_with("XDG_") || self.chooses_folder(name));
        inside.set("HOME", home);
        inside
    }

    pub fn chooses_folder(&self, variable: &str) -> bool {
        self.manifest().account_variable.as_deref() == Some(variable)
    }

    pub fn belongings(&self, home: &Path, users: &Environment) -> Belongings {
        let (manifest, inside) = (self.manifest(), self.environment_at(home, users));
        let place =
            |entry: &str, environment| entry.split('|').find_map(|path| self.own_path(path, environment));
        let pair = |entry: &String| place(entry, users).filter(|own| own.exists()).zip(place(entry, &inside));
        let settings = manifest.sandbox.settings.iter().chain(&manifest.instructions).chain(&manifest.skills);
        let variables = manifest.sandbox.variables.iter().chain(self.settings.env.keys());
        Belongings {
            sign_in: manifest.sandbox.sign_in.iter().filter_map(pair).collect(),
            settings: settings.filter_map(pair).collect(),
            variables: variables.cloned().collect(),
            written: &manifest.sandbox.written,
        }
    }

    /// The files of a conversation that was begun outside, each with its place in that home.
    pub fn conversation_at(
        &self,
        transcript: &Path,
        home: &Path,
        users: &Environment,
    ) -> Vec<(PathBuf, PathBuf)> {
        let mut folders =
            self.log_folders(users).into_iter().zip(self.log_folders(&self.environment_at(home, users)));
        let Some(((from, to), format)) =
            folders.find(|(from, _)| transcript.starts_with(from)).zip(self.log_format())
        else {
            return Vec::new();
        };
        let files = format.companions(transcript, &from).into_iter().chain([transcript.into()]);
        files
            .filter_map(|file| Some((to.join(file.strip_prefix(&from).ok()?), file)))
            .map(|(to, from)| (from, to))
            .collect()
    }
}
