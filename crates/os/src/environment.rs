//! The environment that children get.

use std::{
    collections::BTreeMap,
    env,
    ffi::{OsStr, OsString},
    path::PathBuf,
    time::Duration,
};

use crate::command::Command;

const LOGIN_SHELL_LIMIT: Duration = Duration::from_secs(5);

/// Variables that point at the folder, repository or terminal of whoever started us.
const POINTERS: &[&str] = &[
    "PWD",
    "OLDPWD",
    "INIT_CWD",
    "_",
    "SHLVL",
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_CONFIG_PARAMETERS",
    "GIT_REFLOG_ACTION",
    "GIT_AUTHOR_DATE",
    "GIT_COMMITTER_DATE",
    "GPG_TTY",
    "TMUX",
    "TMUX_PANE",
    "STY",
    "ZELLIJ",
    "TERM_PROGRAM",
    "TERM_PROGRAM_VERSION",
    "COLUMNS",
    "LINES",
];

#[derive(Debug, Clone, Default)]
pub struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    /// This process's, as it is.
    pub fn current() -> Self {
        Self(env::vars_os().collect())
    }

    /// Without what points at the folder, repository or terminal of whoever started us.
    #[must_use]
    pub fn uprooted(self) -> Self {
        // git hands its hooks the identity of the commit in hand, which is not the user's lasting one.
        let in_git_hook = self.get("GIT_INDEX_FILE").is_some();
        self.without(|name| POINTERS.contains(&name) || (in_git_hook && name.starts_with("GIT_AUTHOR_")))
    }

    #[must_use]
    pub fn without(mut self, unwanted: impl Fn(&str) -> bool) -> Self {
        self.0.retain(|name, _| !name.to_str().is_some_and(&unwanted));
        self
    }

    /// An empty value counts as none.
    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.0.get(OsStr::new(name)).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.0.insert(name.into(), value.into());
    }

    pub fn iter(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.0.iter()
    }

    pub fn path(&self) -> Vec<PathBuf> {
        self.get("PATH").map(|path| env::split_paths(path).collect()).unwrap_or_default()
    }

    pub fn shell(&self) -> PathBuf {
        self.get("SHELL").unwrap_or(OsStr::new("/bin/sh")).into()
    }

    /// Adds what the user's shell puts on PATH, since a desktop or a service starts us with a bare one.
    /// An error says why the shell could not be asked.
    pub async fn append_login_path(&mut self) -> Result<(), String> {
        const MARK: &str = "@@path@@";
        let shell = self.shell();
        // One quoted word reads the same in sh, fish and nushell, and the marks skip any banner.
        let line = format!("/bin/sh -c 'echo \"{MARK}$PATH{MARK}\"'");
        let asked =
            Command::new(&shell, self, LOGIN_SHELL_LIMIT).args(["-l", "-i", "-c", &line]).output().await;
        let output = asked.map_err(|cause| format!("{} could not be run: {cause}", shell.display()))?;
        let text = output.text();
        let found = text.split(MARK).nth(1).ok_or_else(|| match output.status {
            None => {
                format!("{} did not answer within {} seconds", shell.display(), LOGIN_SHELL_LIMIT.as_secs())
            }
            Some(_) => format!("{} did not print its PATH", shell.display()),
        })?;
        let mut path = self.path();
        for dir in env::split_paths(found) {
            if dir.is_absolute() && !path.contains(&dir) {
                path.push(dir);
            }
        }
        self.set("PATH", env::join_paths(path).map_err(|cause| cause.to_string())?);
        Ok(())
    }
}
