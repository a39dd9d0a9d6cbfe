//! The agent's process, and everything that the bridge waits for.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read, Write},
    process::{ExitStatus, Stdio},
    sync::mpsc::{self, Sender, SyncSender},
    thread,
    time::Duration,
};

use agentboard_model::status::Decision;
use agentboard_os::{command, environment::Environment};
use serde_json::{Value, json};

use super::Spec;

/// A longer line counts as junk.
const MAX_LINE_BYTES: u64 = 16 << 20;
const COMPLAINTS_KEPT: usize = 8;
/// How long after the agent's end its last output may take. A child of its own may keep the pipes open.
const LAST_OUTPUT: Duration = Duration::from_millis(500);

pub enum Input {
    Message(Value),
    /// A line that is no message.
    Junk(String),
    /// A line of its standard error.
    Complaint(String),
    Exited(io::Result<ExitStatus>),
    Terminal(crossterm::event::Event),
    /// The daemon's answer to the request with this number.
    Decided(u64, Decision),
}

pub struct Wire {
    lines: Sender<String>,
    calls: u64,
    pub complaints: VecDeque<String>,
}

impl Wire {
    pub fn start(spec: &Spec, inputs: &SyncSender<Input>) -> io::Result<Self> {
        // In a session of its own, it cannot reach our terminal.
        let mut agent = command::detached(&spec.command[0], &Environment::current());
        agent.args(&spec.command[1..]).current_dir(&spec.dir);
        let mut agent = agent.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (reading, done) = mpsc::channel::<()>();
        let read = |stream: Option<Box<dyn Read + Send>>, input: fn(String) -> Input| {
            let (inputs, reading) = (inputs.clone(), reading.clone());
            thread::spawn(move || {
                let _ = stream.into_iter().flat_map(lines).try_for_each(|line| inputs.send(input(line)));
                drop(reading);
            });
        };
        read(agent.stdout.take().map(|it| Box::new(it) as _), |line| {
            match serde_json::from_str::<Value>(&line) {
                Ok(message)
                    if message["method"].is_string()
                        || !message["id"].is_null()
                        || message["error"]["code"].is_i64() =>
                {
                    Input::Message(message)
                }
                _ => Input::Junk(line),
            }
        });
        read(agent.stderr.take().map(|it| Box::new(it) as _), Input::Complaint);

        // An agent that does not read must not stop us from reading.
        let ((lines, to_write), input) = (mpsc::channel::<String>(), agent.stdin.take());
        thread::spawn(move || {
            input.map(|mut input| to_write.iter().try_for_each(|it| input.write_all(it.as_bytes())))
        });
        let inputs = inputs.clone();
        thread::spawn(move || {
            let status = agent.wait();
            let _ = done.recv_timeout(LAST_OUTPUT);
            inputs.send(Input::Exited(status))
        });
        Ok(Self { lines, calls: 0, complaints: VecDeque::new() })
    }

    /// Returns the call's id.
    pub fn call(&mut self, method: &str, params: Value) -> u64 {
        self.calls += 1;
        self.send(json!({"id": self.calls, "method": method, "params": params}));
        self.calls
    }

    pub fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        // If the agent has gone, its exit will say so.
        let _ = self.lines.send(format!("{message}\n"));
    }

    pub fn note_complaint(&mut self, line: String) {
        if self.complaints.len() == COMPLAINTS_KEPT {
            self.complaints.pop_front();
        }
        self.complaints.push_back(line);
    }
}

fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(stream);
    let next = move || {
        let mut line = Vec::new();
        let read = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
        (read > 0).then(|| String::from_utf8_lossy(&line).trim().to_owned())
    };
    std::iter::from_fn(next).filter(|line| !line.is_empty())
}
