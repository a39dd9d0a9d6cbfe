//! The hook format that Claude Code and Codex share.

use std::path::{Path, PathBuf};

use agentboard_model::{
    Answer, prompt,
    status::{AgentEvent, Ending, Report, Subagent, Tool},
    text::one_line,
};
use serde::Deserialize;
use serde_json::{Value, json};

pub const PERMISSION_REQUEST: &str = "PermissionRequest";

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Payload {
    pub hook_event_name: String,
    pub session_id: Option<String>,
    pub transcript_path: Option<PathBuf>,
    /// Present when a subagent is the cause.
    pub agent_id: Option<String>,
    pub agent_type: Option<String>,
    pub prompt: String,
    pub tool_name: String,
    pub tool_input: Value,
    pub tool_response: Value,
    pub last_assistant_message: Option<String>,
    pub background_tasks: Vec<Value>,
    pub error: Value,
}

/// The shell command for one event. `exec` makes the CLI the hook's parent, which tells it from a nested CLI.
/// A permission request waits for an answer for `wait_seconds`, and then moves to the CLI's own dialog.
pub fn command(binary: &Path, event: &str, wait_seconds: u32) -> String {
    let wait = if event == PERMISSION_REQUEST { format!(" --wait={wait_seconds}") } else { String::new() };
    format!("exec {} hook{wait}", shell_words::quote(&binary.to_string_lossy()))
}

/// What a `PermissionRequest` hook prints. `allowing` is the decision that allows.
pub fn reply(answer: &Answer, allowing: &Value) -> String {
    let denying = json!({"behavior": "deny", "message": prompt::refusal(answer.reason.as_deref())});
    let decision = if answer.allow { allowing } else { &denying };
    json!({"hookSpecificOutput": {"hookEventName": PERMISSION_REQUEST, "decision": decision}}).to_string()
}

impl Payload {
    pub fn report(&self, event: AgentEvent) -> Report {
        let (conversation, transcript) = (self.session_id.clone(), self.transcript_path.clone());
        Report { conversation, transcript, from_subagent: self.agent_id.is_some(), event }
    }

    /// The events that mean the same in both CLIs.
    pub fn common_event(&self) -> Option<AgentEvent> {
        Some(match self.hook_event_name.as_str() {
            "SessionStart" => AgentEvent::Ready,
            "UserPromptSubmit" => AgentEvent::Prompt(self.prompt.clone()),
            "PreToolUse" => AgentEvent::ToolStarted(self.tool()),
            "PostToolUse" | "PostToolUseFailure" => AgentEvent::ToolEnded(self.tool()),
            "SubagentStop" => AgentEvent::SubagentEnded(self.agent_id.clone()?),
            "Stop" => {
                let background_commands = !self.background_tasks.is_empty();
                AgentEvent::TurnEnded { ending: Ending::Said(self.last_words()), background_commands }
            }
            _ => return None,
        })
    }

    pub fn subagent_started(&self, outlasts_turn: bool) -> Option<AgentEvent> {
        let kind = one_line(self.agent_type.as_deref().unwrap_or("subagent"), 60);
        Some(AgentEvent::SubagentStarted(self.agent_id.clone()?, Subagent { kind, outlasts_turn }))
    }

    pub fn last_words(&self) -> String {
        self.last_assistant_message.clone().unwrap_or_default()
    }

    pub fn tool(&self) -> Tool {
        let subject = self.subject().map_or_else(|| self.questions(), str::to_owned);
        let summary =
            if self.tool_name == "Bash" { subject } else { format!("{} {subject}", self.tool_name) };
        Tool { name: self.tool_name.clone(), summary: one_line(&summary, 200) }
    }

    /// The whole request, for the person who must judge it.
    pub fn request_text(&self) -> String {
        if let Some(command) = self.tool_input["command"].as_str() {
            return command.to_owned();
        }
        let fields = self.tool_input.as_object().into_iter().flatten();
        let details =
            fields.filter(|(_, value)| value.as_str().is_none_or(|text| Some(text) != self.subject()));
        let details = details.map(|(name, value)| match value {
            Value::String(text) => format!("{name}: {text}"),
            other => format!("{name}: {other}"),
        });
        let heading = self.subject().unwrap_or(&self.tool_name).to_owned();
        std::iter::once(heading).chain(details).collect::<Vec<_>>().join("\n")
    }

    pub fn questions(&self) -> String {
        let questions = self.tool_input["questions"].as_array().into_iter().flatten();
        let texts =
            questions.filter_map(|question| question["question"].as_str().or(question["title"].as_str()));
        texts.collect::<Vec<_>>().join(" ")
    }

    fn subject(&self) -> Option<&str> {
        ["command", "file_path", "notebook_path", "url"]
            .iter()
            .find_map(|field| self.tool_input[field].as_str())
    }
}
