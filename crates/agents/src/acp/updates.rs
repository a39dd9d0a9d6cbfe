//! What the agent tells of its turn: words, thoughts, tool calls and spending.

use agentboard_model::{EntryKind, Time, ToolKind, status::AgentEvent};
use serde_json::Value;

use super::{
    conversation::{Conversation, entry},
    tokens,
    view::Look,
};
use crate::{cli::items, timeline};

/// Of a longer message only the end is kept, which is where it says how its work ended.
const MAX_SPEECH_BYTES: usize = 2 << 20;
/// Beyond these, each update of a call is taken on its own.
const MAX_OPEN_CALLS: usize = 1000;

impl Conversation {
    /// A kind that we do not know is passed over, as the protocol asks.
    pub fn update(&mut self, params: &Value) {
        let update = &params["update"];
        let is_subagents = self.id.as_ref().is_some_and(|id| params["sessionId"] != **id);
        if let Some(usage) = self.meter.chunk(&update["_meta"]["usage"]) {
            self.report(AgentEvent::Spent(usage), None);
        }
        match update["sessionUpdate"].as_str().unwrap_or_default() {
            "tool_call" | "tool_call_update" => self.follow_call(update),
            _ if is_subagents => {}
            "agent_message_chunk" => self.speak(EntryKind::Message, &update["content"]),
            "agent_thought_chunk" => self.speak(EntryKind::Thinking, &update["content"]),
            "user_message_chunk" if self.replayed.is_some() => {
                self.speak(EntryKind::Prompt, &update["content"])
            }
            "plan" => self.list_steps(&update["entries"]),
            "usage_update" => self.report(AgentEvent::Spent(tokens::context(update)), None),
            "session_info_update" => {
                update["title"]
                    .as_str()
                    .into_iter()
                    .for_each(|it| self.report(AgentEvent::Titled(it.into()), None));
            }
            _ => {}
        }
    }

    fn speak(&mut self, kind: EntryKind, content: &Value) {
        let text = match (content["text"].as_str(), content["type"].as_str()) {
            (Some(""), _) | (None, None) => return,
            (Some(text), _) => text.to_owned(),
            (None, Some(other)) => format!("[{other}]"),
        };
        self.replayed = self.replayed.map(|count| count + 1);
        if self.speech.as_ref().is_some_and(|(speaking, _)| *speaking != kind) {
            self.end_speech();
        }
        let look = match kind {
            EntryKind::Prompt => Look::Prompt,
            EntryKind::Thinking => Look::Thinking,
            _ => Look::Message,
        };
        self.view.stream(look, &text);
        let (_, speech) = self.speech.get_or_insert((kind, String::new()));
        speech.push_str(&text);
        if speech.len() > MAX_SPEECH_BYTES {
            speech.drain(..speech.ceil_char_boundary(MAX_SPEECH_BYTES / 2));
        }
    }

    /// A message may be the turn's last, which the daemon puts on the timeline itself. So it is held back.
    pub fn end_speech(&mut self) {
        self.view.end_stream();
        let Some((kind, text)) = self.speech.take().filter(|(_, text)| !text.trim().is_empty()) else {
            return;
        };
        if kind == EntryKind::Message {
            self.tell_last_words();
        }
        match self.turn.as_mut().filter(|_| kind == EntryKind::Message) {
            Some(turn) => (turn.untold, turn.last_words) = (entry(kind, text.trim()), text),
            None => self.report(AgentEvent::Progress, entry(kind, text.trim())),
        }
    }

    pub fn tell_last_words(&mut self) {
        if let Some(entry) = self.turn.as_mut().and_then(|turn| turn.untold.take()) {
            self.report(AgentEvent::Progress, Some(entry));
        }
    }

    fn list_steps(&mut self, steps: &Value) {
        let step = |step: &Value| {
            let mark = if step["status"] == "completed" { "[x]" } else { "[ ]" };
            format!("{mark} {}", step["content"].as_str().unwrap_or_default())
        };
        let steps = items(steps).map(step).collect::<Vec<_>>().join("\n");
        self.end_speech();
        self.view.say(Look::Tool, "Its steps");
        self.view.say(Look::Output, &steps);
        self.report(AgentEvent::Progress, entry(EntryKind::Tool, "Its steps").map(|it| it.detailed(&steps)));
    }

    /// A call is made by whichever message names its id first.
    pub fn follow_call(&mut self, update: &Value) {
        let id = update["toolCallId"].as_str().unwrap_or_default().to_owned();
        self.end_speech();
        let mut call = self.calls.remove(&id).unwrap_or_default();
        call.take(update);
        let (tool, text) = (call.tool(), call.text());
        // Outside a turn, its start would read as the start of one.
        let is_in_turn = self.turn.is_some();
        if call.announced.is_none() && call.is_described() {
            self.tell_last_words();
            match tool.kind {
                ToolKind::Command => self.view.say(Look::Command, &text),
                _ => self.view.say(Look::Tool, &tool.summary),
            }
            let event = if is_in_turn { AgentEvent::ToolStarted(tool.clone()) } else { AgentEvent::Progress };
            self.report(event, timeline::call(&tool, &text, Time::now()));
            call.announced = Some(tool.clone());
        }
        if let Some(diff) = call.diff().filter(|_| !call.diff_shown) {
            self.view.say(Look::Diff, &diff);
            call.diff_shown = true;
        }
        if let Some(started) = call.announced.clone().filter(|_| call.has_ended()) {
            let is_worth_showing = call.has_failed() || !matches!(tool.kind, ToolKind::Read | ToolKind::Edit);
            let output = if is_worth_showing { call.output() } else { String::new() };
            self.view.say(Look::Output, &output);
            self.report(AgentEvent::ToolEnded(started), entry(EntryKind::Output, &output));
        } else if self.calls.len() < MAX_OPEN_CALLS {
            self.calls.insert(id, call);
        }
    }
}
