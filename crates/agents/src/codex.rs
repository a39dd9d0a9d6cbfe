//! Codex.

use std::{fs, io, path::PathBuf, time::Duration};

use agentboard_model::{
    Context, Result, ToolKind,
    status::{Activity, AgentEvent, Decision, Ending, Heard, Published, Request},
};
use agentboard_os::{command::Command, environment::Environment};
use agentboard_terminal::Screen;
use serde_json::{Value, json};

use crate::{
    Agent, Cli, Launch, Program,
    asking::Asking,
    cli::{Pending, items, latest_lines},
    hooks::{self, PERMISSION_REQUEST, Payload},
    provider,
    questions::questions,
    setup::{NAME, Server},
    typing::squeezed,
};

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

pub struct Codex;

impl Cli for Codex {
    fn events(&self) -> &'static [&'static str] {
        &EVENTS
    }

    fn equip<'a>(
        &self,
        agent: &'a Agent,
        launch: &'a Launch,
        program: &'a mut Program,
    ) -> Pending<'a, Result<()>> {
        Box::pin(async move {
            let hook = |event: &&str| {
                let mut groups = group("", &hooks::command(launch.binary, event, WAIT_SECONDS));
                if *event == "PreToolUse" && !agent.settings.denied_tools.is_empty() {
                    let names: Vec<_> =
                        agent.settings.denied_tools.iter().map(|it| regex::escape(it)).collect();
                    let deny = "echo 'The user has denied this tool.' >&2; exit 2";
                    groups += &format!(",{}", group(&format!("^({})$", names.join("|")), deny));
                }
                ["-c".into(), format!("hooks.{event}=[{groups}]")]
            };
            let hooks: Vec<String> = EVENTS.iter().flat_map(hook).collect();
            let command = agent.locate(launch.surroundings, launch.dir)?;
            let trust =
                tokio::time::timeout(APP_SERVER_LIMIT, trust_for_hooks(launch, &command, &hooks)).await;
            let trust =
                trust.unwrap_or_else(|elapsed| Err(elapsed.into())).context("ask Codex about its hooks");
            let trust = trust
                .map_err(|error| error.hint("Run `codex` by hand to see what is wrong, or update it."))?;

            let line = &mut program.command;
            line.extend(launch.codex_servers(&mut program.environment));
            // Without --no-daemon, turns run in a shared server with another launch's environment.
            line.extend(["--no-daemon".into(), "--cd".into(), launch.dir.display().to_string()]);
            line.extend(["-c".into(), r#"tui.terminal_title=["activity","run-state"]"#.into()]);
            line.extend(["-c".into(), server_setting(launch.server)]);
            line.extend(hooks);
            line.extend(["-c".into(), format!("hooks.state={{{trust}}}")]);
            Ok(())
        })
    }

    fn event(&self, payload: &Payload, _: &Heard) -> Option<AgentEvent> {
        Some(match (payload.hook_event_name.as_str(), payload.tool_name.as_str()) {
            (PERMISSION_REQUEST, _) => AgentEvent::Asks(Request { hidden: true, ..payload.request() }),
            ("PreToolUse", "request_user_input") => {
                AgentEvent::Asks(Request { released: true, ..payload.request() })
            }
            ("PreToolUse", "request_user_input_async") => {
                AgentEvent::AsksInPassing(questions(&payload.tool_input))
            }
            ("SubagentStart", _) => payload.subagent_started(true)?,
            ("Interrupt", _) => {
                AgentEvent::ended(Ending::Interrupted("it was cancelled in the terminal".into()))
            }
            _ => payload.common_event()?,
        })
    }

    fn reply(&self, _: &Request, decision: &Decision) -> String {
        hooks::reply(decision, None)
    }

    fn keys(&self, request: &Request, allow: bool, screen: &[String]) -> Option<&'static str> {
        if request.is_question() {
            return screen.iter().any(|line| line.contains("enter to submit")).then_some("\x1b");
        }
        let opening = screen.iter().rposition(|line| {
            ["  Would you like to ", "  Allow the "].iter().any(|start| line.starts_with(start))
        })?;
        let dialog = squeezed(&screen[opening..].concat());
        let (shown, allowing) = match request.tool.kind {
            ToolKind::Command => (shows_command(&dialog, &squeezed(&request.text)), "y"),
            ToolKind::Edit => {
                let is_named =
                    |path: &String| dialog.contains(&squeezed(path.rsplit('/').next().unwrap_or(path)));
                (dialog.contains("makethefollowingedits") && request.files.iter().any(is_named), "y")
            }
            _ => (
                dialog.contains(&format!("tool\"{}\"?", request.tool.name.rsplit("__").next()?))
                    && dialog.contains("›1.Allow"),
                "\r",
            ),
        };
        shown.then_some(if allow { allowing } else { "\x1b" })
    }

    fn published(&self, _: &Heard, screen: &Screen, _: &Environment) -> Option<Published> {
        let activity = match screen.title.split_whitespace().last()? {
            "Ready" => Activity::Idle,
            "Required" => Activity::Waiting,
            "Starting" | "Working" | "Thinking" => Activity::Busy,
            _ => return None,
        };
        Some(Published { activity, at: screen.title_changed, source: "its window title" })
    }

    /// A provider's error and a usage limit fire no hook.
    fn explain(&self, heard: &Heard) -> Option<Ending> {
        let lines = latest_lines(heard.transcript.as_ref()?)?;
        let mut events = lines.iter().filter(|line| line["type"] == "event_msg").map(|line| &line["payload"]);
        let is_boundary = |event: &&Value| {
            ["task_started", "task_complete", "turn_aborted"].iter().any(|kind| event["type"] == *kind)
        };
        let end = events.find(is_boundary).filter(|event| event["type"] == "task_complete")?;
        Some(match end["error"]["message"].as_str() {
            Some(text) => match end["error"]["codex_error_info"].as_str() {
                Some("usage_limit_exceeded") => Ending::Limited(text.into()),
                Some("internal_server_error" | "server_overloaded") => Ending::Unavailable(text.into()),
                Some("unauthorized") => Ending::SignedOut(text.into()),
                Some("other") | None => provider::ending(text.into()),
                Some(_) => Ending::Failed(text.into()),
            },
            None => Ending::Said(end["last_agent_message"].as_str()?.into()),
        })
    }

    fn title(&self, heard: &Heard, environment: &Environment) -> Option<String> {
        let conversation = heard.conversation.as_deref()?;
        let index = latest_lines(&home(environment)?.join("session_index.jsonl"))?;
        Some(index.iter().find(|line| line["id"] == conversation)?["thread_name"].as_str()?.to_owned())
    }

    /// With a provider of the user's own it needs no sign-in of its maker's.
    fn is_signed_in(&self, environment: &Environment) -> Option<bool> {
        let config: toml::Table =
            fs::read_to_string(home(environment)?.join("config.toml")).ok()?.parse().ok()?;
        (config.get("model_provider")?.as_str() != Some("openai")).then_some(true)
    }
}

