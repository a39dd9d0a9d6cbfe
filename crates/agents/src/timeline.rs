//! What a hook adds to a session's timeline.

use agentboard_model::{
    EntryKind, Question, Time, TimelineEntry, ToolKind,
    status::{AgentEvent, Request, Tool},
    text::last_lines,
};
use serde_json::Value;

use crate::{cli::items, hooks::Payload};

pub fn entry(event: &AgentEvent, payload: &Payload, at: Time) -> Option<TimelineEntry> {
    let entry = |kind, text: &str| TimelineEntry::new(at, kind, text);
    let entry = match event {
        AgentEvent::Prompt(text) => entry(EntryKind::Prompt, text),
        AgentEvent::ToolStarted(tool) => call(tool, &payload.request_text(), at)?,
        AgentEvent::ToolEnded(_) if payload.error.is_string() => {
            entry(EntryKind::Output, payload.error.as_str()?)
        }
        AgentEvent::ToolEnded(tool) if tool.kind == ToolKind::Command => {
            entry(EntryKind::Output, &printed(&payload.tool_response))
        }
        AgentEvent::Asks(request) => asked(request, at),
        AgentEvent::AsksInPassing(questions) => entry(EntryKind::Question, &Question::all_text(questions)),
        AgentEvent::SubagentStarted(_, subagent) => {
            entry(EntryKind::Subagent, &format!("Started a subagent: {}", subagent.kind))
        }
        // Compacting a conversation ends a subagent that has no kind, and never started.
        AgentEvent::SubagentEnded(_) if payload.agent_type.as_ref().is_some_and(|kind| !kind.is_empty()) => {
            entry(EntryKind::Subagent, "A subagent finished")
                .detailed(&last_lines(&payload.last_words(), 200))
        }
        AgentEvent::Paused => entry(EntryKind::Message, &payload.last_words()),
        _ => return None,
    };
    Some(entry).filter(|it| !it.text.is_empty())
}

/// `text` is all of the call's input. A question is listed when it is asked.
pub fn call(tool: &Tool, text: &str, at: Time) -> Option<TimelineEntry> {
    Some(match tool.kind {
        ToolKind::Question => return None,
        ToolKind::Command => TimelineEntry::new(at, EntryKind::Command, text),
        ToolKind::Read => TimelineEntry::new(at, EntryKind::FileRead, &tool.summary),
        ToolKind::Edit => TimelineEntry::new(at, EntryKind::FileEdit, &tool.summary).detailed(text),
        _ => TimelineEntry::new(at, EntryKind::Tool, &tool.summary).detailed(text),
    })
}

pub fn asked(request: &Request, at: Time) -> TimelineEntry {
    if request.is_question() {
        return TimelineEntry::new(at, EntryKind::Question, &request.text);
    }
    let asked = format!("Asked for approval: {}", request.tool.summary);
    TimelineEntry::new(at, EntryKind::Approval, &asked).detailed(&request.text)
}

fn printed(response: &Value) -> String {
    // Gemini CLI gives the rows of a terminal, each a list of runs of text.
    let row =
        |row: &Value| items(row).filter_map(|run| run["text"].as_str()).collect::<String>().trim_end().into();
    let shown = &response["returnDisplay"];
    let parts =
        [response, &response["stdout"], &response["stderr"], shown].into_iter().filter_map(Value::as_str);
    parts.map(str::to_owned).chain(items(shown).map(row)).collect::<Vec<String>>().join("\n")
}
