//! The hook format that Claude Code, Codex and Gemini CLI share.

use std::path::{Path, PathBuf};

use agentboard_model::{
    Question, ToolKind,
    status::{AgentEvent, Decision, Ending, Request, Subagent, Tool},
    text::one_line,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{cli::named_folder, questions};

pub const PERMISSION_REQUEST: &str = "PermissionRequest";

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Payload {
    pub hook_event_name: String,
    pub session_id: Option<String>,
    pub transcript_path: Option<PathBuf>,
    pub cwd: Option<String>,
    /// Present when a subagent is the cause.
    pub agent_id: Option<String>,
    pub agent_type: Option<String>,
    pub prompt: String,
    pub tool_name: String,
    pub tool_input: Value,
    pub tool_response: Value,
    #[serde(alias = "prompt_response")]
    pub last_assistant_message: Option<String>,
    pub background_tasks: Vec<Value>,
    pub error: Value,
    pub notification_type: String,
    pub details: Value,
}

/// The shell command for one event. `exec` makes the CLI the hook's parent, which tells it from a nested CLI.
/// A permission request waits for an answer for `wait_seconds`, and then moves to the CLI's own dialog.
pub fn command(binary: &Path, event: &str, wait_seconds: u32) -> String {
    let wait = if event == PERMISSION_REQUEST { format!(" --wait={wait_seconds}") } else { String::new() };
    // There a CLI may use bash, cmd.exe or PowerShell, and no quoted path reads the same in the three.
    if cfg!(windows) {
        return format!("agentboard hook{wait}");
    }
    format!("exec {} hook{wait}", shell_words::quote(&binary.to_string_lossy()))
}

/// What a `PermissionRequest` hook prints. `updated_input` goes with anything but a refusal.
pub fn reply(decision: &Decision, updated_input: Option<Value>) -> String {
    let decision = match (decision, updated_input) {
        (Decision::Refuse(message), _) => json!({"behavior": "deny", "message": message}),
        (_, Some(input)) => json!({"behavior": "allow", "updatedInput": input}),
        (_, None) => json!({"behavior": "allow"}),
    };
    json!({"hookSpecificOutput": {"hookEventName": PERMISSION_REQUEST, "decision": decision}}).to_string()
}

impl Payload {
    /// The events that mean the same in Claude Code and Codex.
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
        let (name, kind) = (&self.tool_name, self.kind());
        let subject = match kind {
            ToolKind::Read | ToolKind::Edit => self.files().join(", "),
            ToolKind::Question => Question::all_text(&questions::questions(&self.tool_input)),
            _ => self.subject().unwrap_or_default().to_owned(),
        };
        Tool::new(name, kind, &if kind == ToolKind::Command { subject } else { format!("{name} {subject}") })
    }

    pub fn request(&self) -> Request {
        match self.tool() {
            tool if tool.kind == ToolKind::Question => questions::request(tool, &self.tool_input),
            tool => {
                // Claude Code stays where an earlier command has gone.
                let folder = named_folder(&self.tool_input)
                    .or(self.cwd.clone())
                    .filter(|_| tool.kind == ToolKind::Command);
                Request { tool, text: self.request_text(), folder, files: self.files(), ..Request::default() }
            }
        }
    }

    /// The whole request, for the person who must judge it.
    pub fn request_text(&self) -> String {
        match (self.kind(), self.tool_input["command"].as_str()) {
            (ToolKind::Plan, _) => return self.tool_input["plan"].as_str().unwrap_or_default().to_owned(),
            (ToolKind::Command | ToolKind::Edit, Some(command)) => return command.to_owned(),
            _ => {}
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

    fn kind(&self) -> ToolKind {
        match self.tool_name.as_str() {
            "Bash" | "run_shell_command" => ToolKind::Command,
            "Read" | "view_image" | "read_file" => ToolKind::Read,
            "Edit" | "MultiEdit" | "Write" | "NotebookEdit" | "apply_patch" | "write_file" | "replace" => {
                ToolKind::Edit
            }
            "AskUserQuestion" | "request_user_input" | "request_user_input_async" | "ask_user" => {
                ToolKind::Question
            }
            "ExitPlanMode" | "exit_plan_mode" => ToolKind::Plan,
            _ => ToolKind::Other,
        }
    }

    fn files(&self) -> Vec<String> {
        // Codex's patch names each file on a line of its own, which may be indented.
        let in_patch = |line: &str| {
            let header = line.trim().strip_prefix("*** ")?;
            Some(header.split_once("File: ").or(header.split_once("Move to: "))?.1.to_owned())
        };
        match (self.kind(), self.tool_input["command"].as_str()) {
            (ToolKind::Edit, Some(patch)) => patch.lines().filter_map(in_patch).collect(),
            (ToolKind::Edit | ToolKind::Read, _) => self.subject().into_iter().map(str::to_owned).collect(),
            _ => Vec::new(),
        }
    }

    fn subject(&self) -> Option<&str> {
        ["command", "file_path", "notebook_path", "url", "path"]
            .iter()
            .find_map(|field| self.tool_input[field].as_str())
    }
}