fn home(environment: &Environment) -> Option<PathBuf> {
    let default = || Some(PathBuf::from(environment.get("HOME")?).join(".codex"));
    environment.get("CODEX_HOME").map(PathBuf::from).or_else(default)
}

/// It names the variables to pass on, which keeps the token out of the list of processes.
fn server_setting(Server { program, variables }: &Server) -> String {
    let (program, names) = (program.display().to_string(), variables.keys().copied().collect::<Vec<_>>());
    let server = toml::toml! {
        command = program
        args = ["mcp"]
        env_vars = names
        default_tools_approval_mode = "approve"
    };
    format!("mcp_servers.{NAME}={}", toml::Value::from(server))
}

/// One hook, as TOML. An empty matcher takes every tool.
fn group(matcher: &str, command: &str) -> String {
    let matcher =
        if matcher.is_empty() { String::new() } else { format!("matcher={},", toml::Value::from(matcher)) };
    format!("{{{matcher}hooks=[{{type=\"command\",command={}}}]}}", toml::Value::from(command))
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
    let mut server = Asking::start(server.args(&command[1..]).arg("app-server").args(hooks))?;
    let client = json!({"name": "agentboard", "version": agentboard_model::VERSION});
    server.ask("initialize", json!({"clientInfo": client})).await?;
    let reply = server.ask("hooks/list", json!({"cwds": [launch.dir]})).await?;
    server.end().await;

    let listed = items(&reply["result"]["data"][0]["hooks"]);
    let ours = listed.filter(|hook| hook["source"] == "sessionFlags");
    let trusted: Vec<String> =
        ours.map(|hook| format!("{}={{trusted_hash={}}}", hook["key"], hook["currentHash"])).collect();
    if trusted.is_empty() {
        return Err(io::Error::other("it lists none of ours; hooks may be turned off in its config.toml"));
    }
    Ok(trusted.join(","))
}
