//! A model that follows a script, served in the wire formats of Anthropic, OpenAI and Google.
//!
//! A script is a list of rules. The first whose text occurs in the user's latest message applies, and each
//! tool result since that message moves it one step on. Where none applies, the model says "OK".

mod anthropic;
mod chat;
mod gemini;
mod mcp;
mod openai;

use std::{path::Path, sync::Arc};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use parking_lot::{Condvar, Mutex};
use serde_json::{Value, json};

use crate::PATIENCE;

/// How agentboard's own questions open. A rule with just this text answers one.
pub const ROUTE: &str = "Route these to-dos";
pub const SPLIT: &str = "Split this text";
const QUESTIONS: [&str; 2] = [ROUTE, SPLIT];

/// What each reply costs: tokens in, more from the cache, and out.
pub const TOKENS: [u64; 3] = [100, 40, 20];

#[derive(Debug, Clone)]
pub enum Step {
    /// Answer, and end the turn.
    Say(&'static str),
    /// Call the shell tool.
    Run(&'static str),
    /// The same, in the way that makes the CLI ask for permission.
    Ask(&'static str),
    /// Call this tool. In its input, `{linked}` is the file that the message links to, and `{question}` the id of one.
    Call(&'static str, Value),
    /// Fail with this HTTP status.
    Error(u16),
    /// Refuse, because the plan's usage limit is reached for so many seconds.
    Limit(u64),
    /// Never answer.
    Hang,
}

/// A request that opened a turn.
#[derive(Debug, Clone)]
pub struct Prompt {
    pub model: String,
    pub text: String,
    /// The whole request, with the conversation so far.
    pub body: String,
}

pub struct ScriptedModel {
    pub url: String,
    script: Arc<Script>,
    _server: tokio::runtime::Runtime,
}

struct Script {
    rules: Vec<(&'static str, Vec<Step>)>,
    folder: Mutex<String>,
    prompts: Mutex<Vec<Prompt>>,
    questions: Mutex<Vec<Prompt>>,
    results: Mutex<Vec<String>>,
    prompted: Condvar,
    /// The number of the one MCP session that is known.
    mcp_session: Mutex<u32>,
}

/// The part of a request that decides the next step.
#[derive(Default)]
struct Turn {
    text: String,
    results: Vec<String>,
}

impl ScriptedModel {
    pub fn start(rules: impl IntoIterator<Item = (&'static str, Vec<Step>)>) -> Self {
        let rules = rules.into_iter().collect();
        let script = Arc::new(Script {
            rules,
            folder: Mutex::default(),
            prompts: Mutex::default(),
            questions: Mutex::default(),
            results: Mutex::default(),
            prompted: Condvar::new(),
            mcp_session: Mutex::default(),
        });
        let router = Router::new()
            .route("/v1/messages", post(anthropic::serve))
            .route("/v1/messages/count_tokens", post(async || Json(json!({"input_tokens": 100}))))
            .route("/v1/responses", post(openai::serve))
            .route("/v1/chat/completions", post(chat::serve))
            .route("/v1beta/models/{call}", post(gemini::serve))
            .route("/mcp", post(mcp::serve))
            // As Ollama and LM Studio list their models.
            .route("/api/tags", get(async || Json(json!({"models": [{"name": "scripted:latest"}]}))))
            .route("/v1/models", get(async || Json(json!({"object": "list", "data": [{"id": "scripted"}]}))))
            .layer(DefaultBodyLimit::disable())
            .with_state(script.clone());
        let server =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = server.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        server.spawn(async { axum::serve(listener, router).await });
        Self { url, script, _server: server }
    }

    /// Says what `{folder}` stands for in a call's input.
    pub fn works_in(&self, folder: &Path) {
        *self.script.folder.lock() = folder.display().to_string();
    }

    /// As an MCP server does when it restarts.
    pub fn forget_mcp_session(&self) {
        *self.script.mcp_session.lock() += 1;
    }

    /// The turns opened by a message that holds `text`.
    pub fn prompts(&self, text: &str) -> Vec<Prompt> {
        self.script.prompts.lock().iter().filter(|prompt| prompt.text.contains(text)).cloned().collect()
    }

    #[track_caller]
    pub fn await_prompt(&self, text: &str) -> Prompt {
        let missing = |prompts: &mut Vec<Prompt>| prompts.iter().all(|prompt| !prompt.text.contains(text));
        self.script.prompted.wait_while_for(&mut self.script.prompts.lock(), missing, PATIENCE);
        self.prompts(text).pop().unwrap_or_else(|| panic!("the model never got `{text}`"))
    }

    /// What agentboard has asked it by itself, to route or to split.
    pub fn questions(&self) -> Vec<Prompt> {
        self.script.questions.lock().clone()
    }

    /// Everything that tools have returned to the model.
    pub fn tool_results(&self) -> String {
        self.script.results.lock().join("\n")
    }
}

impl Script {
    /// A CLI's own requests, such as for a title, repeat the user's words but offer no tools.
    fn next(&self, request: &Value, turn: Turn, has_tools: bool) -> Step {
        if turn.text.contains("Reply with a title") {
            return Step::Say("A model's title");
        } else if let Some(opening) = QUESTIONS.into_iter().find(|opening| turn.text.contains(opening)) {
            // They quote a to-do, whose own rule is not for them.
            let model = request["model"].as_str().unwrap_or_default().to_owned();
            self.questions.lock().push(Prompt { model, text: turn.text, body: request.to_string() });
            let steps = self.rules.iter().find(|(text, _)| *text == opening).map(|(_, steps)| steps);
            self.results.lock().extend(turn.results.last().cloned());
            return steps.and_then(|steps| steps.get(turn.results.len())).cloned().unwrap_or(Step::Say("OK"));
        } else if !has_tools {
            return Step::Say("Its own title");
        }
        let steps = self.rules.iter().find(|(text, _)| turn.text.contains(text)).map(|(_, steps)| steps);
        let mut step = steps.and_then(|steps| steps.get(turn.results.len())).cloned();
        let linked = turn.text.split_once("](").and_then(|(_, rest)| Some(rest.split_once(')')?.0));
        if let Some(Step::Call(_, input)) = &mut step {
            let question = turn.text.split_once("The question is ").and_then(|(_, rest)| rest.get(..8));
            let filled = input
                .to_string()
                .replace("{linked}", linked.unwrap_or_default())
                .replace("{question}", question.unwrap_or_default());
            *input = serde_json::from_str(&filled.replace("{folder}", &self.folder.lock())).unwrap();
        }
        match turn.results.last() {
            Some(result) => self.results.lock().push(result.clone()),
            None => {
                let model = request["model"].as_str().unwrap_or_default().to_owned();
                self.prompts.lock().push(Prompt { model, text: turn.text, body: request.to_string() });
                self.prompted.notify_all();
            }
        }
        step.unwrap_or(Step::Say("OK"))
    }
}

type Scripted = State<Arc<Script>>;

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// In seconds since 1970.
fn in_seconds(seconds: u64) -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() + seconds
}

fn new_id(prefix: &str) -> String {
    format!("{prefix}_{}", agentboard_os::random_hex(12))
}

fn event_stream(events: &[Value]) -> Response {
    let frame = |event: &Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap());
    ([("content-type", "text/event-stream")], events.iter().map(frame).collect::<String>()).into_response()
}

/// Events that have no names.
fn data_stream(events: &[String]) -> Response {
    let frames: String = events.iter().map(|event| format!("data: {event}\n\n")).collect();
    ([("content-type", "text/event-stream")], frames).into_response()
}

fn refusal(status: u16, kind: &str) -> Response {
    let body = json!({"type": "error", "error": {"type": kind, "message": "scripted failure"}});
    (StatusCode::from_u16(status).unwrap(), [("x-should-retry", "false")], Json(body)).into_response()
}
