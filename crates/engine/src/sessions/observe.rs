//! One observation of a session: look at its holder, work out its state, record that, and then act.

use std::time::Duration;

use agentboard_agents::Agent;
use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{
    Change, Context, EntryKind, ErrorKind, Exit, MessageState, Result, SessionId, State, Time, TimelineEntry,
    prompt::{PLAN_RECEIVED, is_from_agent},
    status::{self, AgentEvent, Composer, Witness, Witnesses},
};
use agentboard_terminal::{Look, Presence, Signal, SignalKind};

use super::{
    Sessions,
    outbox::Outbox,
    timeline::News,
    titles,
    witnesses::{self, Evidence},
};
use crate::tokens::agent_token_name;

/// How long a message waits at a still screen that we cannot read before a person is asked to look.
const UNKNOWN_SCREEN: Duration = Duration::from_secs(20);
/// The same for a draft, which its author may simply still be typing.
const LEFT_DRAFT: Duration = Duration::from_secs(3);

const HAS_ENDED: (Witness, &str) = (Witness::Process, "Its process has ended.");

pub struct Observed {
    pub record: SessionRecord,
    pub look: Look,
    pub(super) evidence: Evidence,
    /// Whose word gave it its state, and why.
    pub(super) because: (Witness, &'static str),
}

impl Observed {
    /// A person has left text in its input box.
    pub fn has_draft(&self) -> bool {
        self.evidence.sight.composer == Composer::Draft
    }
}

impl Sessions {
    /// Call it in the session's turn.
    pub(super) async fn observe(&self, id: &SessionId) -> Result<Observed> {
        let mut before = self.record(id).await?;
        if before.exit.is_none() && before.set_up().is_some() {
            match self.observe_set_up(before).await? {
                Some(observed) => return Ok(observed),
                None => before = self.record(id).await?,
            }
        }
        if before.exit.is_some() {
            return Ok(Observed {
                record: before,
                look: Look::default(),
                evidence: Evidence::default(),
                because: HAS_ENDED,
            });
        }
        let agent = self.agent_of(&before).await?;
        let mut outbox = Outbox::new(self.events.journal.outbox(id).await?);
        let look = self.look(&before, &agent, &outbox).await?;
        let (mut record, now) = (before.clone(), Time::now());
        record.pid = look.pid;
        // An agent that is told its copy's id makes that copy as it starts.
        record.forks.take_if(|_| !agent.reports() && look.pid.is_some());
        record.unwatched_since = (look.viewers == 0).then(|| before.unwatched_since.unwrap_or(now));

        outbox.note_launch(&mut record, &agent, &look, now);
        let (mut batch, mut news) = (Batch::default(), News::after(&before.heard));
        for signal in &look.signals {
            news.entries.extend(hear(&mut record, &agent, &mut outbox, signal));
            if let SignalKind::Answered { hook, label } = &signal.kind {
                match serde_json::from_str(label) {
                    Ok(verdict) => news
                        .entries
                        .extend(self.note_verdict(&mut record, *hook, verdict, signal.at, &mut batch).await?),
                    Err(_) => record.heard.release(*hook, signal.at),
                }
            }
            news.note_turn(&record.heard, agent.reports());
        }
        self.disbelieve_transcript(&mut record, &before);
        let environment = &self.whereabouts(&record, &agent).await;
        let mut evidence =
            witnesses::gather(&mut record, &agent, &look, environment, outbox.waiting_since(), now);
        if !agent.reports() {
            let delivered = outbox.changed().filter(|it| it.state == MessageState::Delivered);
            news.entries
                .extend(delivered.map(|it| TimelineEntry::new(it.created, EntryKind::Prompt, &it.text)));
        }
        news.note_turn(&record.heard, agent.reports());
        self.add_to_timeline(id, &news.entries);
        match record.pane {
            Some(_) => self.previews.note(&mut record, &agent.clone().in_own_terminal(), &look),
            None => self.previews.note(&mut record, &agent, &look),
        }
        // Finding its title may read a file, which is too much for every frame of a spinner.
        if !look.signals.is_empty() || !record.heard.is_mid_turn() {
            titles::by_agent(&mut record, |record| agent.title(&record.heard, &look.screen, environment));
        }

        let _deciding = self.sync_approvals(&mut record, &agent, &mut evidence, &mut batch).await?;
        let (can_type, because) = match &look.exit {
            Some(exit) => {
                conclude(&mut record, &agent, exit, now);
                self.plan_return(&mut record, &agent, !before.at_rest, now);
                // A run gives its feedback again by itself.
                let keep_queued = record.returns.is_some() && record.task.is_none();
                outbox.give_up(&mut record, keep_queued);
                batch.forget_token(&agent_token_name(id));
                (false, HAS_ENDED)
            }
            None => weigh(&mut record, &mut evidence, &mut outbox, &look, now),
        };
        let left = record.viewer_left;
        record.viewer_left = left.max(look.viewer_left);
        if look.viewers > 0 || look.viewer_left > left.max(Some(record.since.max(record.heard.latest))) {
            record.note_seen();
        }
        self.mind_account(&before, &mut record, &agent, &evidence).await?;
        if !look.signals.is_empty() || !record.heard.is_mid_turn() {
            self.budgets.ledger.follow(&record, &agent).await?;
            if record.sandboxed {
                self.budgets.ledger.read_at(&agent, environment).await?;
            }
            self.budgets.ledger.note_windows(&agent, agent.windows(self.holder(&record).folder())).await?;
        }
        self.report_to_parent(&mut record, &mut evidence, &mut batch, now).await?;
        self.save(&before, &record, &outbox, batch, !news.entries.is_empty()).await?;

        if look.exit.is_none() {
            self.tend_dialogs(&mut record, &mut evidence, &look, outbox.next().is_some()).await?;
            if outbox.needs_enter(&record, &look, &mut evidence, now) {
                self.press_key(&mut record, &look, "\r").await?;
            }
        }
        if let Some(message) = outbox.next().filter(|_| can_type) {
            let (holder, pastes) = (self.holder(&record), agent.pastes(&message.text));
            if !holder
                .type_message(message.id.clone(), pastes, look.guard)
                .await
                .context("type into the session")?
            {
                evidence.recheck_at(now + super::following::LOOK_INTERVAL);
            }
        }
        Ok(Observed { record, look, evidence, because })
    }

