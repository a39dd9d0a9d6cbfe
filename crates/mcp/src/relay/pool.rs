//! `agentboard pool FILE`: one process of a server, shared over a socket. It ends with that server, or soon after
//! its last session has left.

use std::{
    collections::HashMap,
    fs,
    io::{self, Read, Write},
    path::Path,
    process::Stdio,
    sync::mpsc::{self, Sender},
    thread,
    time::Duration,
};

use agentboard_model::Relayed;
use agentboard_os::{lock::Lock, process, socket::Listener};
use serde_json::Value;

use super::{
    messages,
    multiplexer::{Multiplexer, Party},
    send,
};

/// The variable that a pool and all that it starts have, with a value of their own.
pub(super) const MARK: &str = "AGENTBOARD_POOL";
/// Long enough for a session to be restarted.
const LINGER: Duration = Duration::from_secs(20);

enum Input {
    Joined(u64, Sender<Value>),
    Said(Party, Value),
    Left(Party),
}

/// Prints one line: why it cannot start, or else an empty one.
pub fn run(file: &Path) {
    if let Err(cause) = serve(file) {
        let _ = writeln!(io::stdout(), "{cause}");
    }
}

fn serve(file: &Path) -> io::Result<()> {
    let Relayed { definition, pool: Some(socket) } = super::read(file)? else { return Ok(()) };
    let Some(lock) = Lock::try_take(&socket.with_extension("lock"))? else { return Ok(()) };
    process::adopt_orphans()?;
    let mut server = super::server(&definition)?;
    server.current_dir(definition.env.get("HOME").map_or("/", String::as_str));
    let server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut server =
        server.map_err(|cause| io::Error::other(format!("{}: {cause}", definition.command[0])))?;
    let _ = fs::remove_file(&socket);
    let (listener, (sender, inputs)) = (Listener::bind(&socket)?, mpsc::channel());
    let (input, output) = server.stdin.take().zip(server.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    let mut parties = HashMap::from([(Party::Server, writer(input))]);
    read(Party::Server, output, sender.clone());
    thread::spawn(move || {
        for (number, stream) in (0..).zip(listener.incoming().flatten()) {
            let Ok(copy) = stream.try_clone() else { continue };
            let _ = sender.send(Input::Joined(number, writer(copy)));
            read(Party::Session(number), stream, sender.clone());
        }
    });
    writeln!(io::stdout())?;

    let mut multiplexer = Multiplexer::default();
    while let Some(input) =
        if parties.len() > 1 { inputs.recv().ok() } else { inputs.recv_timeout(LINGER).ok() }
    {
        let outputs = match input {
            Input::Joined(number, writer) => {
                parties.insert(Party::Session(number), writer);
                continue;
            }
            Input::Said(party, message) => multiplexer.take(party, message),
            Input::Left(Party::Server | Party::Sessions) => break,
            Input::Left(party) => {
                parties.remove(&party);
                multiplexer.leave(party)
            }
        };
        for (to, message) in outputs {
            let is_meant = |party: &Party| *party == to || (to == Party::Sessions && *party != Party::Server);
            parties
                .iter()
                .filter(|(party, _)| is_meant(party))
                .for_each(|(_, it)| drop(it.send(message.clone())));
        }
    }
    let _ = fs::remove_file(&socket);
    drop((lock, parties));
    process::end_descendants(server.id(), &socket, MARK);
    server.wait().map(drop)
}

fn read(party: Party, stream: impl Read + Send + 'static, inputs: Sender<Input>) {
    thread::spawn(move || {
        let _ = messages(stream).try_for_each(|message| inputs.send(Input::Said(party, message)));
        let _ = inputs.send(Input::Left(party));
    });
}

/// One that does not read holds up no other.
fn writer(mut stream: impl Write + Send + 'static) -> Sender<Value> {
    let (sender, outbox) = mpsc::channel();
    thread::spawn(move || outbox.iter().try_for_each(|message| send(&mut stream, &message)));
    sender
}
