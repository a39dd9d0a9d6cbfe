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
        let mut current = Self(env::vars_os().map(|(name, value)| (spelled(name), value)).collect());
        if let Some(home) = env::home_dir().filter(|_| cfg!(windows)) {
            current.set("HOME", home);
        }
        current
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
        self.0.get(&spelled(name.into())).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.0.insert(spelled(name.into()), value.into());
    }

    pub fn iter(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.0.iter()
    }

    pub fn path(&self) -> Vec<PathBuf> {
        self.get("PATH").map(|path| env::split_paths(path).collect()).unwrap_or_default()
    }

    /// The user's own.
    pub fn shell(&self) -> PathBuf {
        if cfg!(windows) {
            let own = ["pwsh", "powershell"].into_iter().find_map(|name| self.find(name));
            return own.unwrap_or("cmd.exe".into());
        }
        self.get("SHELL").unwrap_or(OsStr::new("/bin/sh")).into()
    }

    /// What runs the commands of projects and flows, alike on every system. Git for Windows brings one.
    pub fn sh(&self) -> String {
        let beside = |git: PathBuf| git.ancestors().map(|it| it.join(r"bin\sh.exe")).find(|it| it.exists());
        match cfg!(windows) {
            true => self.find("git").and_then(beside).unwrap_or("sh.exe".into()).display().to_string(),
            false => "/bin/sh".into(),
        }
    }

    /// A command that runs this line.
    pub fn sh_line(&self, line: &str) -> Vec<String> {
        vec![self.sh(), "-c".into(), line.into()]
    }

    /// A program on its PATH.
    pub fn find(&self, program: &str) -> Option<PathBuf> {
        which::which_in(program, self.get("PATH"), "/").ok()
    }

    /// Adds what the user's shell puts on PATH, since a desktop or a service starts us with a bare one.
    /// An error says why the shell could not be asked.
    pub async fn append_login_path(&mut self) -> Result<(), String> {
        const MARK: &str = "@@path@@";
        let shell = self.shell();
        let (options, line) = if cfg!(windows) {
            // Ours may be from before the latest install.
            let stored = |scope| format!("[Environment]::GetEnvironmentVariable('Path', '{scope}')");
            let paths = ["$env:Path".into(), stored("Machine"), stored("User")].join(" + ';' + ");
            let line =
                format!("[Console]::OutputEncoding = [Text.Encoding]::UTF8; '{MARK}' + {paths} + '{MARK}'");
            (["-NoLogo", "-NonInteractive", "-Command"], line)
        } else {
            // One quoted word reads the same in sh, fish and nushell, and the marks skip any banner.
            (["-l", "-i", "-c"], format!("/bin/sh -c 'echo \"{MARK}$PATH{MARK}\"'"))
        };
        let asked = Command::new(&shell, self, LOGIN_SHELL_LIMIT).args(options).arg(line).output().await;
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

/// On Windows, `Path` and `PATH` are one variable.
fn spelled(name: OsString) -> OsString {
    if cfg!(windows) { name.to_ascii_uppercase() } else { name }
}
