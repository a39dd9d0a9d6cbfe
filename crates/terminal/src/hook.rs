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
    let Some(socket) = env::var_os(HOOK_SOCKET_VARIABLE) else { return Ok(()) };
    let mut holder = Stream::connect(socket)?;
    holder.write_all(&protocol::line(&HookCall { sender: process::parent_id(), payload, wait }))?;
    let reply: String = protocol::read_line(&mut BufReader::new(holder))?;
    io::stdout().write_all(reply.as_bytes())
}
