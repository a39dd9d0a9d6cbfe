//! The holder process. It runs one program, and ends when that program and all it started have ended.
//!
//! It has a few plain threads around one lock, and no async runtime, since there is one per session.
//! It never waits for a viewer or for the daemon.

mod connections;
mod keys;
mod mask;
mod program;
mod pump;
mod state;
mod typist;
mod viewers;

use std::{
    fs::File,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use agentboard_model::Exit;
use agentboard_os::{
    files,
    log::CappedLog,
    process::{self, Ended},
    socket::{Listener, Stream},
};
use program::Program;
use state::Shared;

use crate::{
    folder::{Folder, PART_BYTES},
    protocol::{self, Farewell, Launch},
};

/// Prints one line that says whether the program started, then serves until the end.
pub fn run(folder: PathBuf) -> ExitCode {
    let folder = Folder(folder);
    // Its folder may be gone by the end.
    let launch = folder.launch();
    let sockets = launch.as_ref().ok().cloned();
    let started = launch.and_then(|launch| start(&folder, launch));
    let verdict = started.as_ref().map(drop).map_err(io::Error::to_string);
    // The daemon that asked may be gone by now.
    let _ = io::stdout().write_all(&protocol::line(&verdict));
    match started {
        Ok((shared, output_ended)) => finish(&folder, &shared, &output_ended),
        Err(cause) => {
            let exit = Exit::NotStarted(cause.to_string());
            let farewell = Farewell { exit, screen: Default::default(), remains: Default::default() };
            let _ = files::write_private(&folder.farewell_file(), protocol::line(&farewell));
        }
    }
    sockets.iter().for_each(Launch::remove_sockets);
    ExitCode::SUCCESS
}

fn start(folder: &Folder, launch: Launch) -> io::Result<(Arc<Shared>, mpsc::Receiver<()>)> {
    process::adopt_orphans()?;
    let (control, hooks) = (Listener::bind(&launch.control_socket)?, Listener::bind(&launch.hook_socket)?);
    let log = CappedLog::open(&folder.output(), PART_BYTES)?;
    let spool = CappedLog::open(&folder.spool(), PART_BYTES)?;
    File::create_new(folder.started())?;
    let (program, output) = Program::spawn(&launch.spec)?;

    let (to_typist, for_typist) = mpsc::sync_channel(1024);
    let shared = Arc::new(Shared::new(launch, program, spool, to_typist));
    let (announce_end, output_ended) = mpsc::channel();
    spawn(&shared, move |shared| {
        pump::run(shared, output, log);
        drop(announce_end);
    });
    spawn(&shared, move |shared| typist::run(shared, &for_typist));
    spawn(&shared, move |shared| accept(shared, &control, connections::control));
    spawn(&shared, move |shared| accept(shared, &hooks, connections::hook));
    Ok((shared, output_ended))
}

fn accept(shared: &Arc<Shared>, listener: &Listener, serve: fn(&Arc<Shared>, Stream) -> io::Result<()>) {
    for stream in listener.incoming().flatten() {
        // A client that hangs up or talks nonsense concerns only itself.
        spawn(shared, move |shared| drop(serve(shared, stream)));
    }
}

fn spawn(shared: &Arc<Shared>, work: impl FnOnce(&Arc<Shared>) + Send + 'static) {
    let shared = Arc::clone(shared);
    thread::spawn(move || work(&shared));
}

fn finish(folder: &Folder, shared: &Shared, output_ended: &mpsc::Receiver<()>) {
    let ended = process::wait_for_child(shared.pid);
    shared.end_program();
    shared.launch.spec.tidy_up();
    if cfg!(windows) {
        shared.close_terminal();
    }
    // A spared process may keep the terminal open.
    let _ = output_ended.recv_timeout(Duration::from_secs(2));
    shared.let_typing_end();
    let exit = match ended {
        Ok(Ended::Code(code)) => Exit::Code(code),
        Ok(Ended::Signal(number)) => Exit::Signal(number.to_string()),
        Err(_) => Exit::Lost,
    };
    let farewell = protocol::line(&shared.end(exit));
    // On a full disk the holder stays, and tells the exit to whoever looks, until there is room.
    while files::write_private(&folder.farewell_file(), &farewell).is_err() && folder.path().exists() {
        thread::sleep(Duration::from_secs(1));
    }
    shared.let_viewers_catch_up();
}
