//! `agentboard relay FILE`: what an agent runs for one of the user's MCP servers. It becomes that server, or passes
//! its messages to a pool or over HTTP. None of this needs the daemon.

mod http;
mod multiplexer;
pub mod pool;
mod pooled;

use std::{
    fs,
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::Command,
};

use agentboard_model::{Context, McpDefinition, Relayed, Result};
use agentboard_os::{environment::Environment, process, shim};
use serde_json::{Value, json};

const MAX_LINE_BYTES: u64 = 64 << 20;

pub fn run(file: &Path) -> Result<()> {
    // Gemini CLI runs the relay of every server, in every session.
    if !file.exists() {
        return crate::server::serve_tools(Vec::new());
    }
    let Relayed { definition, pool } = read(file).context("read the server's definition")?;
    match (&definition.url, pool) {
        (Some(url), _) => http::run(url, &definition.headers),
        (None, Some(socket)) => pooled::run(file, &definition, &socket),
        (None, None) => {
            let failure = match server(&definition) {
                Ok(mut server) => process::become_command(server.envs(&definition.env)),
                Err(cause) => cause,
            };
            return Err(failure).context(format!("run {}", definition.command[0]));
        }
    }
    Ok(())
}

fn server(definition: &McpDefinition) -> io::Result<Command> {
    let line = shim::unwrapped(definition.command.clone(), &Environment::current())?;
    let mut server = Command::new(&line[0]);
    server.args(&line[1..]);
    Ok(server)
}

fn read(file: &Path) -> io::Result<Relayed> {
    Ok(serde_json::from_slice(&fs::read(file)?)?)
}

/// A line that is no message is passed over.
fn messages(stream: impl Read) -> impl Iterator<Item = Value> {
    let mut reader = BufReader::new(stream);
    let next = move || {
        let mut line = Vec::new();
        (reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()? > 0).then_some(line)
    };
    std::iter::from_fn(next).flat_map(|line| serde_json::from_slice::<Value>(&line)).filter(Value::is_object)
}

fn send(mut stream: impl Write, message: &Value) -> io::Result<()> {
    stream.write_all(format!("{message}\n").as_bytes()).and_then(|()| stream.flush())
}

/// An agent that has gone closes our input too.
fn tell_agent(message: &Value) {
    let _ = send(io::stdout().lock(), message);
}

fn is_request(message: &Value) -> bool {
    message["method"].is_string() && !message["id"].is_null()
}

fn failure(id: &Value, cause: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": -32603, "message": cause}})
}
