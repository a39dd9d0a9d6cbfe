//! The one way to run a program and collect what it prints.
//!
//! A command is an argument list with exactly the environment it is given. It runs in a session of its
//! own: it has no terminal to prompt on, it survives us, and a timeout ends its children too.

use std::{
    ffi::OsStr,
    fs::File,
    io,
    path::Path,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    process::Child,
    sync::watch,
    time::{sleep, timeout},
};

use crate::{
    environment::Environment,
    process::{self, Force},
};

/// The most that is kept of each output stream.
const MAX_OUTPUT_BYTES: usize = 256 << 20;

pub struct Command {
    inner: std::process::Command,
    input: Vec<u8>,
    limit: Duration,
}

#[derive(Debug)]
pub struct Output {
    /// None when it ran out of time.
    pub status: Option<ExitStatus>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Output {
    pub fn success(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    pub fn code(&self) -> Option<i32> {
        self.status?.code()
    }

    /// Standard output without its last line break.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).trim_end_matches('\n').to_owned()
    }

    /// Both streams, to show a person.
    pub fn all_text(&self) -> String {
        format!("{}\n{}", self.text(), String::from_utf8_lossy(&self.stderr)).trim().to_owned()
    }
}

impl Command {
    pub fn new(program: impl AsRef<OsStr>, environment: &Environment, limit: Duration) -> Self {
        Self::piped(detached(program, environment), limit)
    }

    /// For a program that runs often. A new session takes a `fork`, which costs the daemon more than most git
    /// commands do; and where we have no terminal, a process group keeps it as far apart.
    pub fn frequent(program: &str, environment: &Environment, limit: Duration) -> Self {
        let path = environment.find(program);
        let path = path.filter(|_| cfg!(unix) && File::open("/dev/tty").is_err());
        let Some(path) = path else { return Self::new(program, environment, limit) };
        let mut inner = bare(path, environment);
        process::in_own_group(&mut inner);
        Self::piped(inner, limit)
    }

    fn piped(mut inner: std::process::Command, limit: Duration) -> Self {
        inner.stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { inner, input: Vec::new(), limit }
    }

    #[must_use]
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    #[must_use]
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.inner.args(args);
        self
    }

    #[must_use]
    pub fn dir(mut self, dir: &Path) -> Self {
        self.inner.current_dir(dir).env("PWD", dir);
        self
    }

    #[must_use]
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.inner.env(name, value);
        self
    }

    #[must_use]
    pub fn input(mut self, bytes: Vec<u8>) -> Self {
        self.inner.stdin(Stdio::piped());
        self.input = bytes;
        self
    }

    /// Gives the program a locked file as its standard input, so the lock outlives us if the program does.
    #[must_use]
    pub fn holding(mut self, lock: File) -> Self {
        // On Windows a lock cannot be taken back, and what the program leaves running would keep it.
        if cfg!(unix) {
            self.inner.stdin(lock);
        }
        self
    }

    /// Starts a program to talk to over its standard streams. It is killed when the child is dropped.
    pub fn converse(mut self) -> io::Result<Child> {
        self.inner.stdin(Stdio::piped()).stderr(Stdio::null());
        tokio::process::Command::from(self.inner).kill_on_drop(true).spawn()
    }

    pub async fn output(self) -> io::Result<Output> {
        let mut child = tokio::process::Command::from(self.inner).spawn()?;
        let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (announce, ended) = watch::channel(false);
        let feed = async {
            if let Some(mut stdin) = stdin {
                // A program may end without reading its input; its exit status tells whether that matters.
                let _ = timeout(self.limit, stdin.write_all(&self.input)).await;
            }
        };
        let wait = async {
            let status = wait_or_end(&mut child, self.limit).await;
            announce.send_replace(true);
            status
        };
        let ((), status, stdout, stderr) =
            tokio::join!(feed, wait, collect(stdout, ended.clone()), collect(stderr, ended));
        Ok(Output { status: status?, stdout: stdout?, stderr: stderr? })
    }
}

/// A command that runs in `/`, in a session of its own, with no input and only this environment.
pub fn detached(program: impl AsRef<OsStr>, environment: &Environment) -> std::process::Command {
    let mut command = bare(program, environment);
    process::detach(&mut command);
    command
}

/// For a program with no runtime. Whether it succeeded; at the limit it is killed.
pub fn run_within(command: &mut std::process::Command, limit: Duration) -> io::Result<bool> {
    let mut child = command.stdin(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let began = std::time::Instant::now();
    // Waiting with a limit would take SIGCHLD, which a holder needs for itself.
    while began.elapsed() < limit {
        match child.try_wait()? {
            Some(status) => return Ok(status.success()),
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    child.kill().and_then(|()| child.wait()).map(|_| false)
}

fn bare(program: impl AsRef<OsStr>, environment: &Environment) -> std::process::Command {
    let mut command = std::process::Command::new(program);
    // Without it, no Windows program can use the network or a random number.
    command.env_clear().envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
    command.envs(environment.iter()).current_dir("/").stdin(Stdio::null());
    command
}

async fn wait_or_end(child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
    if let Ok(status) = timeout(limit, child.wait()).await {
        return status.map(Some);
    }
    if let Some(group) = child.id() {
        // Asking comes first, so that git can remove its lock files.
        process::end_group(group, Force::Ask);
        sleep(Duration::from_millis(500)).await;
        process::end_group(group, Force::Kill);
    }
    child.wait().await.map(|_| None)
}

/// Reads to the end, or until shortly after the program's: a child it left behind may keep the pipe open.
async fn collect(
    stream: Option<impl AsyncRead + Unpin>,
    mut ended: watch::Receiver<bool>,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let Some(mut stream) = stream else { return Ok(bytes) };
    let abandoned = async {
        let _ = ended.wait_for(|ended| *ended).await;
        sleep(Duration::from_millis(500)).await;
    };
    tokio::pin!(abandoned);
    loop {
        bytes.reserve(16 << 10);
        tokio::select! {
            biased;
            read = stream.read_buf(&mut bytes) => if read? == 0 { return Ok(bytes) },
            () = &mut abandoned => return Ok(bytes),
        }
        if bytes.len() > MAX_OUTPUT_BYTES {
            return Err(io::Error::other("it printed more than the limit of 256 MiB"));
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::process::{Pid, Signal};

    use super::*;

    async fn shell(line: &str, limit: Duration) -> Output {
        Command::new("/bin/sh", &Environment::default(), limit).args(["-c", line]).output().await.unwrap()
    }

    #[tokio::test]
    async fn a_child_that_keeps_the_pipe_open_does_not_hold_up_the_result() {
        let output = shell("/bin/sleep 600 & echo $!", Duration::from_secs(60)).await;
        assert!(output.success());
        let child = Pid::from_raw(output.text().parse().unwrap()).unwrap();
        rustix::process::kill_process(child, Signal::KILL).expect("the child was still running");
    }

    #[tokio::test]
    async fn a_program_that_ignores_sigterm_is_still_ended_at_its_limit() {
        let output = shell("trap '' TERM; /bin/sleep 600", Duration::from_millis(200)).await;
        assert_eq!(output.status, None);
    }
}
