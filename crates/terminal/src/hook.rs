//! The program that an agent runs as its hook.

use std::{
    env,
    io::{self, BufReader, Read, Write},
    time::Duration,
};

use agentboard_os::{process, socket::Stream};

use crate::protocol::{self, HOOK_SOCKET_VARIABLE, HookCall, MAX_LINE_BYTES};

/// Passes standard input to the session's holder, and prints its answer.
///
/// It cannot fail: to an agent a hook's exit code is a verdict, and 2 would block the user's prompt.
pub fn run(wait: Option<Duration>) {
    let _ = report(wait);
}

fn report(wait: Option<Duration>) -> io::Result<()> {
    let mut payload = String::new();
    io::stdin().take(MAX_LINE_BYTES / 2).read_to_string(&mut payload)?;
    io::stdout().write_all(answer(send(process::parent_id(), payload, wait)?)?.as_bytes())
}

/// The same for a program that reports for itself. Closing the stream gives up waiting.
pub fn call(payload: String, wait: Option<Duration>) -> io::Result<Stream> {
    send(std::process::id(), payload, wait)
}

pub fn answer(holder: Stream) -> io::Result<String> {
    protocol::read_line(&mut BufReader::new(holder))
}

fn send(sender: u32, payload: String, wait: Option<Duration>) -> io::Result<Stream> {
    let mut holder = Stream::connect(env::var_os(HOOK_SOCKET_VARIABLE).ok_or(io::ErrorKind::NotFound)?)?;
    holder.write_all(&protocol::line(&HookCall { sender, payload, wait })).map(|()| holder)
}
