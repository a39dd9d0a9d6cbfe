//! Claude Code.

use std::{fs, path::PathBuf, sync::LazyLock};

use agentboard_model::{
    Answer, Result, Time,
    status::{Activity, AgentEvent, Ending, Heard, Published, Report, Request},
};
use agentboard_os::environment::Environment;
use serde_json::{Map, Value, json};

use crate::{
    Cli, Launch, Manifest, Pending,
    hooks::{self, PERMISSION_REQUEST, Payload},
    typing::squeezed,
};

static MANIFEST: LazyLock<Manifest> =
    LazyLock::new(|| Manifest::parse(include_str!("../manifests/claude.toml")));

const EVENTS: [&str; 11] = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    PERMISSION_REQUEST,
    "PostToolUse",
    "PostToolUseFailure",
    "PostToolBatch",
    "Stop",
    "StopFailure",
    "SubagentStart",
    "SubagentStop",
];

/// A week. By default it would end a waiting hook after ten minutes.
const WAIT_SECONDS: u32 = 604_800;

pub struct Claude;

impl Cli for Claude {
    fn manifest(&self) -> &'static Manifest {
        &MANIFEST
    }

    fn command_line<'a>(
        &self,
        launch: &'a Launch,
        mut line: Vec<String>,
        options: Vec<String>,
    ) -> Pending<'a, Result<Vec<String>>> {
        let hook = |event: &str| {
            let mut hook =
                json!({"type": "command", "command": hooks::command(launch.binary, event, WAIT_SECONDS)});
            if event == PERMISSION_REQUEST {
                hook["timeout"] = (2 * WAIT_SECONDS).into();
            }
            (event.to_owned(), json!([{"hooks": [hook]}]))
        };
        // These run beside the user's own hooks. A user's `disableAllHooks` would silence ours.
        let hooks: Map<_, _> = EVENTS.into_iter().map(hook).collect();
        // A second slash makes the path absolute. `--add-dir` would ask to trust the folder.
        let may_read = format!("Read(/{}/**)", launch.files.display());
        let settings =
            json!({"disableAllHooks": false, "hooks": hooks, "permissions": {"allow": [may_read]}});
        line.extend(["--settings".into(), settings.to_string()]);
        line.extend(launch.resume.into_iter().flat_map(|id| ["--resume".into(), id.into()]));
        line.extend(launch.fork.then(|| "--fork-session".into()));
        line.extend(options);
        line.push("--".into());
        Box::pin(async { Ok(line) })
    }

    fn report(&self, payload: &Payload) -> Option<Report> {
        let event = match payload.hook_event_name.as_str() {
            PERMISSION_REQUEST if payload.tool_name == "AskUserQuestion" => {
                AgentEvent::Question { tool: payload.tool(), text: payload.questions() }
            }
            PERMISSION_REQUEST => {
                let hidden = payload.agent_id.is_some();
                AgentEvent::Permission { tool: payload.tool(), text: payload.request_text(), hidden }
            }
            "SubagentStart" => payload.subagent_started(false)?,
            "PostToolBatch" if payload.agent_id.is_none() => AgentEvent::ToolsEnded,
            // A finished subagent starts another turn, which is the one that counts.
            "Stop" if payload.background_tasks.iter().any(|task| task["type"] == "subagent") => {
                AgentEvent::Paused
            }
            "StopFailure" => {
                let ending = if payload.error == "rate_limit" { Ending::Limited } else { Ending::Failed };
                AgentEvent::TurnEnded { ending: ending(payload.last_words()), background_commands: false }
            }
            _ => payload.common_event()?,
        };
        Some(payload.report(event))
    }

    fn reply(&self, request: &Request, answer: &Answer) -> String {
        let mut allowing = json!({"behavior": "allow"});
        if request.tool.name == "ExitPlanMode" {
            // Without this, allowing a plan is ignored.
            allowing["updatedInput"] = json!({});
        }
        hooks::reply(answer, &allowing)
    }

    fn keys(&self, request: &Request, allow: bool, screen: &[String]) -> Option<&'static str> {
        let dialog = screen.iter().rposition(|line| line.starts_with("────")).map(|rule| &screen[rule..])?;
        let dialog = squeezed(&dialog.concat());
        let subject = match request.tool.name.as_str() {
            // The command is all that stands between two dashed rules.
            "Bash" => format!("╌{}╌", request.text),
            _ => request.text.lines().next()?.rsplit('/').next()?.to_owned(),
        };
        let shown = dialog.contains("Doyouwantto") && dialog.contains(&squeezed(&subject));
        shown.then_some(if allow { "1" } else { "\x1b" })
    }

    fn published(&self, heard: &Heard, _title: (&str, Time), environment: &Environment) -> Option<Published> {
        let default = || Some(PathBuf::from(environment.get("HOME")?).join(".claude"));
        let config = environment.get("CLAUDE_CONFIG_DIR").map(PathBuf::from).or_else(default)?;
        let file = fs::read(config.join(format!("sessions/{}.json", heard.sender?))).ok()?;
        let file: Value = serde_json::from_slice(&file).ok()?;
        let activity = match file["status"].as_str()? {
            "busy" => Activity::Busy,
            "idle" | "shell" => Activity::Idle,
            "waiting" => Activity::Waiting,
            _ => return None,
        };
        Some(Published {
            activity,
            at: Time::from_millis(file["statusUpdatedAt"].as_i64()?),
            source: "its status file",
        })
    }
}
