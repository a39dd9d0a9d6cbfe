//! Running git.

use std::{
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use agentboard_model::{Context, Error, text};
use agentboard_os::{
    command::{Command, Output},
    environment::Environment,
    lock::Lock,
};

use crate::{
    Result,
    confinement::{DRIVERS, overrides},
};

/// `merge-tree --stdin` came with this version.
const OLDEST: (u32, u32) = (2, 39);
/// For everything but commits and merges. Checking out a large repository takes minutes.
pub(crate) const LONG: Duration = Duration::from_secs(1800);

/// Only what is asked for, and no trace of it but the ref.
pub(crate) const FETCH: [&str; 6] =
    ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];

#[derive(Debug, Clone)]
pub struct Git {
    environment: Arc<Environment>,
    /// A private folder for locks and scratch indexes.
    pub(crate) scratch: PathBuf,
    /// For commands that run the user's hooks or signer.
    hook_limit: Duration,
}

/// An error, with what git or a hook printed.
#[derive(Debug, Clone)]
pub struct Failure {
    pub error: Error,
    pub output: Option<String>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, output: None }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}

impl Failure {
    #[must_use]
    pub fn or_hint(self, hint: &str) -> Self {
        if self.error.hint.is_some() { self } else { Self { error: self.error.hint(hint), ..self } }
    }
}

impl Git {
    pub fn new(environment: Arc<Environment>, scratch: PathBuf, hook_limit: Duration) -> Self {
        Self { environment, scratch, hook_limit }
    }

    /// The installed version, if it is one that we can use.
    pub async fn version(&self) -> Result<String> {
        let version = self.call(Path::new("/"), ["version"]).text("ask git for its version").await?;
        let mut numbers = version.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse::<u32>);
        if (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)) < OLDEST {
            let hint = format!("Install git {}.{} or later.", OLDEST.0, OLDEST.1);
            return Err(Error::failed(format!("This is {version}, which is too old.")).hint(hint).into());
        }
        Ok(version)
    }

    /// Waits for any write to `what` that is still under way, such as one that outlived the last daemon.
    pub(crate) async fn await_writers(&self, dir: &Path, what: &Path) -> Result<()> {
        self.call(dir, ["version"]).writing(what).run("take a turn at git").await.map(drop)
    }

    pub(crate) fn lock_file(&self, what: &Path) -> PathBuf {
        self.scratch.join(&agentboard_os::digest(what.as_os_str().as_encoded_bytes())[..16])
    }

    pub(crate) fn call(&self, dir: &Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Call {
        Call {
            git: self.clone(),
            dir: dir.to_owned(),
            args: vec![],
            env: vec![],
            input: None,
            limit: LONG,
            turn: None,
            is_confined: false,
        }
        .args(args)
    }
}

