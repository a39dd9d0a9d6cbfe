//! What an agent's hooks have said so far, folded into one value.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Activity, Published};
use crate::{Time, text::one_line};

/// How long a witness that spoke after the latest hook must hold its view to overrule it.
const FRESH_PATIENCE: Duration = Duration::from_secs(2);
/// The same for a witness that has not spoken since, and may only be lagging.
const STALE_PATIENCE: Duration = Duration::from_secs(10);

/// One hook, in the vocabulary that all agents share.
#[derive(Debug, Clone, PartialEq)]
pub struct Report {
    pub conversation: Option<String>,
    pub transcript: Option<PathBuf>,
    pub from_subagent: bool,
    pub event: AgentEvent,
}

#[derive(Debug, Clone, PartialEq)]
pub enum AgentEvent {
    Ready,
    Prompt(String),
    ToolStarted(Tool),
    ToolEnded(Tool),
    /// Every tool call so far has ended, refused ones too.
    ToolsEnded,
    /// `hidden`: the terminal shows no dialog for as long as the hook waits.
    Permission {
        tool: Tool,
        text: String,
        hidden: bool,
    },
    /// A question in a dialog, which holds up the turn.
    Question {
        tool: Tool,
        text: String,
    },
    /// A question that the agent does not wait on.
    QuestionInPassing(String),
    SubagentStarted(String, Subagent),
    SubagentEnded(String),
    /// The turn stops until a subagent reports back.
    Paused,
    TurnEnded {
        ending: Ending,
        background_commands: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    /// One line on this call. It also matches a request to its call, since requests carry no id.
    pub summary: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Subagent {
    pub kind: String,
    /// Its CLI ends a turn without waiting for it, so only its own end says that it is done.
    pub outlasts_turn: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Turn {
    #[default]
    None,
    Running,
    Paused,
    Ended(Ending),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// With the agent's last words.
    Said(String),
    Failed(String),
    Limited(String),
    /// With how we know.
    Interrupted(String),
}

/// Something that holds up the turn until a person answers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The number of the hook that brought it.
    pub seq: u64,
    pub tool: Tool,
    pub text: String,
    pub is_question: bool,
    pub from_subagent: bool,
    /// The terminal shows no dialog for as long as the hook waits.
    pub hidden: bool,
    /// The hook no longer waits, so only a key can answer.
    pub released: bool,
    /// The CLI has been seen to wait on it.
    pub confirmed: bool,
}

impl Request {
    pub(super) fn reason(&self) -> String {
        if self.is_question {
            format!("Needs you: it asks “{}”", one_line(&self.text, 300))
        } else {
            format!("Needs your approval: {}", self.tool.summary)
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Heard {
    /// The process whose hooks came first: the agent itself.
    pub sender: Option<u32>,
    pub conversation: Option<String>,
    pub transcript: Option<PathBuf>,
    /// The conversation has had a prompt. Only then can it be resumed.
    pub prompted: bool,
    pub ready: bool,
    pub turn: Turn,
    /// How many turns have begun, over all launches of the session.
    pub turns: u64,
    pub tools: Vec<Tool>,
    pub requests: Vec<Request>,
    pub question: Option<String>,
    pub subagents: BTreeMap<String, Subagent>,
    pub background_commands: bool,
    /// When the turn or the requests last changed.
    pub changed: Time,
    /// When a request was last settled. A dialog seen before then may be that request's.
    pub settled: Time,
}

impl Heard {
    /// What still holds once the agent's process is started anew.
    #[must_use]
    pub fn relaunched(&self) -> Self {
        let (conversation, transcript) = (self.conversation.clone(), self.transcript.clone());
        Self { conversation, transcript, prompted: self.prompted, turns: self.turns, ..Self::default() }
    }

    /// Whether a hook comes from this session's agent, and not from another CLI that the agent started.
    /// The conversation alone cannot tell, since clearing it gives it a new id.
    pub fn is_own(&self, sender: u32, report: &Report) -> bool {
        self.sender.is_none_or(|agent| agent == sender)
            || (report.conversation.is_some() && report.conversation == self.conversation)
    }

    pub fn hear(&mut self, seq: u64, at: Time, sender: u32, report: Report) {
        self.sender.get_or_insert(sender);
        self.ready = true;
        if !report.from_subagent {
            if report.conversation.is_some() && report.conversation != self.conversation {
                (self.conversation, self.prompted) = (report.conversation, false);
            }
            self.transcript = report.transcript.or(self.transcript.take());
        }
        self.apply(seq, at, report.from_subagent, report.event);
    }

    pub fn apply(&mut self, seq: u64, at: Time, from_subagent: bool, event: AgentEvent) {
        let request = |tool, text, is_question, hidden| Request {
            seq,
            tool,
            text,
            is_question,
            from_subagent,
            hidden,
            released: false,
            confirmed: false,
        };
        match event {
            AgentEvent::Ready => {}
            AgentEvent::Prompt(_) | AgentEvent::Paused | AgentEvent::TurnEnded { .. } if from_subagent => {}
            AgentEvent::Prompt(_) => {
                (self.prompted, self.question) = (true, None);
                self.begin_turn(at);
            }
            AgentEvent::ToolStarted(tool) => {
                if !from_subagent {
                    self.begin_turn(at);
                }
                self.tools.push(tool);
            }
            AgentEvent::ToolEnded(tool) => {
                self.forget_call(&tool);
                if let Some(answered) = self.requests.iter().find(|request| request.tool == tool) {
                    self.settle(answered.seq, at);
                }
            }
            AgentEvent::ToolsEnded => self.tools.clear(),
            AgentEvent::Permission { tool, text, hidden } => self.ask(request(tool, text, false, hidden), at),
            AgentEvent::Question { tool, text } => self.ask(request(tool, text, true, false), at),
            AgentEvent::QuestionInPassing(text) => self.question = Some(text),
            AgentEvent::SubagentStarted(id, subagent) => drop(self.subagents.insert(id, subagent)),
            AgentEvent::SubagentEnded(id) => drop(self.subagents.remove(&id)),
            AgentEvent::Paused => (self.turn, self.changed) = (Turn::Paused, at),
            AgentEvent::TurnEnded { ending, background_commands } => {
                self.background_commands = background_commands;
                self.end_turn(ending, at);
            }
        }
    }

    /// The request is over: answered, here or in the terminal, or given up by the agent.
    pub fn settle(&mut self, seq: u64, at: Time) {
        if let Some(index) = self.requests.iter().position(|request| request.seq == seq) {
            self.requests.remove(index);
            // The CLI may look busy between two dialogs.
            self.requests.iter_mut().for_each(|request| request.confirmed = false);
            (self.changed, self.settled) = (at, at);
        }
    }

    /// The request was refused, so its tool call will never report an end.
    pub fn refuse(&mut self, seq: u64, at: Time) {
        if let Some(request) = self.requests.iter().find(|request| request.seq == seq) {
            self.forget_call(&request.tool.clone());
        }
        self.settle(seq, at);
    }

    /// The request's hook was let go without an answer, so the CLI shows its own dialog.
    pub fn release(&mut self, seq: u64, at: Time) {
        if let Some(request) = self.requests.iter_mut().find(|request| request.seq == seq) {
            (request.hidden, request.released) = (false, true);
            self.changed = at;
        }
    }

    /// Fills in what no hook tells. Returns when the same evidence would change something more.
    /// `explain` may know from the transcript why a turn ended in silence.
    pub fn correct(
        &mut self,
        published: Published,
        now: Time,
        explain: impl FnOnce(&Self) -> Option<Ending>,
    ) -> Option<Time> {
        let believed_at = self.believes(&published);
        let believed = now >= believed_at;
        if published.activity == Activity::Waiting {
            let fresh = published.at > self.settled;
            self.requests.iter_mut().for_each(|request| request.confirmed |= fresh && !request.hidden);
            return None;
        }
        // A dialog that is no longer open was answered in the terminal.
        self.requests.retain(|request| request.hidden || !(request.confirmed || believed));
        let silent_end = published.activity == Activity::Idle && self.is_mid_turn();
        if silent_end && believed {
            let how = format!("{} says that it is idle, and no hook told of an end", published.source);
            let ending = explain(self).unwrap_or(Ending::Interrupted(how));
            self.end_turn(ending, published.at.max(self.changed));
        }
        let in_doubt = silent_end || self.requests.iter().any(|request| !request.hidden);
        (in_doubt && !believed).then_some(believed_at)
    }

    pub fn is_mid_turn(&self) -> bool {
        matches!(self.turn, Turn::Running | Turn::Paused)
    }

    /// From when this witness outranks the hooks.
    pub(super) fn believes(&self, published: &Published) -> Time {
        if published.at >= self.changed {
            published.at + FRESH_PATIENCE
        } else {
            self.changed + STALE_PATIENCE
        }
    }

    fn ask(&mut self, request: Request, at: Time) {
        self.requests.push(request);
        self.changed = at;
    }

    fn forget_call(&mut self, tool: &Tool) {
        if let Some(index) = self.tools.iter().position(|open| open == tool) {
            self.tools.remove(index);
        }
    }

    fn begin_turn(&mut self, at: Time) {
        if self.turn != Turn::Running {
            (self.turn, self.changed) = (Turn::Running, at);
            self.turns += 1;
        }
    }

    fn end_turn(&mut self, ending: Ending, at: Time) {
        // A message queued during the last reply makes a turn whose start no hook announces.
        if !self.is_mid_turn() {
            self.turns += 1;
        }
        // Whatever it says, it has not done what it asked to do.
        let ending = match self.requests.iter().find(|request| request.hidden && !request.from_subagent) {
            Some(request) => {
                Ending::Interrupted(format!("it ended before `{}` was answered", request.tool.summary))
            }
            None => ending,
        };
        (self.turn, self.changed) = (Turn::Ended(ending), at);
        self.tools.clear();
        self.subagents.retain(|_, subagent| subagent.outlasts_turn);
        self.requests.retain(|request| request.from_subagent);
    }
}
