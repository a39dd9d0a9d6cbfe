//! Running `ssh`.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use agentboard_model::{
    Context, Error, ErrorKind, Result, VERSION,
    host::{Greeting, SshTarget},
    text::{last_lines, one_line},
};
use agentboard_os::{
    command::{Command, Output},
    environment::Environment,
    random_hex,
};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Child,
    time::timeout,
};

use crate::Api;

/// Nobody is there to answer a prompt. A dead link shows within 15 seconds.
const OPTIONS: &str = "-T -a -x -oBatchMode=yes -oStrictHostKeyChecking=yes -oControlMaster=no -oRemoteCommand=none \
    -oConnectTimeout=10 -oServerAliveInterval=5 -oServerAliveCountMax=3";
/// Where `install` puts it is seldom on the PATH of a command that ssh runs.
const AGENTBOARD: &str = r#"it=~/.local/bin/agentboard; test -x "$it" || it=agentboard; "$it""#;
const PATIENCE: Duration = Duration::from_secs(60);
const UPLOAD_PATIENCE: Duration = Duration::from_secs(900);
const SSH_FAILED: i32 = 255;
const NOT_FOUND: i32 = 127;

#[derive(Clone)]
pub struct Ssh {
    /// The host's, on this board.
    pub name: String,
    pub target: SshTarget,
    pub port: Option<u16>,
    pub environment: Environment,
}

/// It closes when it is dropped, or when the daemon dies.
pub struct Tunnel {
    _ssh: Child,
    socket: PathBuf,
}

impl Drop for Tunnel {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.socket);
    }
}

impl Ssh {
    /// Starts its daemon if need be.
    pub async fn greet(&self) -> Result<Greeting> {
        if cfg!(windows) {
            return Err(unreachable(&self.name, "OpenSSH for Windows cannot forward to a private socket")
                .hint("Run agentboard in WSL to use hosts."));
        }
        let output = self.run(&format!("{AGENTBOARD} remote greet"), Vec::new(), PATIENCE).await?;
        // A shell's start-up files may print too.
        let greeting =
            output.text().lines().rev().find_map(|line| serde_json::from_str::<Greeting>(line).ok());
        let cause = match greeting {
            Some(greeting) if greeting.version == VERSION => return Ok(greeting),
            Some(other) => format!("it runs agentboard {:.40}, and this is {VERSION}", other.version),
            None if output.code() == Some(NOT_FOUND) => "agentboard is not installed there".into(),
            None => format!("its agentboard did not start: {}", gist(&output)),
        };
        let Self { name, target, .. } = self;
        Err(unreachable(name, &cause)
            .hint(format!("`agentboard remote add {name} {target} --install` puts this one there.")))
    }

    /// Copies this program there, and restarts its daemon. Its sessions go on.
    pub async fn install(&self, binary: &Path) -> Result<()> {
        let there = self.run("uname -sm", Vec::new(), PATIENCE).await?.text();
        let here = Command::new("uname", &self.environment, PATIENCE)
            .arg("-sm")
            .output()
            .await
            .context("run uname")?
            .text();
        let by_hand = "Install a build for that machine there, on its PATH or as ~/.local/bin/agentboard.";
        if !there.ends_with(&here) {
            return Err(Error::refused(format!(
                "{} is {}, and this program is for {here}.",
                self.name,
                one_line(&there, 80)
            ))
            .hint(by_hand));
        }
        // What is there is replaced only by one that is whole, and runs.
        let script = "mkdir -p ~/.local/bin && cd ~/.local/bin && trap 'rm -f agentboard.$$' EXIT && cat > agentboard.$$ \
            && chmod +x agentboard.$$ && ./agentboard.$$ --version && mv agentboard.$$ agentboard && ./agentboard daemon restart";
        let output =
            self.run(script, fs::read(binary).context("read this program")?, UPLOAD_PATIENCE).await?;
        match output.success() {
            true => Ok(()),
            false => Err(Error::failed(format!("Could not install on {}: {}.", self.name, gist(&output)))
                .hint(by_hand)),
        }
    }

    /// Our end is a socket in a private folder, since any user of this machine could reach a port.
    pub async fn open(
        &self,
        Greeting { port, token, .. }: Greeting,
        sockets: &Path,
    ) -> Result<(Tunnel, Api)> {
        let socket = sockets.join(random_hex(6));
        let forward = format!("-L{}:127.0.0.1:{port}", socket.display());
        let mut ssh =
            self.command(&[forward], "echo linked; exec cat", PATIENCE).converse().context("run ssh")?;
        let mut lines = BufReader::new(ssh.stdout.as_mut().expect("it is piped")).lines();
        let linked = async {
            while !lines.next_line().await.ok()??.ends_with("linked") {}
            Some(())
        };
        timeout(PATIENCE, linked)
            .await
            .ok()
            .flatten()
            .ok_or_else(|| unreachable(&self.name, "ssh did not open a tunnel"))?;
        let api = Api::new(&self.name, socket.clone(), port, token)?;
        Ok((Tunnel { _ssh: ssh, socket }, api))
    }

    /// For git: the command that stands for `ssh`, and the address of a repository there.
    pub fn for_git(&self, repository: &Path) -> (String, String) {
        (format!("ssh {}", self.options().join(" ")), format!("{}:{}", self.target, repository.display()))
    }

    /// It fails only if the script did not get to run.
    async fn run(&self, script: &str, input: Vec<u8>, limit: Duration) -> Result<Output> {
        let output = self.command(&[], script, limit).input(input).output().await.map_err(|cause| {
            unreachable(&self.name, &format!("ssh could not be run: {cause}"))
                .hint("Install OpenSSH's client.")
        })?;
        if output.code().is_some_and(|code| code != SSH_FAILED) {
            return Ok(output);
        }
        let by_hand =
            format!("ssh {}{}", self.port.map_or(String::new(), |port| format!("-p {port} ")), self.target);
        let (cause, hint) = match gist(&output) {
            _ if output.all_text().contains("IDENTIFICATION HAS CHANGED") => (
                "its host key has changed".into(),
                format!("Find out why before you go on; `{by_hand}` says more."),
            ),
            cause if cause.contains("Host key verification failed") => (
                "its host key is not known".into(),
                format!("Run `{by_hand}` once, to check the key and accept it."),
            ),
            cause => (cause, format!("See that `{by_hand}` gets in without asking for anything.")),
        };
        Err(unreachable(&self.name, &cause).hint(hint))
    }

    /// The script is for `sh`, whatever the user's shell there.
    fn command(&self, more: &[String], script: &str, limit: Duration) -> Command {
        let line = format!("sh -c {}", shell_words::quote(script));
        Command::new("ssh", &self.environment, limit).args(self.options()).args(more).args([
            "--",
            &self.target.to_string(),
            &line,
        ])
    }

    fn options(&self) -> Vec<String> {
        OPTIONS
            .split_whitespace()
            .map(String::from)
            .chain(self.port.map(|port| format!("-p{port}")))
            .collect()
    }
}

fn gist(output: &Output) -> String {
    match output.status {
        Some(_) => {
            let last = last_lines(&output.all_text(), 3);
            one_line(
                &Vec::from_iter(last.lines().map(|line| line.trim().trim_end_matches('.'))).join("; "),
                400,
            )
        }
        None => "there was no answer in time".into(),
    }
}

pub(crate) fn unreachable(name: &str, cause: &str) -> Error {
    Error::new(
        ErrorKind::Unavailable,
        format!("The host {name} is unreachable: {}.", cause.trim_end_matches('.')),
    )
}
