//! Gemini CLI.

mod extension;
mod screen;
pub mod trust;

use std::{fs, ops::Range, path::PathBuf};

use agentboard_model::{
    Context, Error, Result, ToolKind,
    status::{Activity, AgentEvent, Composer, Ending, Heard, Published, Request, Tool},
    text::one_line,
};
use agentboard_os::{environment::Environment, files};
use agentboard_terminal::Screen;
pub(crate) use extension::{HOOK_VARIABLE, SERVERS_VARIABLE};
use serde_json::Value;

use crate::{
    Agent, Cli, Launch, Program,
    cli::{Pending, latest_lines, named_folder},
    hooks::Payload,
    provider,
    setup::NAME,
};

const EVENTS: [&str; 6] =
    ["SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent"];

pub(crate) struct Gemini;

impl Cli for Gemini {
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
            let home = home(&program.environment)
                .ok_or_else(|| Error::refused("Gemini CLI has no home folder.").hint("Set HOME."))?;
            extension::install(&home, launch.lasting_binary, launch.declared_servers)
                .context("add our extension to Gemini CLI")?;
            program.environment.set(HOOK_VARIABLE, launch.binary);
            program.environment.set(SERVERS_VARIABLE, launch.servers_folder());
            let mut rules = format!(
                "[[rule]]\nmcpName = \"{NAME}\"\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 100\n"
            );
            if !agent.settings.denied_tools.is_empty() {
                let names = toml::Value::from(agent.settings.denied_tools.clone());
                rules += &format!("[[rule]]\ntoolName = {names}\ndecision = \"deny\"\npriority = 999\n");
            }
            let (policy, users) = (launch.folder.join("policy.toml"), home.join("policies"));
            files::write_private(&policy, rules).context("write Gemini CLI's policy")?;
            // Naming a policy would otherwise switch the user's own off.
            program.command.extend([policy, users].map(|path| format!("--policy={}", path.display())));
            trust::equip(&home, launch, program).context("pass on what Gemini CLI trusts")
        })
    }

    fn unequip(&self, environment: &Environment) -> std::io::Result<bool> {
        home(environment).map_or(Ok(false), |home| extension::remove(&home))
    }

    fn event(&self, payload: &Payload, heard: &Heard) -> Option<AgentEvent> {
        let tool = || {
            let tool = payload.tool();
            let folder = named_folder(&payload.tool_input).filter(|_| tool.kind == ToolKind::Command);
            Tool { input: (tool.kind == ToolKind::Other).then(|| payload.request_text()), folder, ..tool }
        };
        Some(match payload.hook_event_name.as_str() {
            "SessionStart" => AgentEvent::Ready,
            "BeforeAgent" => AgentEvent::Prompt(payload.prompt.clone()),
            // Its notification does not have the questions.
            "BeforeTool" if tool().kind == ToolKind::Question => {
                AgentEvent::Asks(Request { released: true, ..payload.request() })
            }
            "BeforeTool" => AgentEvent::ToolStarted(tool()),
            "AfterTool" => AgentEvent::ToolEnded(tool()),
            "Notification"
                if payload.notification_type == "ToolPermission" && payload.details["type"] != "ask_user" =>
            {
                AgentEvent::Asks(request(&payload.details, &heard.tools))
            }
            // An error ends a turn so too. The title will say that it has ended, and the transcript why.
            "AfterAgent" if payload.last_words() == "[no response text]" => return None,
            "AfterAgent" => AgentEvent::ended(Ending::Said(payload.last_words())),
            _ => return None,
        })
    }

    fn keys(&self, request: &Request, allow: bool, screen: &[String]) -> Option<&'static str> {
        screen::shows(request, screen).then_some(if allow { "1" } else { "\x1b" })
    }

    fn published(&self, heard: &Heard, screen: &Screen, _: &Environment) -> Option<Published> {
        let activity = match screen.title.chars().next()? {
            '◇' => Activity::Idle,
            // A long dialog may be half drawn.
            '✋' if screen::has_choices(&screen.lines) || !heard.requests.is_empty() => Activity::Waiting,
            // It also raises its hand over a command that has only been quiet for a while.
            '✦' | '⏲' | '✋' => Activity::Busy,
            _ => return None,
        };
        Some(Published { activity, at: screen.title_changed, source: "its window title" })
    }

    fn explain(&self, heard: &Heard) -> Option<Ending> {
        let lines = latest_lines(heard.transcript.as_ref()?)?;
        let last = lines.iter().find(|line| ["user", "error"].iter().any(|kind| line["type"] == *kind))?;
        let error = one_line(last["content"].as_str()?.lines().next()?.trim_matches(['[', ']']), 500);
        (last["type"] == "error").then(|| provider::ending(error))
    }

    fn composer(&self, _: &str, screen: &Screen) -> Option<(Range<usize>, Composer)> {
        screen::composer(&screen.lines)
    }

    fn is_signed_in(&self, environment: &Environment) -> Option<bool> {
        let (home, has_key) = (home(environment)?, environment.get("GEMINI_API_KEY").is_some());
        match read_json::<Value>(&home.join("settings.json"))?["security"]["auth"]["selectedType"].as_str() {
            None => (!has_key).then_some(false),
            Some("gemini-api-key") => has_key.then_some(true),
            Some("oauth-personal") => fs::exists(home.join("oauth_creds.json")).ok().filter(|exists| *exists),
            Some(_) => None,
        }
    }
}

