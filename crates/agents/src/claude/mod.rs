//! Claude Code.

mod status_line;

use std::{
    fs,
    path::{Path, PathBuf},
};

use agentboard_model::{
    Choice, Question, Reply, Result, Time, ToolKind, Window,
    status::{Activity, AgentEvent, Decision, Ending, Heard, Published, Request},
};
use agentboard_os::environment::Environment;
use agentboard_terminal::Screen;
use serde_json::{Map, Value, json};

use crate::{
    Agent, Cli, Launch, Program,
    cli::Pending,
    hooks::{self, PERMISSION_REQUEST, Payload},
    provider,
    setup::NAME,
    typing::squeezed,
};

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
    fn events(&self) -> &'static [&'static str] {
        &EVENTS
    }

    fn equip<'a>(
        &self,
        agent: &'a Agent,
        launch: &'a Launch,
        program: &'a mut Program,
    ) -> Pending<'a, Result<()>> {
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
        let mut settings = json!({"disableAllHooks": false, "hooks": hooks, "permissions": {"allow": [may_read, format!("mcp__{NAME}")]}});
        settings["statusLine"] = status_line::setting(agent, launch);
        if launch.planning {
            // Otherwise its classifier, and no hook, decides on commands in plan mode.
            settings["useAutoModeDuringPlan"] = false.into();
        }
        program.command.extend(["--settings".into(), settings.to_string()]);
        Box::pin(async { Ok(()) })
    }

    fn event(&self, payload: &Payload, _: &Heard) -> Option<AgentEvent> {
        Some(match payload.hook_event_name.as_str() {
            PERMISSION_REQUEST => {
                AgentEvent::Asks(Request { hidden: payload.agent_id.is_some(), ..payload.request() })
            }
            "SubagentStart" => payload.subagent_started(false)?,
            "PostToolBatch" if payload.agent_id.is_none() => AgentEvent::ToolsEnded,
            // A finished subagent starts another turn, which is the one that counts.
            "Stop" if payload.background_tasks.iter().any(|task| task["type"] == "subagent") => {
                AgentEvent::Paused
            }
            "StopFailure" => {
                let ending = match payload.error.as_str().unwrap_or_default() {
                    "rate_limit" | "billing_error" => Ending::Limited,
                    "server_error" | "overloaded" => Ending::Unavailable,
                    "authentication_failed" => Ending::SignedOut,
                    "unknown" => provider::ending,
                    _ => Ending::Failed,
                };
                AgentEvent::ended(ending(payload.last_words()))
            }
            _ => payload.common_event()?,
        })
    }

    fn reply(&self, request: &Request, decision: &Decision) -> String {
        let updated_input = match decision {
            Decision::Reply(replies) => Some(answered(&request.questions, replies)),
            // Without this, allowing a plan is ignored.
            _ => (request.tool.kind == ToolKind::Plan).then(|| json!({})),
        };
        hooks::reply(decision, updated_input)
    }

    fn keys(&self, request: &Request, allow: bool, screen: &[String]) -> Option<&'static str> {
        let dialog = screen.iter().rposition(|line| line.starts_with("────")).map(|rule| &screen[rule..])?;
        let dialog = squeezed(&dialog.concat());
        let subject = match request.tool.kind {
            // The command is all that stands between two dashed rules.
            ToolKind::Command => format!("╌{}╌", request.text),
            _ => request.text.lines().next()?.rsplit('/').next()?.to_owned(),
        };
        let shown = dialog.contains("Doyouwantto") && dialog.contains(&squeezed(&subject));
        shown.then_some(if allow { "1" } else { "\x1b" })
    }

    fn conversation_of(&self, pid: u32, environment: &Environment) -> Option<String> {
        let file = status_file(pid, environment).filter(|file| file["promptedAt"].is_number())?;
        file["sessionId"].as_str().map(str::to_owned)
    }

    fn windows(&self, folder: &Path) -> Option<Vec<Window>> {
        status_line::windows(folder)
    }

    fn published(&self, heard: &Heard, _: &Screen, environment: &Environment) -> Option<Published> {
        let file = status_file(heard.sender?, environment)?;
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

fn status_file(pid: u32, environment: &Environment) -> Option<Value> {
    let default = || Some(PathBuf::from(environment.get("HOME")?).join(".claude"));
    let config = environment.get("CLAUDE_CONFIG_DIR").map(PathBuf::from).or_else(default)?;
    serde_json::from_slice(&fs::read(config.join(format!("sessions/{pid}.json"))).ok()?).ok()
}

/// The input of its tool for asking, with the answers in it.
fn answered(questions: &[Question], replies: &[Reply]) -> Value {
    let option = |Choice { label, description }: &Choice| json!({"label": label, "description": description});
    let question = |asked: &Question| {
        let options: Vec<Value> = asked.options.iter().map(option).collect();
        json!({"question": asked.text, "header": asked.header, "options": options, "multiSelect": asked.multiple})
    };
    let answers: Map<_, _> =
        replies.iter().map(|it| (it.question.clone(), it.answer.as_str().into())).collect();
    json!({"questions": questions.iter().map(question).collect::<Vec<_>>(), "answers": answers})
}
