//! What an agent's hooks have said so far, folded into one value.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Activity, AgentEvent, Ending, Published, Report, Request, Subagent, Tool};
use crate::{Question, Time, Usage};

/// How long a witness that spoke after the latest hook must hold its view to overrule it.
const FRESH_PATIENCE: Duration = Duration::from_millis(1500);
/// The same for a witness that has not spoken since, and may only be lagging.
const STALE_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Turn {
    #[default]
    None,
    Running,
    Paused,
    Ended(Ending),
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
    pub cannot_resume: bool,
    pub ready: bool,
    pub turn: Turn,
    /// How many turns have begun, over all launches of the session.
    pub turns: u64,
    pub tools: Vec<Tool>,
    pub requests: Vec<Request>,
    /// Asked in passing.
    pub questions: Vec<Question>,
    pub subagents: BTreeMap<String, Subagent>,
    pub background_commands: bool,
    pub usage: Option<Usage>,
    /// What the agent last said that this conversation has cost.
    pub reported_cost: f64,
    /// What the agent calls the conversation.
    pub title: Option<String>,
    pub doubt: Option<String>,
    pub fault: Option<String>,
    /// When the latest report came.
    pub latest: Time,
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
        let (prompted, turns, usage) = (self.prompted, self.turns, self.usage.clone());
        Self {
            conversation,
            transcript,
            prompted,
            turns,
            usage,
            reported_cost: self.reported_cost,
            ..Self::default()
        }
    }

    pub fn forget_conversation(&mut self) {
        (self.conversation, self.transcript, self.prompted) = (None, None, false);
    }

    /// Those of its dialog, or else those that it asked in passing.
    pub fn open_questions(&self) -> &[Question] {
        self.requests.iter().find(|it| it.is_question()).map_or(&self.questions, |it| &it.questions)
    }

    /// Whether a hook comes from this session's agent, and not from another CLI that the agent started.
    /// The conversation alone cannot tell, since clearing it gives it a new id.
    pub fn is_own(&self, sender: u32, report: &Report) -> bool {
        self.sender.is_none_or(|agent| agent == sender)
            || (report.conversation.is_some() && report.conversation == self.conversation)
    }

    pub fn hear(&mut self, seq: u64, at: Time, sender: u32, report: Report) {
        self.sender.get_or_insert(sender);
        self.ready |= !matches!(report.event, AgentEvent::Doubt(_) | AgentEvent::Fault(_));
        self.latest = at;
        if !report.from_subagent {
            if report.conversation.is_some() && report.conversation != self.conversation {
                (self.conversation, self.prompted) = (report.conversation, false);
                // A fork's cost starts at its parent's.
                if self.turns > 0 {
                    self.reported_cost = 0.0;
                }
            }
            self.transcript = report.transcript.or(self.transcript.take());
        }
        self.apply(seq, at, report.from_subagent, report.event);
    }

    pub fn apply(&mut self, seq: u64, at: Time, from_subagent: bool, event: AgentEvent) {
        match event {
            AgentEvent::Ready | AgentEvent::Progress => {}
            AgentEvent::CannotResume => self.cannot_resume = true,
            AgentEvent::Prompt(_) | AgentEvent::Paused | AgentEvent::TurnEnded { .. } if from_subagent => {}
            AgentEvent::Prompt(_) => {
                (self.prompted, self.questions) = (true, Vec::new());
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
            AgentEvent::Asks(request) => {
                self.requests.push(Request { seq, from_subagent, ..request });
                self.changed = at;
            }
            AgentEvent::AsksInPassing(questions) => self.questions = questions,
            AgentEvent::SubagentStarted(id, subagent) => drop(self.subagents.insert(id, subagent)),
            AgentEvent::SubagentEnded(id) => drop(self.subagents.remove(&id)),
            AgentEvent::Paused => (self.turn, self.changed) = (Turn::Paused, at),
            AgentEvent::TurnEnded { ending, background_commands } => {
                self.background_commands = background_commands;
                self.end_turn(ending, at);
            }
            AgentEvent::Spent(usage) => self.spend(usage),
            AgentEvent::Titled(title) => self.title = Some(title),
            AgentEvent::Doubt(doubt) => self.doubt = Some(doubt),
            AgentEvent::Fault(fault) => self.fault = Some(fault),
        }
    }

    /// A report has the tokens of one turn, but the cost so far, which a new process may count from nothing.
    fn spend(&mut self, mut report: Usage) {
        if let Some(cost) = &mut report.cost_usd {
            let earlier = std::mem::replace(&mut self.reported_cost, *cost);
            *cost -= if *cost >= earlier { earlier } else { 0.0 };
        }
        let usage = self.usage.get_or_insert_default();
        *usage += &report;
        usage.context = report.context.or(usage.context);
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
        last_key: Time,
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
        // A dialog that is no longer open was answered in the terminal. Without a key, the one that was seen
        // to go may be that of the request before.
        let was_pressed = last_key >= self.changed;
        self.requests.retain(|request| request.hidden || !((request.confirmed && was_pressed) || believed));
        let silent_end = published.activity == Activity::Idle && self.is_mid_turn();
        if silent_end && believed {
            let how = format!("{} says that it is idle, and no hook told of an end", published.source);
            let ending = explain(self).unwrap_or(Ending::Interrupted(how));
            self.end_turn(ending, published.at.max(self.changed));
        }
        let in_doubt = silent_end || self.requests.iter().any(|request| !request.hidden);
        (in_doubt && !believed).then_some(believed_at)
    }

    pub fn ending(&self) -> Option<&Ending> {
        if let Turn::Ended(ending) = &self.turn { Some(ending) } else { None }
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

    fn forget_call(&mut self, tool: &Tool) {
        if let Some(index) = self.tools.iter().position(|open| open == tool) {
            self.tools.remove(index);
        }
    }

    pub fn begin_turn(&mut self, at: Time) {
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