#[derive(Clone)]
pub(crate) struct Call {
    git: Git,
    dir: PathBuf,
    args: Vec<std::ffi::OsString>,
    env: Vec<(&'static str, std::ffi::OsString)>,
    input: Option<Vec<u8>>,
    limit: Duration,
    /// What it writes to: it waits until no other call of ours does.
    turn: Option<PathBuf>,
    is_confined: bool,
}

impl Call {
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.args.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn env(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name, value.as_ref().to_owned()));
        self
    }

    pub fn input(self, bytes: Vec<u8>) -> Self {
        Self { input: Some(bytes), ..self }
    }

    /// The paths that it is to work on, as [`ended`] gives them.
    pub fn paths(self, paths: Vec<u8>) -> Self {
        self.args(["--pathspec-from-file=-", "--pathspec-file-nul"]).input(paths)
    }

    pub fn writing(self, what: &Path) -> Self {
        Self { turn: Some(what.to_owned()), ..self }
    }

    pub fn within(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    /// Whether it runs among files that a sandbox has written.
    pub fn confined(self, is_confined: bool) -> Self {
        Self { is_confined, ..self }
    }

    pub fn with_hook_limit(self) -> Self {
        Self { limit: self.git.hook_limit, ..self }
    }

    /// Standard output without its last line break. `action` completes "Could not …".
    pub async fn text(self, action: &str) -> Result<String> {
        Ok(self.run(action).await?.text())
    }

    /// For `-z` output.
    pub async fn fields(self, action: &str) -> Result<Vec<Vec<u8>>> {
        let output = self.run(action).await?;
        Ok(output.stdout.split(|byte| *byte == 0).filter(|field| !field.is_empty()).map(Vec::from).collect())
    }

    /// For commands whose exit code 1 means "no" or "none".
    pub async fn maybe(self, action: &str) -> Result<Option<String>> {
        let (output, limit) = (self.output().await?, self.limit);
        match output.code() {
            Some(0) => Ok(Some(output.text())),
            Some(1) => Ok(None),
            _ => Err(failure(action, &output, limit)),
        }
    }

    pub async fn run(self, action: &str) -> Result<Output> {
        let output = self.output().await?;
        if output.success() { Ok(output) } else { Err(failure(action, &output, self.limit)) }
    }

    /// Another program's lock is waited out for a few seconds, and never removed.
    pub async fn output(&self) -> Result<Output> {
        if !self.is_confined {
            return self.in_turn(&[]).await;
        }
        let drivers = self.git.call(&self.dir, ["config", "-z", "--get-regexp", DRIVERS]);
        let drivers = Self { env: self.env.clone(), ..drivers }.in_turn(&[]).await?;
        self.in_turn(&overrides(&drivers.text())).await
    }

    /// `options` come before its own arguments.
    async fn in_turn(&self, options: &[String]) -> Result<Output> {
        let lock = match &self.turn {
            Some(what) => {
                let taken = tokio::time::timeout(self.limit, Lock::take(&self.git.lock_file(what))).await;
                let taken = taken.map_err(|_| {
                    Error::failed(format!(
                        "An earlier git command is still running in {}.",
                        self.dir.display()
                    ))
                    .hint("A hook or the signer may be waiting. End it, then try again.")
                })?;
                Some(taken.context("take a turn at git")?)
            }
            None => None,
        };
        let mut output = self.once(options, lock.as_ref()).await;
        for pause in [50, 100, 200, 400, 800, 1600] {
            let locked =
                |output: &Output| !output.success() && output.all_text().contains(".lock': File exists");
            if !output.as_ref().is_ok_and(locked) {
                break;
            }
            tokio::time::sleep(Duration::from_millis(pause)).await;
            output = self.once(options, lock.as_ref()).await;
        }
        lock.inspect(Lock::release);
        match output {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err(self.not_found().into()),
            output => Ok(output.context("run git")?),
        }
    }

    async fn once(&self, options: &[String], lock: Option<&Lock>) -> io::Result<Output> {
        let mut command = Command::frequent("git", &self.git.environment, self.limit)
            .dir(&self.dir)
            .args(options)
            .args(&self.args)
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("GIT_EDITOR", "true")
            // We read a few of git's messages.
            .env("LANGUAGE", "en");
        for (name, value) in &self.env {
            command = command.env(name, value);
        }
        match (&self.input, lock) {
            (Some(input), _) => command.input(input.clone()),
            (None, Some(lock)) => command.holding(lock.share()?),
            (None, None) => command,
        }
        .output()
        .await
    }

    fn not_found(&self) -> Error {
        if self.dir.is_dir() {
            Error::failed("git is not installed, or not on PATH.")
                .hint("Install git, then run `agentboard daemon restart`.")
        } else {
            Error::failed(format!("The folder {} does not exist.", self.dir.display()))
        }
    }
}

/// A list as `-z` has it.
pub(crate) fn ended(fields: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    fields.into_iter().flat_map(|field| [field.as_ref(), b"\0"].concat()).collect()
}

pub(crate) fn failure(action: &str, output: &Output, limit: Duration) -> Failure {
    let printed = text::last_lines(&output.all_text(), 60);
    let cause = match output.status {
        None => format!(
            "git did not finish within {} seconds; a hook or the signer may be waiting",
            limit.as_secs()
        ),
        Some(status) if printed.is_empty() => format!("git or a hook failed without a word ({status})"),
        Some(_) => text::one_line(&gist(&printed), 600),
    };
    let error =
        Error::failed(format!("Could not {action}: {}.", cause.trim_end_matches('.'))).mind_full_disk();
    Failure { error, output: Some(printed).filter(|printed| !printed.is_empty()) }
}

/// Git's own errors, without its advice; or the end of what a hook printed.
fn gist(printed: &str) -> String {
    let errors =
        printed.lines().filter_map(|line| line.strip_prefix("fatal: ").or(line.strip_prefix("error: ")));
    let errors: Vec<&str> = errors.map(|line| line.trim_end_matches(['.', ':'])).collect();
    if errors.is_empty() { text::last_lines(printed, 6) } else { errors.join("; ") }
}
