//! Streamable HTTP, for an agent to which we can only give a command. Each message is one POST.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Read},
    sync::Arc,
    thread,
    time::Duration,
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use ureq::{Body, http::Response};

use super::{MAX_LINE_BYTES, failure, is_request, messages, tell_agent};

const SESSION: &str = "mcp-session-id";
const PATIENCE: Duration = Duration::from_secs(30);

struct Remote {
    http: ureq::Agent,
    url: String,
    headers: Mutex<BTreeMap<String, String>>,
    /// The agent's `initialize`, for when the server has forgotten us.
    greeting: Mutex<Value>,
}

pub fn run(url: &str, headers: &BTreeMap<String, String>) {
    // A redirect would take the headers elsewhere.
    let http = ureq::Agent::config_builder().max_redirects(0).timeout_connect(Some(PATIENCE));
    let remote = Arc::new(Remote {
        http: http.build().into(),
        url: url.into(),
        headers: headers.clone().into(),
        greeting: Mutex::default(),
    });
    for message in messages(io::stdin()) {
        if !is_request(&message) {
            let _ = remote.post(&message);
            continue;
        }
        let remote = remote.clone();
        thread::spawn(move || match remote.post(&message) {
            Ok(true) => {}
            Ok(false) => tell_agent(&failure(&message["id"], "The server gave no answer.")),
            Err(cause) => tell_agent(&failure(&message["id"], &format!("The server failed: {cause}."))),
        });
    }
}

impl Remote {
    /// Returns whether an answer came.
    fn post(&self, message: &Value) -> Result<bool, ureq::Error> {
        if message["method"] == "initialize" {
            *self.greeting.lock() = message.clone();
            self.headers.lock().remove(SESSION);
        }
        let session = self.headers.lock().get(SESSION).cloned();
        let response = match self.send(message) {
            Err(ureq::Error::StatusCode(404)) if session.is_some() => {
                self.greet_again(session).and_then(|()| self.send(message))
            }
            sent => sent,
        }?;
        let is_stream = response.body().mime_type() == Some("text/event-stream");
        let (body, mut data) = (response.into_body().into_reader().take(MAX_LINE_BYTES), String::new());
        for line in BufReader::new(body).lines() {
            match line? {
                line if !is_stream => data += &line,
                line if !line.is_empty() => data += line.strip_prefix("data:").unwrap_or_default(),
                _ if self.pass_on(&std::mem::take(&mut data), message) => return Ok(true),
                _ => {}
            }
        }
        Ok(self.pass_on(&data, message))
    }

    fn send(&self, message: &Value) -> Result<Response<Body>, ureq::Error> {
        // A tool may take any time, but all that follows waits for a notification.
        let patience = (!is_request(message)).then_some(PATIENCE);
        let request = self.http.post(&self.url).config().timeout_global(patience).build();
        let request = request.header("accept", "application/json, text/event-stream");
        let request = self.headers.lock().iter().fold(request, |it, (name, value)| it.header(name, value));
        let response = request.content_type("application/json").send(message.to_string())?;
        if let Some(session) = response.headers().get(SESSION).and_then(|it| it.to_str().ok()) {
            self.headers.lock().insert(SESSION.into(), session.into());
        }
        Ok(response)
    }

    /// Unless another call has, since that session ended.
    fn greet_again(&self, ended: Option<String>) -> Result<(), ureq::Error> {
        let greeting = self.greeting.lock();
        if self.headers.lock().get(SESSION) != ended.as_ref() {
            return Ok(());
        }
        let ended = self.headers.lock().remove(SESSION);
        // With the old one back, the next call tries this again.
        self.send(&greeting)
            .inspect_err(|_| self.headers.lock().extend(ended.map(|it| (SESSION.into(), it))))?;
        self.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).map(drop)
    }

    /// Returns whether it answers the request.
    fn pass_on(&self, data: &str, request: &Value) -> bool {
        let Ok(message) = serde_json::from_str::<Value>(data) else { return false };
        if let Some(version) = message["result"]["protocolVersion"].as_str() {
            self.headers.lock().insert("mcp-protocol-version".into(), version.into());
        }
        tell_agent(&message);
        message["id"] == request["id"] && message["method"].is_null()
    }
}
