//! Codex.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::PathBuf,
    sync::LazyLock,
    time::Duration,
};

use agentboard_model::{
    Answer, Context, Result, Time,
    status::{Activity, AgentEvent, Ending, Heard, Published, Report, Request},
};
use agentboard_os::{command::Command, environment::Environment};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::{
    Cli, Launch, Manifest, Pending,
    hooks::{self, PERMISSION_REQUEST, Payload},
    timeline::patched_files,
    typing::squeezed,
};

static MANIFEST: LazyLock<Manifest> =
    LazyLock::new(|| Manifest::parse(include_str!("../manifests/codex.toml")));

const EVENTS: [&str; 9] = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    PERMISSION_REQUEST,
    "PostToolUse",
    "Stop",
    "Interrupt",
    "SubagentStart",
    "SubagentStop",
];

/// After 30 seconds in a hook, Codex tells the model that the tool is still running, and the turn goes on
/// without an answer. Its own dialog holds the turn for as long as it takes.
const WAIT_SECONDS: u32 = 20;
const APP_SERVER_LIMIT: Duration = Duration::from_secs(30);
const TRANSCRIPT_TAIL_BYTES: u64 = 256 << 10;

pub struct Codex;

impl Cli for Codex {
    fn manifest(&self) -> &'static Manifest {
        &MANIFEST
    }

    fn command_line<'a>(
        &self,
        launch: &'a Launch,
        mut line: Vec<String>,
        options: Vec<String>,
    ) -> Pending<'a, Result<Vec<String>>> {
        Box::pin(async move {
            let hook = |event: &&str| {
                let command = toml::Value::from(hooks::command(launch.binary, event, WAIT_SECONDS));
                ["-c".into(), format!("hooks.{event}=[{{hooks=[{{type=\"command\",command={command}}}]}}]")]
            };
            let hooks: Vec<String> = EVENTS.iter().flat_map(hook).collect();
            let trust = tokio::time::timeout(APP_SERVER_LIMIT, trust_for_hooks(launch, &line, &hooks)).await;
            let trust =
                trust.unwrap_or_else(|elapsed| Err(elapsed.into())).context("ask Codex about its hooks");
            let trust = trust
                .map_err(|error| error.hint("Run `codex` by hand to see what is wrong, or update it."))?;

            line.extend(launch.resume.map(|_| if launch.fork { "fork" } else { "resume" }.into()));
            // Without --no-daemon, turns run in a shared server with another launch's environment.
            line.extend(["--no-daemon".into(), "--cd".into(), launch.dir.display().to_string()]);
            line.extend(["-c".into(), r#"tui.terminal_title=["activity","run-state"]"#.into()]);
            line.extend(hooks);
            line.extend(["-c".into(), format!("hooks.state={{{trust}}}")]);
            line.extend(options);
            line.push("--".into());
            line.extend(launch.resume.map(str::to_owned));
            Ok(line)
        })
    }

    fn report(&self, payload: &Payload) -> Option<Report> {
        let event = match (payload.hook_event_name.as_str(), payload.tool_name.as_str()) {
            (PERMISSION_REQUEST, _) => {
                AgentEvent::Permission { tool: payload.tool(), text: payload.request_text(), hidden: true }
            }
            ("PreToolUse", "request_user_input") => {
                AgentEvent::Question { tool: payload.tool(), text: payload.questions() }
            }
            ("PreToolUse", "request_user_input_async") => AgentEvent::QuestionInPassing(payload.questions()),
            ("SubagentStart", _) => payload.subagent_started(true)?,
            ("Interrupt", _) => {
                let ending = Ending::Interrupted("it was cancelled in the terminal".into());
                AgentEvent::TurnEnded { ending, background_commands: false }
            }
            _ => payload.common_event()?,
        };
        Some(payload.report(event))
    }

    fn reply(&self, _request: &Request, answer: &Answer) -> String {
        hooks::reply(answer, &json!({"behavior": "allow"}))
    }

    fn keys(&self, request: &Request, allow: bool, screen: &[String]) -> Option<&'static str> {
        let opening = screen.iter().rposition(|line| {
            ["  Would you like to ", "  Allow the "].iter().any(|start| line.starts_with(start))
        })?;
        let dialog = squeezed(&screen[opening..].concat());
        let (shown, allowing) = match request.tool.name.as_str() {
            "Bash" => (shows_command(&dialog, &squeezed(&request.text)), "y"),
            "apply_patch" => {
                let is_named =
                    |path: &str| dialog.contains(&squeezed(path.rsplit('/').next().unwrap_or(path)));
                (dialog.contains("makethefollowingedits") && patched_files(&request.text).any(is_named), "y")
            }
            name => (
                dialog.contains(&format!("tool\"{}\"?", name.rsplit("__").next()?))
                    && dialog.contains("›1.Allow"),
                "\r",
            ),
        };
        shown.then_some(if allow { allowing } else { "\x1b" })
    }

    fn published(
        &self,
        _heard: &Heard,
        (title, at): (&str, Time),
        _environment: &Environment,
    ) -> Option<Published> {
        let activity = match title.split_whitespace().last()? {
            "Ready" => Activity::Idle,
            "Required" => Activity::Waiting,
            "Starting" | "Working" | "Thinking" => Activity::Busy,
            _ => return None,
        };
        Some(Published { activity, at, source: "its window title" })
    }

    /// A provider's error and a usage limit fire no hook.
    fn explain(&self, heard: &Heard) -> Option<Ending> {
        let mut file = File::open(heard.transcript.as_ref()?).ok()?;
        file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TRANSCRIPT_TAIL_BYTES))).ok()?;
        let mut tail = Vec::new();
        file.read_to_end(&mut tail).ok()?;
        let lines = tail.rsplit(|byte| *byte == b'\n').flat_map(serde_json::from_slice::<Value>);
        let mut events = lines.filter(|line| line["type"] == "event_msg").map(|line| line["payload"].clone());
        let is_boundary = |event: &Value| {
            ["task_started", "task_complete", "turn_aborted"].iter().any(|kind| event["type"] == *kind)
        };
        let end = events.find(is_boundary).filter(|event| event["type"] == "task_complete")?;
        Some(match end["error"]["message"].as_str() {
            Some(text) if end["error"]["codex_error_info"] == "usage_limit_exceeded" => {
                Ending::Limited(text.into())
            }
            Some(text) => Ending::Failed(text.into()),
            None => Ending::Said(end["last_agent_message"].as_str()?.into()),
        })
    }

    fn has_own_provider(&self, environment: &Environment) -> bool {
        let default = || Some(PathBuf::from(environment.get("HOME")?).join(".codex"));
        let home = environment.get("CODEX_HOME").map(PathBuf::from).or_else(default);
        let config = home
            .and_then(|home| fs::read_to_string(home.join("config.toml")).ok()?.parse::<toml::Table>().ok());
        config.is_some_and(|config| {
            config.get("model_provider").is_some_and(|name| name.as_str() != Some("openai"))
        })
    }
}

