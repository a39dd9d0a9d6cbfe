//! The bridge for agents that speak the Agent Client Protocol.
//!
//! It is the program in the session's terminal, with the agent as its child on pipes. It draws the conversation,
//! takes typed messages, and reports through the hook socket. So to the holder and the daemon it is one more
//! CLI with hooks, and it outlives the daemon as they do.

mod calls;
mod conversation;
mod opening;
mod requests;
mod tokens;
mod updates;
mod view;
mod wire;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use agentboard_model::{Context, Result, VERSION};
use agentboard_os::{command::Command, files};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
pub(crate) use view::COMPOSER;

use crate::{Agent, Conversation, Launch, asking::Asking, setup::NAME};

/// The error with which an agent asks for a sign-in.
const AUTH_REQUIRED: i64 = -32000;

/// How one agent speaks it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Protocol {
    pub args: Vec<String>,
    pub tokens: tokens::Counting,
    /// Matches a message that is really a provider's error.
    pub error_text: Option<String>,
    /// The message that stands for none, when it ends its turn at a refusal.
    pub refusal_text: Option<String>,
    /// Flags that it does not take with `args`, and the option of the session that each sets instead.
    pub options: BTreeMap<String, String>,
    /// It refuses to open a session while it is signed out.
    pub tells_sign_in: bool,
    /// It opens no session that names an MCP server.
    pub refuses_servers: bool,
    /// It copies a conversation with `session/fork`.
    pub forks: bool,
    /// The copy stays in the folder of the original. These arguments print it, and then read it in from a file.
    pub relocate: Option<(Vec<String>, Vec<String>)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Spec {
    label: String,
    command: Vec<String>,
    /// How many of those name the program, as in `npx opencode-ai`.
    #[serde(default)]
    own_words: usize,
    dir: PathBuf,
    protocol: Protocol,
    /// Options of the session, with their values.
    options: Vec<(String, String)>,
    servers: Vec<Value>,
    resume: Option<String>,
    /// That conversation is to be copied.
    #[serde(default)]
    forks: bool,
    prompt: Option<String>,
    /// The prompt to use instead if the conversation cannot be resumed.
    afresh: Option<String>,
    signed_out: String,
}

/// The command that runs an agent behind the bridge.
pub(crate) fn bridged(
    agent: &Agent,
    launch: &Launch,
    mut command: Vec<String>,
    arguments: Vec<String>,
) -> Result<Vec<String>> {
    let (protocol, mut options) = (agent.manifest().protocol.clone().unwrap_or_default(), Vec::new());
    let (own_words, mut arguments) = (command.len(), arguments.into_iter());
    while let Some(argument) = arguments.next() {
        let (flag, value) =
            argument.split_once('=').map_or((&*argument, None), |(flag, value)| (flag, Some(value)));
        match protocol.options.get(flag) {
            Some(option) => options
                .extend(value.map(str::to_owned).or_else(|| arguments.next()).map(|it| (option.clone(), it))),
            None => command.push(argument),
        }
    }
    let variables = launch.server.variables.iter().map(|(name, value)| json!({"name": name, "value": value}));
    let server = json!({"name": NAME, "command": launch.server.program, "args": ["mcp"], "env": Value::from_iter(variables)});
    let spec = Spec {
        servers: match agent.takes_servers_over_acp() {
            true => std::iter::once(server).chain(agent.acp_servers(launch)).collect(),
            false => Vec::new(),
        },
        label: agent.label().into(),
        command,
        own_words,
        dir: launch.dir.into(),
        protocol,
        options,
        resume: match launch.conversation {
            Conversation::Resume(id) | Conversation::Fork { from: id, .. } => Some(id.into()),
            Conversation::New(_) => None,
        },
        forks: matches!(launch.conversation, Conversation::Fork { .. }),
        prompt: launch.prompt.map(|text| agent.as_text(text)),
        afresh: launch.afresh.map(|text| agent.as_text(text)),
        signed_out: agent.signed_out().to_string(),
    };
    let file = launch.folder.join("acp.json");
    let written =
        serde_json::to_vec(&spec).map_err(Into::into).and_then(|json| files::write_private(&file, json));
    written.context("write the bridge's file")?;
    Ok([launch.binary, Path::new("acp"), &file].map(|word| word.display().to_string()).into())
}

/// Runs the bridge. It exits 0 only when a person closes it.
pub fn run(spec_file: &Path) -> ExitCode {
    let spec = fs::read(spec_file).and_then(|json| Ok(serde_json::from_slice(&json)?));
    spec.and_then(conversation::run).unwrap_or_else(|cause| {
        eprintln!("Could not start the agent: {cause}.");
        ExitCode::FAILURE
    })
}

/// None if it fails for any other cause than being signed out.
pub(crate) async fn opens_a_session(server: Command) -> Option<bool> {
    let empty = tempfile::tempdir().ok()?;
    let mut server = Asking::start(server.dir(empty.path())).ok()?;
    server.ask("initialize", greeting()).await.ok()?;
    let reply = server.ask("session/new", json!({"cwd": empty.path(), "mcpServers": []})).await.ok()?;
    server.end().await;
    if reply["result"].is_object() {
        Some(true)
    } else {
        (reply["error"]["code"] == AUTH_REQUIRED).then_some(false)
    }
}

/// With files and terminals off, an agent does its own work and asks us only for permission.
fn greeting() -> Value {
    json!({
        "protocolVersion": 1,
        "clientCapabilities": {"fs": {"readTextFile": false, "writeTextFile": false}, "terminal": false},
        "clientInfo": {"name": "agentboard", "version": VERSION},
    })
}
