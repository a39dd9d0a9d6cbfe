//! Finding the daemon, and starting it on demand.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use agentboard_config::{DATABASE_VARIABLE, Home};
use agentboard_model::{Context, DaemonStatus, Error, ErrorKind, Result, VERSION, release::is_newer};
use agentboard_os::files;
use agentboard_os::files::canonicalize;
use agentboard_os::{command, environment::Environment};
use reqwest::Method;

use crate::Client;

const DYING_PATIENCE: Duration = Duration::from_secs(5);
const ANSWER_PATIENCE: Duration = Duration::from_secs(60);
const STOP_PATIENCE: Duration = Duration::from_secs(30);

impl Client {
    /// Starts the daemon if need be, unless a token is given: then no other is used, and nothing is started.
    pub fn connect(warn: fn(String)) -> Result<Self> {
        let began = Instant::now();
        while let Some(client) = Self::find(warn)? {
            // One that has just been killed keeps its lock for a moment.
            if variable("AGENTBOARD_TOKEN").is_some() || began.elapsed() > DYING_PATIENCE {
                return Ok(client);
            }
            match client.request(Method::GET, &["daemon"]).timeout(ANSWER_PATIENCE).send() {
                Ok(_) => return Ok(client),
                Err(cause) if cause.is_timeout() => return Err(frozen()),
                Err(_) => thread::sleep(Duration::from_millis(20)),
            }
        }
        if variable("AGENTBOARD_TOKEN").is_some() {
            return Err(Error::failed(
                "The daemon is not running, and a client with AGENTBOARD_TOKEN starts none.",
            )
            .hint("Run `agentboard daemon start` without that variable."));
        }
        let home = Home::locate()?.create()?;
        Self::as_owner(&home, &start(&home)?, warn)
    }

    /// None when the daemon is not running.
    pub fn find(warn: fn(String)) -> Result<Option<Self>> {
        let (url, token) = (variable("AGENTBOARD_URL"), variable("AGENTBOARD_TOKEN"));
        if let (Some(url), Some(token)) = (&url, &token) {
            // A session outlives its daemon, whose successor may have another port.
            let own = variable("AGENTBOARD_SESSION").and_then(|_| Home::locate().ok()?.running_daemon());
            return Self::new(own.as_ref().map_or(url, |daemon| &daemon.url), token, warn).map(Some);
        }
        let home = Home::locate()?;
        match (home.running_daemon(), url, token) {
            // The owner's token goes to this home's daemon and nowhere else.
            (running, Some(url), _)
                if running.as_ref().is_none_or(|it| {
                    it.url != url.trim_end_matches('/').replace("localhost", "127.0.0.1")
                }) =>
            {
                Err(Error::usage(format!("AGENTBOARD_URL is {url}, which is not this home's daemon."))
                    .hint("Set AGENTBOARD_TOKEN as well, or unset AGENTBOARD_URL."))
            }
            (Some(status), _, Some(token)) => Self::new(&status.url, &token, warn).map(Some),
            (Some(status), _, None) => Self::as_owner(&home, &status, warn).map(Some),
            (None, ..) => Ok(None),
        }
    }

    /// Returns once it has ended. None when it was not running. It works whatever vault the daemon has.
    pub fn stop_daemon(warn: fn(String)) -> Result<Option<DaemonStatus>> {
        let home = Home::locate()?;
        let client = match home.running_daemon().filter(|_| variable("AGENTBOARD_TOKEN").is_none()) {
            Some(status) => Some(Self::new(&status.url, &owner_token(&home)?, warn)?),
            None => Self::find(warn)?,
        };
        let Some(client) = client else { return Ok(None) };
        let (status, began) = (client.ask_daemon_to_stop()?, Instant::now());
        while home.running_daemon().is_some_and(|running| running.pid == status.pid) {
            if began.elapsed() > STOP_PATIENCE {
                return Err(Error::failed("The daemon did not stop.")
                    .hint(format!("End process {}; sessions will go on.", status.pid)));
            }
            thread::sleep(Duration::from_millis(10));
        }
        Ok(Some(status))
    }

    fn as_owner(home: &Home, status: &DaemonStatus, warn: fn(String)) -> Result<Self> {
        if let Some(vault) =
            Home::vault_from_env().filter(|vault| canonicalize(vault).ok().as_ref() != Some(&status.vault))
        {
            let (wanted, open) = (vault.display(), status.vault.display());
            return Err(Error::refused(format!(
                "AGENTBOARD_VAULT is {wanted}, but the running daemon has {open}."
            ))
            .hint("Run `agentboard daemon restart` to switch, or give this vault its own AGENTBOARD_HOME."));
        }
        if let Some(wanted) =
            Home::database_from_env()?.map(|it| it.shown()).filter(|it| *it != status.journal)
        {
            return Err(Error::refused(format!(
                "{DATABASE_VARIABLE} is {wanted}, but the running daemon has {}.",
                status.journal
            ))
            .hint("Unset it; or `agentboard journal move postgres` moves the journal there."));
        }
        if is_newer(VERSION, &status.version) {
            warn(format!(
                "The daemon is still agentboard {}. `agentboard daemon restart` starts {VERSION}; sessions keep running.",
                status.version
            ));
        }
        Self::new(&status.url, &owner_token(home)?, warn)
    }
}

fn frozen() -> Error {
    let process =
        Home::locate().ok().and_then(|home| home.running_daemon()).map(|it| format!("process {}", it.pid));
    Error::new(ErrorKind::TimedOut, "The daemon has not answered for a minute.")
        .hint(format!("End {}, and try again; sessions will go on.", process.as_deref().unwrap_or("it")))
}

/// The daemon prints one line: where it listens, or why it cannot.
fn start(home: &Home) -> Result<DaemonStatus> {
    let mut daemon = command::detached(home.install_binary()?, &Environment::current());
    // With that, it would be ended with the session that has started it.
    daemon.env_remove(agentboard_terminal::HOOK_SOCKET_VARIABLE);
    // It runs in `/`, where a relative path would mean something else.
    daemon
        .env("AGENTBOARD_HOME", home.root())
        .envs(Home::vault_from_env().map(|vault| ("AGENTBOARD_VAULT", vault)));
    // The last words of a crash come only that way. On a full disk it still has to start.
    let log = files::append_private(&home.daemon_log()).map_or_else(|_| Stdio::null(), Stdio::from);
    daemon.args(["daemon", "run", "--detached"]).stdout(Stdio::piped()).stderr(log);
    let mut daemon = daemon.spawn().context("start the daemon")?;
    let verdict = daemon.stdout.take().and_then(|output| BufReader::new(output).lines().next()?.ok());
    thread::spawn(move || daemon.wait());
    verdict.and_then(|line| serde_json::from_str(&line).ok()).unwrap_or_else(|| {
        Err(Error::failed("The daemon ended as it started.").hint("`agentboard daemon logs` may say why."))
    })
}

fn owner_token(home: &Home) -> Result<String> {
    fs::read_to_string(home.owner_token()).context(format!("read {}", home.owner_token().display()))
}

/// Gemini CLI gives a server the reference to a variable that is not set, in place of nothing.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty() && value.strip_prefix('$') != Some(name))
}