/// All of the command, or as much as fits above the note that the rest is cut. Both are without white space.
fn shows_command(dialog: &str, command: &str) -> bool {
    let whole = dialog.contains(&format!("${command}›1.Yes"));
    let start = dialog.rsplit_once("[…").map(|(before, _)| before);
    let is_start = |shown: &str| {
        shown.match_indices('$').any(|(at, _)| shown.len() - at > 40 && command.starts_with(&shown[at + 1..]))
    };
    whole || start.is_some_and(is_start)
}

/// Codex runs only hooks whose hash it has been told to trust. This asks it for the hashes of exactly
/// ours, to be passed back for this one launch: nothing is saved, and no other hook gains trust.
async fn trust_for_hooks(launch: &Launch<'_>, command: &[String], hooks: &[String]) -> io::Result<String> {
    let server =
        Command::new(&command[0], &launch.surroundings.environment, APP_SERVER_LIMIT).dir(launch.dir);
    let mut server = server.args(&command[1..]).arg("app-server").args(hooks).converse()?;
    let (Some(mut input), Some(output)) = (server.stdin.take(), server.stdout.take()) else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    let mut replies = BufReader::new(output).lines();
    let mut call = async |method: &str, params: Value| {
        input
            .write_all(format!("{}\n", json!({"id": method, "method": method, "params": params})).as_bytes())
            .await?;
        while let Some(line) = replies.next_line().await? {
            if let Some(reply) =
                serde_json::from_str::<Value>(&line).ok().filter(|reply| reply["id"] == method)
            {
                return Ok(reply);
            }
        }
        Err(io::Error::other("`codex app-server` ended without an answer"))
    };
    call("initialize", json!({"clientInfo": {"name": "agentboard", "version": agentboard_model::VERSION}}))
        .await?;
    let reply = call("hooks/list", json!({"cwds": [launch.dir]})).await?;
    // It ends at the end of its input, and is killed on drop if it does not.
    drop(input);
    let _ = tokio::time::timeout(Duration::from_millis(500), server.wait()).await;

    let listed = reply["result"]["data"][0]["hooks"].as_array().into_iter().flatten();
    let ours = listed.filter(|hook| hook["source"] == "sessionFlags");
    let trusted: Vec<String> =
        ours.map(|hook| format!("{}={{trusted_hash={}}}", hook["key"], hook["currentHash"])).collect();
    if trusted.is_empty() {
        return Err(io::Error::other("it lists none of ours; hooks may be turned off in its config.toml"));
    }
    Ok(trusted.join(","))
}
