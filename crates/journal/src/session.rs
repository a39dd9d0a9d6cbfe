//! A session as it is stored.

use std::{collections::BTreeMap, path::PathBuf};

use agentboard_model::{
    ApprovalId, Attention, Driver, Exit, HandedOver, Handover, LocalModel, Message, MessageId, Model, Pane,
    Permissions, SHELL, Session, SessionId, SessionWorktree, Setback, Span, State, TaskId, TaskName, Time,
    Usage, account_name,
    budget::Spender,
    marker::{self, Marker},
    status::{Ending, Heard, Turn},
};
use serde::{Deserialize, Serialize};

use crate::Workspace;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionRecord {
    pub id: SessionId,
    pub title: String,
    pub titled: Titled,
    /// The start of its first message, unless a person has given it its title.
    pub first_words: String,
    pub agent: String,
    /// Its id.
    pub account: String,
    /// It has worked in this folder on another account.
    pub has_moved: bool,
    pub driver: Driver,
    pub model: Model,
    pub args: Vec<String>,
    /// The MCP servers that are switched on or off for it alone.
    pub switches: BTreeMap<String, bool>,
    /// Where its account and its folder came from.
    pub account_source: String,
    pub dir_source: String,
    pub notes: String,
    pub worktree: Option<OwnWorktree>,
    pub pane: Option<Pane>,
    /// The tmux session that another program had it in.
    pub tmux_name: Option<String>,
    pub local: Option<LocalModel>,
    /// What it runs in place of the user's shell.
    pub errand: Option<Errand>,
    pub permissions: Permissions,
    pub sandboxed: bool,
    /// The session whose sandbox's home it has too, since the conversation that it copies is there.
    pub shares_home: Option<SessionId>,
    /// It may only read.
    pub planning: bool,
    /// It reads its task's work, and whatever else it asks for is refused.
    pub reviews: bool,
    /// The plan that its agent has handed in through a tool since it was last given feedback.
    pub plan: Option<String>,
    pub critical: bool,
    pub dir: PathBuf,
    /// The first of its ports.
    pub port: Option<u16>,
    pub project: Option<String>,
    pub task: Option<TaskId>,
    pub group: Option<String>,
    /// The session whose agent opened it.
    pub parent: Option<SessionId>,
    /// Its name, if it is a conductor.
    pub conductor: Option<String>,
    /// The flows that have led to it.
    pub flows: Vec<String>,
    /// 0 if a person or a run opened it, and else one more than its parent's.
    pub depth: u32,
    /// Its parent has given it work, and has yet to hear how that ended.
    pub owes_parent: bool,
    /// The sessions that its agent has messaged, and has not heard back from.
    pub asked: Vec<SessionId>,
    /// Who has given it work, besides its parent.
    pub handovers: Vec<Handover>,
    /// Other agents may neither message it nor read it.
    pub private: bool,
    /// How the turn with this number counts, unless its last words say otherwise.
    pub declared: Option<(u64, Marker)>,
    /// Another session's conversation, of which its own starts as a copy.
    pub forks: Option<String>,
    pub warning: Option<String>,
    pub created: Time,
    /// Its place in lists, once it has been moved. Until then that is when it was created.
    pub order: Option<f64>,
    /// It has ended and is left out of lists. Its task, if it has one, still shows it.
    pub cleared: bool,
    /// Present while its removal can be undone.
    pub removal: Option<Removal>,
    pub archived: bool,
    /// How many of its turns a person has seen the end of.
    pub turns_seen: u64,
    /// A person wants to come back to it.
    pub marked_unseen: bool,
    /// A viewer that left until then is no news.
    pub viewer_left: Option<Time>,

    /// Rises with each start of its process. Each launch has a holder, a folder and sockets of its own.
    pub launch: u32,
    /// The message that this launch has among its arguments.
    pub opening: Option<MessageId>,
    /// What to say instead of that message, if its conversation turns out to be gone.
    pub afresh: Option<String>,
    /// Its latest turn failed, and the machine had slept during it.
    pub cut_off_by_nap: bool,
    /// The user's MCP servers that this launch has.
    pub servers: Vec<String>,
    pub launched: Time,
    pub pid: Option<u32>,
    pub exit: Option<Exit>,
    /// It has ended, and the watchdog is to start it again then.
    pub returns: Option<Time>,
    /// How many launches in a row have failed soon.
    pub failures: u32,
    /// Its preview, once it has ended.
    pub last_lines: Vec<Vec<Span>>,

    pub state: State,
    pub reason: String,
    pub since: Time,
    /// No turn is under way and no message is waiting.
    pub at_rest: bool,
    pub heard: Heard,
    /// The trouble with its account that keeps it from working.
    pub setback: Option<Setback>,
    /// The number of the holder's last signal that `heard` includes.
    pub cursor: u64,
    /// For an agent without hooks: the marker on its screen that has been acted on.
    pub marker: Option<SeenMarker>,
    /// Why its latest message may not have arrived.
    pub unconfirmed: Option<String>,
    /// A person has refused to trust its repository, which ends it.
    pub distrusted: bool,
    /// When its last viewer left; none while it has one.
    pub unwatched_since: Option<Time>,
    /// Its pending approvals.
    pub asks: Vec<Ask>,
    /// When we last pressed a key that answers no request.
    pub pressed: Time,
}