    pub(super) async fn look(&self, record: &SessionRecord, agent: &Agent, outbox: &Outbox) -> Result<Look> {
        let holder = self.holder(record);
        if holder.presence() == Presence::NotStarted {
            // A launch whose folder has been deleted must not run a second time.
            let failure = match record.pid {
                Some(_) => Some(Exit::Lost),
                None => match self.spawn(record, agent, outbox.messages()).await {
                    Err(error) if error.kind == ErrorKind::Unavailable || error.is_full_disk() => {
                        return Err(error);
                    }
                    spawned => spawned.err().map(|it| Exit::NotStarted(it.to_string())),
                },
            };
            if failure.is_some() {
                return Ok(Look { exit: failure, ..Look::default() });
            }
        }
        holder.look(record.cursor).await.context("look at the session")
    }

    async fn save(
        &self,
        before: &SessionRecord,
        record: &SessionRecord,
        outbox: &Outbox,
        mut batch: Batch,
        timeline_grew: bool,
    ) -> Result<()> {
        for message in outbox.changed() {
            batch.message(message);
        }
        if record != before {
            batch.session(record);
        }
        // What clients are shown, and what other loops wait for.
        let outline = |it: &SessionRecord| {
            let shown = it.view(Default::default(), Vec::new(), it.heard.usage.clone());
            (shown, it.heard.turns, it.unwatched_since, it.asks.len(), it.setback.clone())
        };
        if timeline_grew || outline(record) != outline(before) {
            batch.announce(Change::Session {
                session: record.id.clone(),
                state: record.state,
                reason: record.reason.clone(),
            });
        }
        if record.state != before.state {
            tracing::info!("Session {} ({}) is {}.", record.id, record.agent, record.state);
        }
        self.events.commit_batch(batch).await
    }
}

/// Returns what the signal adds to the timeline.
pub(super) fn hear(
    record: &mut SessionRecord,
    agent: &Agent,
    outbox: &mut Outbox,
    signal: &Signal,
) -> Option<TimelineEntry> {
    let Signal { seq, at, ref kind } = *signal;
    record.cursor = seq;
    match kind {
        SignalKind::Hook { sender, payload } => {
            let report = agent.report(payload, at, &record.heard);
            let mut report = report.filter(|report| record.heard.is_own(*sender, report))?;
            let mut standing = None;
            if let AgentEvent::Prompt(prompt) = &report.event {
                // Answering another agent does not take back how it has said that its work ended.
                if is_from_agent(prompt) {
                    standing = record.outcome()
                } else {
                    record.asked.clear()
                }
                outbox.note_prompt(record, prompt);
                titles::by_prompt(record, prompt);
                // Anything else may change its plan.
                record.plan.take_if(|_| !prompt.contains(PLAN_RECEIVED));
            }
            let entry = report.entry.take();
            record.heard.hear(seq, at, *sender, report);
            record.declared = standing.map(|marker| (record.heard.turns, marker)).or(record.declared.take());
            return entry;
        }
        SignalKind::Answered { .. } => {}
        SignalKind::Abandoned { hook } => record.heard.refuse(*hook, at),
        SignalKind::Typing { id } => outbox.note_typing(id, at),
        SignalKind::Typed { id, read } => outbox.note_typed(record, agent, id, *read, at),
    }
    None
}

/// Sets a live session's state. Returns whether its next message can be typed now, and what gave that state.
pub(super) fn weigh(
    record: &mut SessionRecord,
    evidence: &mut Evidence,
    outbox: &mut Outbox,
    look: &Look,
    now: Time,
) -> (bool, (Witness, &'static str)) {
    outbox.note_silence(record, evidence, now);
    let (heard, published, sight) = (&record.heard, evidence.published, &evidence.sight);
    let witnesses = Witnesses { heard, published, sight, awaiting_receipt: outbox.awaits_receipt(), now };
    let (mut status, obstacle) = (status::weigh(&witnesses), status::typing_obstacle(&witnesses));
    let can_type = outbox.hold_or_release(obstacle, look.screen.last_key, evidence, now);
    if let Some(message) = outbox.next().filter(|_| status.at_rest) {
        status.at_rest = false;
        status.because = (Witness::Outbox, "No turn is under way, but a message has yet to be typed.");
        let (composer, still_since) = (evidence.sight.composer, evidence.sight.changed.max(message.created));
        (status.state, status.reason) = if composer == Composer::Draft
            && evidence.has_come(still_since + LEFT_DRAFT, now)
        {
            (State::Waiting, "Needs you: a message waits behind text that is half typed.".into())
        } else if composer == Composer::Absent && evidence.has_come(still_since + UNKNOWN_SCREEN, now) {
            (State::Waiting, "Needs you: a message waits, and its screen shows no place to type it.".into())
        } else {
            (State::Working, message.reason.clone())
        };
    }
    status.recheck.into_iter().for_each(|time| evidence.recheck_at(time));
    if status.state != record.state {
        // The daemon may have been away when it happened.
        record.since = Some(record.heard.changed).filter(|changed| *changed > record.since).unwrap_or(now);
    }
    (record.state, record.reason, record.at_rest) = (status.state, status.reason, status.at_rest);
    (can_type, status.because)
}

fn conclude(record: &mut SessionRecord, agent: &Agent, exit: &Exit, now: Time) {
    let label = match record.errand {
        Some(_) => "The command",
        None if agent.is_shell() => "The shell",
        None => agent.label(),
    };
    (record.state, record.since, record.at_rest) = (State::Exited, now, true);
    record.reason = match exit {
        Exit::NotStarted(cause) => cause.clone(),
        Exit::Code(0) if record.pane.is_some() => format!("{label} has ended or been suspended in tmux."),
        _ if record.pane.is_some() => format!("{label} is no longer followed. Nothing was ended in tmux."),
        _ if record.distrusted => format!("{label} was stopped, as it may not trust this repository."),
        exit => record
            .heard
            .fault
            .clone()
            .filter(|_| *exit != Exit::Stopped)
            .unwrap_or(format!("{label} {exit}.")),
    };
    record.exit = Some(exit.clone());
}
