//! What a hook adds to a session's timeline.

use agentboard_model::{EntryKind, Time, TimelineEntry, status::AgentEvent, text::last_lines};
use serde_json::Value;

use crate::{Agent, hooks::Payload};

impl Agent {
    /// The end of a turn is left to the caller, since not every end has a hook.
    pub fn timeline_entry(&self, payload: &str, at: Time) -> Option<TimelineEntry> {
        let payload: Payload = serde_json::from_str(payload).ok()?;
        let report = self.cli?.report(&payload)?;
        let entry = |kind, text: &str| TimelineEntry::new(at, kind, text);
        let entry = match &report.event {
            AgentEvent::Prompt(text) => entry(EntryKind::Prompt, text),
            AgentEvent::ToolStarted(tool) => match tool.name.as_str() {
                "Bash" => entry(EntryKind::Command, &payload.request_text()),
                "Read" | "view_image" => entry(EntryKind::FileRead, &tool.summary),
                "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => {
                    entry(EntryKind::FileEdit, &tool.summary).detailed(&payload.request_text())
                }
                "apply_patch" => {
                    let patch = payload.request_text();
                    let files: Vec<&str> = patched_files(&patch).collect();
                    entry(EntryKind::FileEdit, &format!("Edit {}", files.join(", "))).detailed(&patch)
                }
                _ => entry(EntryKind::Tool, &tool.summary).detailed(&payload.request_text()),
            },
            AgentEvent::ToolEnded(_) if payload.error.is_string() => {
                entry(EntryKind::Output, payload.error.as_str()?)
            }
            AgentEvent::ToolEnded(tool) if tool.name == "Bash" => {
                entry(EntryKind::Output, &printed(&payload.tool_response))
            }
            AgentEvent::Permission { tool, text, .. } => {
                entry(EntryKind::Approval, &format!("Asked for approval: {}", tool.summary)).detailed(text)
            }
            AgentEvent::Question { text, .. } | AgentEvent::QuestionInPassing(text) => {
                entry(EntryKind::Question, text)
            }
            AgentEvent::SubagentStarted(_, subagent) => {
                entry(EntryKind::Subagent, &format!("Started a subagent: {}", subagent.kind))
            }
            // Compacting a conversation ends a subagent that has no kind, and never started.
            AgentEvent::SubagentEnded(_)
                if payload.agent_type.as_ref().is_some_and(|kind| !kind.is_empty()) =>
            {
                entry(EntryKind::Subagent, "A subagent finished")
                    .detailed(&last_lines(&payload.last_words(), 200))
            }
            AgentEvent::Paused => entry(EntryKind::Message, &payload.last_words()),
            _ => return None,
        };
        Some(TimelineEntry { from_subagent: report.from_subagent, ..entry }).filter(|it| !it.text.is_empty())
    }
}

/// The paths that one of Codex's patches names.
pub(crate) fn patched_files(patch: &str) -> impl Iterator<Item = &str> {
    patch.lines().filter_map(|line| Some(line.strip_prefix("*** ")?.split_once("File: ")?.1))
}

fn printed(response: &Value) -> String {
    let parts = [response, &response["stdout"], &response["stderr"]].into_iter().filter_map(Value::as_str);
    parts.collect::<Vec<_>>().join("\n")
}