/// The worktree of a session that is no run's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnWorktree {
    pub workspace: Workspace,
    pub repository: PathBuf,
    /// The project of that repository.
    pub project: Option<String>,
    pub base: String,
    pub target: String,
    /// Present while the session's launch is the set-up command: that, and the files before it.
    pub set_up: Option<(String, String)>,
    /// The snapshot from when it was removed.
    pub saved: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Removal {
    pub at: Time,
    pub was_live: bool,
}

/// Where a session's title comes from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Titled {
    /// A person or its task. It stays.
    #[default]
    ByHand,
    /// Its agent and its folder.
    ByPlace,
    /// The start of its first message.
    ByPrompt,
    /// A model has been asked, and may not have answered.
    ByModel,
    ByAgent,
}

/// A command that installs an agent, signs in to it, or serves a preview.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Errand {
    /// The account whose environment it has.
    pub agent: String,
    pub command: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeenMarker {
    /// The marker's line and the one before it.
    pub lines: Vec<String>,
    /// How often that line was on the screen.
    pub count: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    pub approval: ApprovalId,
    /// The request behind it; none for the dialog that asks to trust a repository.
    pub request: Option<u64>,
}

impl SessionRecord {
    /// For a session that copies its conversation.
    pub fn home_to_share(&self) -> Option<SessionId> {
        self.sandboxed.then(|| self.shares_home.clone().unwrap_or(self.id.clone()))
    }

    pub fn order(&self) -> f64 {
        self.order.unwrap_or(self.created.millis() as f64)
    }

    /// How its agent says that its work ended, once a turn has: in its last words, or else through a tool.
    pub fn outcome(&self) -> Option<Marker> {
        let Turn::Ended(Ending::Said(words)) = &self.heard.turn else { return None };
        let declared = self.declared.clone().filter(|(turn, _)| *turn == self.heard.turns);
        marker::last(words).map(|(_, marker)| marker).or(declared.map(|(_, marker)| marker))
    }

    /// From other agents. A shell would run what it is sent.
    pub fn accepts_messages(&self) -> bool {
        !self.private && self.agent != SHELL
    }

    /// It runs, or is about to again.
    pub fn is_live(&self) -> bool {
        self.exit.is_none() || self.returns.is_some()
    }

    /// A shell's exit code is only that of the last thing that its user ran.
    pub fn has_failed(&self) -> bool {
        match &self.exit {
            _ if self.returns.is_some() => false,
            Some(Exit::Stopped) => false,
            Some(Exit::Code(code)) => {
                *code != 0 && (self.agent != SHELL || self.errand.is_some() || self.set_up().is_some())
            }
            Some(_) => true,
            None => self.at_rest && self.heard.ending().and_then(Ending::error).is_some(),
        }
    }

