//! Showing a session in this terminal, and passing keys to it, until Ctrl+Q.

use std::{
    io::{self, IsTerminal, Read, Write},
    process::Command,
    sync::Arc,
    thread,
};

use agentboard_client::{Client, Keys, Screen, variable};
use agentboard_model::{Context, Error, Pane, Result, SessionChange, SessionId, Size};
use agentboard_os::files::canonicalize;
use agentboard_os::{
    signals::{Signal, Signals},
    tty,
};
use agentboard_terminal::RESET_MODES;
use crossterm::terminal;
use tokio::{
    runtime::Handle,
    sync::{Mutex, oneshot},
};

/// Ctrl+Q: plain, in the kitty keyboard protocol (with Caps Lock or Num Lock too), and in xterm's.
const DETACH_KEYS: [&str; 8] = [
    "\x11",
    "\x1b[113;5u",
    "\x1b[113;69u",
    "\x1b[113;133u",
    "\x1b[113;5:1u",
    "\x1b[113;69:1u",
    "\x1b[113;133:1u",
    "\x1b[27;5;113~",
];

#[derive(PartialEq, Eq)]
pub enum End {
    Detached,
    /// The session ended, or the daemon went away.
    Closed,
}

/// Returns with the terminal as it was found, but for the text.
pub fn attach(client: &Client, id: &SessionId) -> Result<End> {
    let session = client.session(id)?;
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Error::refused("Attaching needs a terminal.").hint(format!(
            "In a script, use `agentboard session read {id}` and `agentboard session send {id} TEXT`."
        )));
    }
    if let Some(pane) =
        session.pane.as_ref().filter(|_| session.exit.is_none() && variable("AGENTBOARD_TOKEN").is_none())
    {
        client.change_session(id, &SessionChange { unseen: Some(false), ..SessionChange::default() })?;
        return open_in_tmux(pane).map(|()| End::Detached);
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().context("attach")?;
    let (screen, keys) = runtime.block_on(client.attach(&session, size()))?;
    let _raw = tty::Raw::enter().context("take over the terminal")?;
    // What was on the screen scrolls into this terminal's own history.
    let _ = io::stdout().write_all("\n".repeat(size().rows.into()).as_bytes());
    let end = runtime.block_on(relay(screen, keys));
    let _ = write!(io::stdout(), "{RESET_MODES}\x1b[999H\r\n").and_then(|()| io::stdout().flush());
    end.context("use the terminal")
}

/// Returns when its client detaches or, from inside the same server, at once.
fn open_in_tmux(pane: &Pane) -> Result<()> {
    let around = variable("TMUX").and_then(|it| canonicalize(it.split(',').next()?).ok());
    let mut tmux = Command::new("tmux");
    tmux.arg("-S").arg(&pane.socket);
    if around.is_some() && around == canonicalize(&pane.socket).ok() {
        tmux.args(["switch-client", "-t", &pane.id]);
    } else {
        tmux.args(["attach", "-t", &pane.id]).env_remove("TMUX");
    }
    match tmux.status().context("run tmux")?.success() {
        true => Ok(()),
        false => {
            Err(Error::failed(format!("tmux could not open {}.", pane.name)).hint("It may have been closed."))
        }
    }
}

async fn relay(mut screen: Screen, keys: Keys) -> io::Result<End> {
    let mut signals = Signals::listen(&[Signal::Resize, Signal::Terminate])?;
    let (keys, (detach, detached)) = (Arc::new(Mutex::new(keys)), oneshot::channel());
    let (runtime, keyboard) = (Handle::current(), keys.clone());
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = io::stdin().read(&mut buffer) {
            let end = detach_position(&buffer[..count]);
            // If sending fails, the output's end says why.
            let _ = runtime.block_on(keyboard.blocking_lock().press(buffer[..end.unwrap_or(count)].to_vec()));
            if end.is_some() {
                break;
            }
        }
        detach.send(())
    });
    let show = async {
        while let Some(output) = screen.next().await {
            io::stdout().write_all(&output).and_then(|()| io::stdout().flush())?;
        }
        Ok(End::Closed)
    };
    let follow_size = async {
        let mut told = None;
        while signals.next().await == Signal::Resize {
            let size = size();
            if told.replace(size) != Some(size) {
                let _ = keys.lock().await.resize(size).await;
            }
        }
    };
    tokio::select! {
        end = show => end,
        () = follow_size => Ok(End::Detached),
        _ = detached => Ok(End::Detached),
    }
}

fn detach_position(keys: &[u8]) -> Option<usize> {
    (0..keys.len()).find(|at| DETACH_KEYS.iter().any(|key| keys[*at..].starts_with(key.as_bytes())))
}

pub fn size() -> Size {
    // On Unix, `size` would fall back on running `tput`.
    let size = match cfg!(windows) {
        true => terminal::size(),
        false => terminal::window_size().map(|size| (size.columns, size.rows)),
    };
    size.ok()
        .filter(|(cols, rows)| *cols > 0 && *rows > 0)
        .map_or_else(Size::default, |(cols, rows)| Size { cols, rows })
}