/// Its files may have comments. One that is missing is an empty object.
fn read_json<T: serde::de::DeserializeOwned>(file: &std::path::Path) -> Option<T> {
    let text = files::read_if_present(file).ok()?.unwrap_or("{}".into());
    jsonc_parser::parse_to_serde_value(text.trim_start_matches('\u{feff}'), &Default::default()).ok()
}

fn home(environment: &Environment) -> Option<PathBuf> {
    Some(PathBuf::from(environment.get("GEMINI_CLI_HOME").or(environment.get("HOME"))?).join(".gemini"))
}

/// A notification names no call, so its call is the latest open one that fits.
fn request(details: &Value, open: &[Tool]) -> Request {
    let text = |field: &str| details[field].as_str().unwrap_or_default().to_owned();
    let call = |kind, part: &str| {
        let fitting = open.iter().rev().find(|tool| tool.kind == kind && tool.summary.contains(part));
        fitting.cloned().unwrap_or_else(|| Tool::new(&text("type"), kind, &text("title")))
    };
    let asked = Request { released: true, ..Request::default() };
    match details["type"].as_str() {
        Some("exec") => {
            let command = text("command");
            let named = Tool::new("run_shell_command", ToolKind::Command, &command);
            let calls: Vec<_> = open.iter().filter(|call| call.summary == named.summary).collect();
            let tool = calls.first().map_or(named, |call| (*call).clone());
            let vague = calls.iter().any(|call| call.folder != tool.folder);
            Request { folder: tool.folder.clone(), tool, text: command, vague, ..asked }
        }
        Some("edit") => {
            let (path, diff) = (text("filePath"), text("fileDiff"));
            let hunks = diff.find("\n@@").map_or("", |at| &diff[at..]);
            Request {
                tool: call(ToolKind::Edit, &text("fileName")),
                text: format!("{path}{hunks}"),
                files: vec![path],
                ..asked
            }
        }
        Some("exit_plan_mode") => Request { tool: call(ToolKind::Plan, ""), ..asked },
        _ => {
            let tool = call(ToolKind::Other, &text("toolName"));
            let is_certain = open.iter().filter(|it| it.kind != ToolKind::Command).eq([&tool]);
            let whole = tool.input.clone().filter(|_| is_certain);
            Request {
                vague: whole.is_none(),
                text: whole.unwrap_or_else(|| format!("{details:#}")),
                tool,
                ..asked
            }
        }
    }
}
