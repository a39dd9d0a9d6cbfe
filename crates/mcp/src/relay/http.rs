//! Streamable HTTP, for an agent to which we can only give a command. Each message is one POST.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Read},
    sync::Arc,
    thread,
    time::Duration,
};

use parking_lot::Mutex;
use serde_json::Value;

use super::{MAX_LINE_BYTES, failure, is_request, messages, tell_agent};

const SESSION: &str = "mcp-session-id";

struct Remote {
    http: ureq::Agent,
    url: String,
    headers: Mutex<BTreeMap<String, String>>,
}

pub fn run(url: &str, headers: &BTreeMap<String, String>) {
    // A redirect would take the headers elsewhere.
    let http = ureq::Agent::config_builder().max_redirects(0).timeout_connect(Some(Duration::from_secs(30)));
    let remote =
        Arc::new(Remote { http: http.build().into(), url: url.into(), headers: headers.clone().into() });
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
        let request = self.http.post(&self.url).header("accept", "application/json, text/event-stream");
        let request = self.headers.lock().iter().fold(request, |it, (name, value)| it.header(name, value));
        let response = request.content_type("application/json").send(message.to_string())?;
        if let Some(session) = response.headers().get(SESSION).and_then(|it| it.to_str().ok()) {
            self.headers.lock().insert(SESSION.into(), session.into());
        }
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
