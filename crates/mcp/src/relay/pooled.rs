//! A session's side of a pool. When the pool or its server has crashed, the calls under way fail, and the next one
//! starts both again. No call is ever repeated, since it may have taken effect.

use std::{
    env,
    io::{self, BufRead, BufReader},
    path::Path,
    process::Stdio,
    sync::Arc,
    thread,
    time::Duration,
};

use agentboard_model::McpDefinition;
use agentboard_os::{command, environment::Environment, socket::Stream};
use parking_lot::Mutex;
use serde_json::Value;

use super::{failure, is_request, messages, send, tell_agent};

/// The id under which a new pool is greeted as the old one was. The agent is not told of its answer.
const GREETING: &str = "agentboard-greeting";
const ATTEMPTS: usize = 200;

struct Link {
    stream: Stream,
    /// The ids of the calls under way. None once it is broken.
    open: Arc<Mutex<Option<Vec<Value>>>>,
}

pub fn run(file: &Path, server: &McpDefinition, socket: &Path) {
    let (mut link, mut greeting): (Option<Link>, Option<Value>) = (None, None);
    for message in messages(io::stdin()) {
        if message["method"] == "initialize" {
            greeting = None;
        }
        if !link.as_ref().is_some_and(|link| link.send(&message)) && is_request(&message) {
            match connect(file, server, socket).and_then(|stream| Link::open(stream, greeting.as_ref())) {
                Ok(new) if new.send(&message) => link = Some(new),
                Ok(_) => tell_agent(&failure(&message["id"], "The server ended as it started.")),
                Err(cause) => tell_agent(&failure(
                    &message["id"],
                    &format!("The server could not be started: {cause}."),
                )),
            }
        }
        if message["method"] == "initialize" {
            greeting.insert(message)["id"] = GREETING.into();
        }
    }
}

impl Link {
    fn open(stream: Stream, greeting: Option<&Value>) -> io::Result<Self> {
        greeting.map_or(Ok(()), |greeting| send(&stream, greeting))?;
        let link = Self { stream, open: Arc::new(Mutex::new(Some(Vec::new()))) };
        let (stream, open) = (link.stream.try_clone()?, link.open.clone());
        thread::spawn(move || {
            for message in messages(stream).filter(|message| message["id"] != GREETING) {
                open.lock().iter_mut().for_each(|open| open.retain(|id| *id != message["id"]));
                tell_agent(&message);
            }
            let unanswered = open.lock().take();
            for id in unanswered.into_iter().flatten() {
                tell_agent(&failure(
                    &id,
                    "The server ended before it answered. The next call starts it again.",
                ));
            }
        });
        Ok(link)
    }

    /// False if it was broken before. If it breaks now, its reader tells the agent.
    fn send(&self, message: &Value) -> bool {
        match &mut *self.open.lock() {
            Some(open) => open.extend(is_request(message).then(|| message["id"].clone())),
            None => return false,
        }
        let _ = send(&self.stream, message);
        true
    }
}

fn connect(file: &Path, server: &McpDefinition, socket: &Path) -> io::Result<Stream> {
    for attempt in 0..ATTEMPTS {
        if let Ok(stream) = Stream::connect(socket) {
            return Ok(stream);
        } else if attempt > 0 {
            // Another is just starting or ending.
            thread::sleep(Duration::from_millis(50));
        }
        // Through a shell, so that it is no child of ours: some agents end all of those.
        let mut pool = command::detached(Environment::current().sh(), &Environment::default());
        pool.args(["-c", r#""$0" pool "$1" &"#])
            .arg(env::current_exe()?)
            .arg(file)
            .envs(&server.env)
            .env(super::pool::MARK, socket);
        let mut shell = pool.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let verdict = shell.stdout.take().and_then(|output| BufReader::new(output).lines().next());
        shell.wait()?;
        if let Some(cause) = verdict.transpose()?.filter(|cause| !cause.is_empty()) {
            return Err(io::Error::other(cause));
        }
    }
    Err(io::ErrorKind::TimedOut.into())
}
