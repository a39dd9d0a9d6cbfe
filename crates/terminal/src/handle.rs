//! The daemon's side of a holder.

use std::{
    ffi::OsString,
    fs::File,
    io,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use agentboard_model::{Exit, Key, MessageId, Viewing};
use agentboard_os::{
    command,
    environment::Environment,
    files,
    lock::{self, Lock},
    log::{self, CappedLog},
    process,
    socket::{self, AsyncStream},
};
use serde::de::DeserializeOwned;
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt, WriteHalf},
    task::spawn_blocking,
    time::{sleep, timeout},
};

use crate::{
    Emulator,
    folder::Folder,
    protocol::{self, Guard, HOOK_SOCKET_VARIABLE, Launch, Look, Ping, Request, Spec, Text, ViewerInput},
};

/// How long a holder that has its lock may take to answer. It allows for one that is just starting or ending.
const PATIENCE: Duration = Duration::from_secs(30);
const RETRY: Duration = Duration::from_millis(10);

#[derive(Debug, Clone)]
pub struct Holder {
    folder: Folder,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    NotStarted,
    Running,
    Ended,
}

impl Holder {
    pub fn at(folder: PathBuf) -> Self {
        Self { folder: Folder(folder) }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn presence(&self) -> Presence {
        if File::open(self.folder.lock()).is_ok_and(|file| lock::is_held(&file)) {
            Presence::Running
        } else if self.folder.started().exists() {
            Presence::Ended
        } else {
            Presence::NotStarted
        }
    }

    /// Fails if a newer agentboard has started it. Such a one is never asked, read or ended.
    pub fn require_known(&self) -> io::Result<()> {
        match self.folder.version().filter(|version| *version > protocol::VERSION.into()) {
            Some(version) => {
                Err(io::Error::other(format!("its holder has protocol {version}, from a newer agentboard")))
            }
            None => Ok(()),
        }
    }

    /// Where among `sockets` it will listen for hooks.
    pub fn hook_socket(&self, sockets: &Path) -> PathBuf {
        sockets
            .join(format!("{:.12}.hook", agentboard_os::digest(self.folder().as_os_str().as_encoded_bytes())))
    }

    /// Starts the program, unless this folder's has been started before. `binary` is under `bin/<build>/`.
    pub async fn start(
        &self,
        binary: &Path,
        sockets: &Path,
        spec: Spec,
        environment: &Environment,
    ) -> io::Result<()> {
        files::create_private_dir(self.folder())?;
        let lock = Lock::take(&self.folder.lock()).await?;
        if self.folder.started().exists() {
            return Ok(());
        }
        let hook_socket = self.hook_socket(sockets);
        let launch = Launch {
            version: protocol::VERSION,
            spec,
            control_socket: hook_socket.with_extension("control"),
            hook_socket,
            spared: binary.ancestors().nth(2).unwrap_or(binary).to_owned(),
        };
        // A holder that failed or was killed as it started has left them.
        launch.remove_sockets();
        let _ = std::fs::remove_file(self.folder.farewell_file());
        files::write_private(&self.folder.launch_file(), protocol::line(&launch))?;

        let mut holder = command::detached(binary, environment);
        holder.arg("holder").arg(self.folder()).env(HOOK_SOCKET_VARIABLE, &launch.hook_socket);
        // The lock passes to the holder as its standard input, so it is never free in between.
        holder.stdin(lock.share()?).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut holder = tokio::process::Command::from(holder).spawn()?;
        let verdict = holder.stdout.take().map(tokio::io::BufReader::new);
        tokio::spawn(async move { holder.wait().await });
        let mut line = String::new();
        if let Some(mut verdict) = verdict {
            tokio::io::AsyncBufReadExt::read_line(&mut verdict, &mut line).await?;
        }
        let verdict: Result<(), String> =
            serde_json::from_str(&line).unwrap_or(Err("its holder crashed".into()));
        verdict.map_err(io::Error::other)
    }

    /// The present state, with the signals after `after`. It works on a holder that has ended, too.
    pub async fn look(&self, after: u64) -> io::Result<Look> {
        if let Some(look) = self.ask(&Request::Look { after }).await? {
            return Ok(look);
        }
        let (exit, screen) = match self.folder.farewell() {
            Some(farewell) => (farewell.exit, farewell.screen),
            None => {
                self.end_strays().await?;
                (Exit::Lost, Default::default())
            }
        };
        Ok(Look { exit: Some(exit), screen, signals: self.folder.spooled_after(after), ..Look::default() })
    }

    pub async fn watch(&self) -> io::Result<Pings> {
        self.connect(&Request::Watch).await.map(Pings)
    }

    /// Returns once the holder has ended.
    pub async fn ended(&self) -> io::Result<()> {
        if let Some(mut pings) = self.connect(&Request::Watch).await? {
            let _ = tokio::io::copy(&mut pings, &mut tokio::io::sink()).await;
        }
        Ok(())
    }

    /// `count` lines of plain text, ending `skip` lines before the last.
    pub async fn read(&self, count: usize, skip: usize) -> io::Result<String> {
        let kept = self.ask(&Request::Read).await?.or_else(|| Some(self.folder.farewell()?.remains.text));
        let Text { mut lines, cut, size } = kept.unwrap_or(Text { cut: true, ..Text::default() });
        let wanted = count.saturating_add(skip);
        if cut && lines.len() < wanted && self.folder.output().exists() {
            let log = self.folder.output();
            lines = spawn_blocking(move || Emulator::replay(&CappedLog::read(&log), size, wanted)).await?;
        }
        let end = lines.len().saturating_sub(skip);
        Ok(lines[end.saturating_sub(count)..end].join("\n"))
    }

    /// Deletes its logs if it ended at least so long ago. Its last screen stays.
    pub fn forget_output(&self, age: Duration) {
        // One that was killed, as by a restart of the machine, has left no farewell.
        let is_lost = !self.folder.farewell_file().exists() && self.presence() == Presence::Ended;
        let sign = if is_lost { self.folder.lost() } else { self.folder.farewell_file() };
        if is_lost {
            let _ = File::create_new(&sign);
        }
        let ended = sign.metadata().and_then(|file| file.modified());
        if ended.is_ok_and(|ended| ended.elapsed().is_ok_and(|since| since >= age)) {
            let logs = [self.folder.output(), self.folder.spool()];
            logs.into_iter()
                .flat_map(|log| [log::older(&log), log])
                .for_each(|it| drop(std::fs::remove_file(it)));
        }
    }

    /// A snapshot and then the live output, and the way to type. None once the program has ended.
    pub async fn attach(&self, viewing: Viewing) -> io::Result<Option<(impl AsyncRead + use<>, Keyboard)>> {
        let halves = self.connect(&Request::Attach(viewing)).await?.map(tokio::io::split);
        Ok(halves.map(|(output, input)| (output, Keyboard(input))))
    }

    /// What paints the last screen of a program that has ended.
    pub fn last_screen(&self) -> String {
        self.folder.farewell().map(|farewell| farewell.remains.snapshot).unwrap_or_default()
    }

    /// False once the program has ended.
    pub async fn keys(&self, keys: Vec<Key>) -> io::Result<bool> {
        Ok(self.ask(&Request::Keys(keys)).await? == Some(true))
    }

    /// False when the guard no longer holds. What came of it is told by signals.
    pub async fn type_message(&self, id: MessageId, parts: Vec<String>, guard: Guard) -> io::Result<bool> {
        Ok(self.ask(&Request::Type { id, parts, guard }).await? == Some(true))
    }

    /// False when the guard no longer holds.
    pub async fn press(&self, keys: &str, guard: Guard) -> io::Result<bool> {
        Ok(self.ask(&Request::Press { keys: keys.into(), guard }).await? == Some(true))
    }

    /// False when that hook no longer waits.
    pub async fn answer(&self, seq: u64, reply: String, label: &str) -> io::Result<bool> {
        Ok(self.ask(&Request::Answer { seq, reply, label: label.into() }).await? == Some(true))
    }

    /// Returns once the program and all that it started are gone.
    pub async fn stop(&self) -> io::Result<()> {
        self.require_known()?;
        // The holder says nothing: the connection closes when it exits.
        let asked = self.ask::<()>(&Request::Stop).await;
        if asked.is_err() || (self.presence() == Presence::Ended && self.folder.farewell().is_none()) {
            self.end_strays().await?;
        }
        Ok(())
    }

    /// Leaves nothing of one whose program has ended. It may have been killed since, while it waited for room.
    pub fn remove(&self) {
        self.folder.launch().iter().for_each(Launch::remove_sockets);
        let _ = std::fs::remove_dir_all(self.folder());
    }

    /// For a holder that was killed, or that we cannot talk to. It and its descendants all name its socket.
    async fn end_strays(&self) -> io::Result<()> {
        let Ok(launch) = self.folder.launch() else { return Ok(()) };
        let mut mark = OsString::from(format!("{HOOK_SOCKET_VARIABLE}="));
        mark.push(&launch.hook_socket);
        launch.remove_sockets();
        spawn_blocking(move || process::end_marked(&mark)).await?;
        Ok(spawn_blocking(move || launch.spec.tidy_up()).await?)
    }

    /// None when no holder runs.
    async fn ask<T: DeserializeOwned>(&self, request: &Request) -> io::Result<Option<T>> {
        patiently(async {
            while let Some(mut stream) = self.connect(request).await? {
                let mut reply = Vec::new();
                if stream.read_to_end(&mut reply).await.is_ok() && reply.ends_with(b"\n") {
                    return Ok(Some(serde_json::from_slice(&reply)?));
                }
                sleep(RETRY).await;
            }
            Ok(None)
        })
        .await
    }

    /// None when no holder runs.
    async fn connect(&self, request: &Request) -> io::Result<Option<AsyncStream>> {
        self.require_known()?;
        patiently(async {
            while self.presence() == Presence::Running {
                if let Ok(launch) = self.folder.launch()
                    && let Ok(mut stream) = socket::connect(&launch.control_socket).await
                    && stream.write_all(&protocol::line(request)).await.is_ok()
                {
                    return Ok(Some(stream));
                }
                sleep(RETRY).await;
            }
            Ok(None)
        })
        .await
    }
}

async fn patiently<T>(talk: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    timeout(PATIENCE, talk).await.unwrap_or_else(|_| Err(io::Error::other("its holder does not answer")))
}

pub struct Pings(Option<AsyncStream>);

impl Pings {
    /// The most urgent of the pings that have come. The holder's end counts as a signal.
    pub async fn next(&mut self) -> Ping {
        let mut pings = [0; 64];
        let Some(stream) = &mut self.0 else { return Ping::Signal };
        match stream.read(&mut pings).await {
            Ok(count @ 1..) if !pings[..count].contains(&(Ping::Signal as u8)) => Ping::Output,
            _ => Ping::Signal,
        }
    }
}

pub struct Keyboard(WriteHalf<AsyncStream>);

impl Keyboard {
    pub async fn send(&mut self, input: &ViewerInput) -> io::Result<()> {
        self.0.write_all(&protocol::line(input)).await
    }
}
