//! The panes of the user's tmux servers. Nothing here starts a server, or changes or ends anything in one.

mod control;
pub mod mirror;

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use agentboard_os::{command::Command, environment::Environment, process, socket::Stream};

const PATIENCE: Duration = Duration::from_secs(3);

pub struct Listed {
    pub socket: PathBuf,
    pub id: String,
    /// Of its first process.
    pub pid: u32,
    pub session: String,
    /// Such as `1.0`.
    pub place: String,
}

/// Of every server in tmux's own folder of sockets. Without a server, no program is run.
pub async fn panes(environment: &Environment) -> Vec<Listed> {
    if cfg!(windows) {
        return Vec::new();
    }
    let folder = Path::new(environment.get("TMUX_TMPDIR").unwrap_or("/tmp".as_ref()))
        .join(format!("tmux-{}", process::user_id()));
    let sockets = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut panes: Vec<Listed> = Vec::new();
    for socket in sockets.filter(|socket| socket.to_str().is_some() && Stream::connect(socket).is_ok()) {
        let format = "#{pane_id} #{pane_pid} #{window_index}.#{pane_index} #{session_name}";
        let list = Command::frequent("tmux", environment, PATIENCE).args(["-u", "-S"]).arg(&socket);
        let Ok(output) = list.args(["list-panes", "-a", "-F", format]).output().await else { continue };
        for line in output.text().lines() {
            let [id, pid, place, session] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else { continue };
            // A window can be in several sessions.
            if let Some(pid) = pid.parse().ok().filter(|pid| panes.iter().all(|it| it.pid != *pid)) {
                panes.push(Listed {
                    socket: socket.clone(),
                    id: id.into(),
                    pid,
                    session: session.into(),
                    place: place.into(),
                });
            }
        }
    }
    panes
}