    /// The command that its launch runs before its agent is started.
    pub fn set_up(&self) -> Option<&str> {
        Some(&self.worktree.as_ref()?.set_up.as_ref()?.0)
    }

    pub fn is_removed(&self) -> bool {
        self.removal.is_some() && self.task.is_none()
    }

    /// A run's turns are its task's news, and a child's its parent's. A conductor says what it has to.
    pub fn is_unseen(&self) -> bool {
        let is_own_news =
            self.task.is_none() && self.parent.is_none() && self.conductor.is_none() && self.agent != SHELL;
        self.marked_unseen || (is_own_news && self.state == State::Idle && self.heard.turns > self.turns_seen)
    }

    pub fn note_handover(&mut self, from: &SessionId, how: HandedOver) {
        const KEPT: usize = 20;
        self.handovers.retain(|it| (&it.from, it.how) != (from, how));
        self.handovers.push(Handover { from: from.clone(), how });
        self.handovers.drain(..self.handovers.len().saturating_sub(KEPT));
    }

    pub fn note_seen(&mut self) {
        self.turns_seen = self.heard.turns.saturating_sub(self.heard.is_mid_turn().into());
        self.marked_unseen = false;
    }

    fn attention(&self) -> Option<Attention> {
        match self.state {
            State::Waiting if !self.asks.is_empty() => Some(Attention::Approval),
            State::Waiting => Some(Attention::Question),
            _ if self.archived => None,
            _ => self.has_failed().then_some(Attention::Failed),
        }
    }

    /// For one that is no run's.
    pub fn spender(&self) -> Spender {
        let (project, group) = (self.project.clone(), self.group.clone());
        let task = project.clone().zip(self.task.clone()).map(|(project, id)| TaskName { project, id });
        Spender { project, task, session: Some(self.id.clone()), group }
    }

    pub fn view(&self, holder: PathBuf, outbox: Vec<Message>, spent: Option<Usage>) -> Session {
        let context = self.heard.usage.as_ref().and_then(|usage| usage.context);
        Session {
            id: self.id.clone(),
            title: self.title.clone(),
            agent: self.agent.clone(),
            account: account_name(&self.agent, &self.account).into(),
            driver: self.driver,
            questions: if self.exit.is_none() { self.heard.open_questions().into() } else { Vec::new() },
            critical: self.critical,
            sandboxed: self.sandboxed,
            host: None,
            returns: self.returns,
            usage: spent.or(context.map(|_| Usage::default())).map(|spent| Usage { context, ..spent }),
            state: self.state,
            reason: self.reason.clone(),
            since: self.since,
            at_rest: self.at_rest,
            dir: self.dir.clone(),
            project: self.project.clone(),
            task: self.task.clone(),
            group: self.group.clone(),
            args: self.args.clone(),
            notes: self.notes.clone(),
            unseen: self.is_unseen(),
            archived: self.archived,
            can_fork: false,
            worktree: self.worktree.as_ref().map(|OwnWorktree { workspace, target, .. }| SessionWorktree {
                path: workspace.path.clone(),
                branch: workspace.branch.clone(),
                target: target.clone(),
            }),
            pane: self.pane.clone(),
            parent: self.parent.clone(),
            conductor: self.conductor.clone(),
            handovers: self.handovers.clone(),
            accepts_messages: self.accepts_messages(),
            order: self.order(),
            attention: self.attention(),
            failed: self.has_failed(),
            subagents: self
                .heard
                .subagents
                .values()
                .filter(|_| self.exit.is_none())
                .map(|it| it.kind.clone())
                .collect(),
            unconfirmed: self.unconfirmed.clone(),
            pid: self.pid.map(|own| self.pane.as_ref().map_or(own, |pane| pane.pid)),
            exit: self.exit.clone(),
            conversation: self.heard.conversation.clone(),
            holder,
            outbox,
            warning: self.heard.doubt.clone().or(self.warning.clone()),
            created: self.created,
        }
    }
}
