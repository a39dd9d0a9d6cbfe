//! Answering an agent's requests and questions, here or in its terminal. The first answer wins.

use agentboard_hosts::Method;
use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{
    AllowAll, AllowedAll, Answer, Approval, ApprovalId, ApprovalState, Context, Deed, EntryKind, Error,
    LogEntry, Replies, Result, Scope, Session, SessionId, Time, TimelineEntry, Token, ToolKind,
    host::on_host,
    prompt,
    rules::RuleChange,
    status::{Decision, Request},
    text::within_limit,
};
use serde::{Deserialize, Serialize};

use super::{
    Observed, Sessions,
    approvals::{Ruling, logged, settled},
    dialogs::press_until_taken,
    new_id, outbox,
};
use crate::Rules;

/// An answer and its author. It is the label of the holder's signal, so it is recorded even if the daemon dies.
#[derive(Serialize, Deserialize)]
pub struct Verdict {
    decision: Decision,
    by: String,
    reason: Option<String>,
}

impl Sessions {
    pub async fn answer(&self, caller: &Token, id: &ApprovalId, answer: Answer) -> Result<Approval> {
        if on_host(id.as_str()).is_some() {
            return self
                .hosts
                .pass_on(Some(caller), Method::POST, ["approvals", id.as_str(), ""], &answer)
                .await;
        }
        let reason = answer.reason.filter(|reason| !reason.trim().is_empty());
        within_limit("The reason", reason.as_deref().unwrap_or_default())?;
        let session = self.approval(id).await?.session;
        let _turn = self.turns.take(&session).await;
        // It may have been answered in the terminal a moment ago.
        let observed = match self.approval(id).await?.state {
            ApprovalState::Pending => Some(self.observe(&session).await?),
            _ => None,
        };
        let approval = self.approval(id).await?;
        let Some(observed) = observed.filter(|_| approval.state == ApprovalState::Pending) else {
            return Err(too_late(&approval));
        };
        if answer.allow && approval.dangerous {
            caller.require(Scope::ApprovalsDangerous).map_err(|error| Error {
 message: "A dangerous request cannot be allowed from a phone, or by a token without the scope `approvals:dangerous`.".into(),
 ..error.hint("Deny it, or allow it at your desk.")
})?;
        }
        if answer.always {
            caller.require(Scope::Admin)?;
            require_rules(&approval, answer.allow)?;
            let change = RuleChange {
                list: Rules::here(&observed.record),
                add: approval.rules.clone(),
                remove: Vec::new(),
            };
            self.rules.change(caller, change).await?;
        }
        let (decision, wanted, deed) = match answer.allow {
            true => (Decision::Allow, ApprovalState::Allowed, Deed::Allowed),
            false => {
                (Decision::Refuse(prompt::refusal(reason.as_deref())), ApprovalState::Denied, Deed::Denied)
            }
        };
        let record = &observed.record;
        let seq = record.asks.iter().find(|ask| ask.approval == *id).and_then(|ask| ask.request);
        match record.heard.requests.iter().find(|request| Some(request.seq) == seq).cloned() {
            Some(request) => {
                self.give(observed, &request, Verdict { decision, by: caller.holder(), reason }).await?
            }
            // Each session that shows the trust dialog acts on this answer when it is next observed.
            None => {
                let entry = logged(record, &approval, deed, &caller.holder());
                self.events.commit(|batch| batch.log(&entry).approval(&settled(approval, wanted))).await?;
            }
        }
        self.observe(&session).await?;
        let approval = self.approval(id).await?;
        if approval.state == wanted { Ok(approval) } else { Err(too_late(&approval)) }
    }

    /// Allows those that are neither dangerous, nor about trust or a plan.
    pub async fn allow_all(&self, caller: &Token, AllowAll { approvals }: AllowAll) -> Result<AllowedAll> {
        // A request that turns dangerous at the last moment is refused too.
        let mut careful = caller.clone();
        careful.scopes.retain(|scope| *scope != Scope::ApprovalsDangerous);
        let mut all = AllowedAll::default();
        for approval in self.approvals().await?.into_iter().filter(|it| approvals.contains(&it.id)) {
            if approval.may_be_allowed_in_bulk()
                && let Ok(allowed) =
                    self.answer(&careful, &approval.id, Answer { allow: true, ..Answer::default() }).await
            {
                all.allowed.push(allowed);
            }
        }
        all.left = self.approvals().await?;
        all.left.retain(|approval| approvals.contains(&approval.id));
        Ok(all)
    }

    /// Answers the questions that its agent has open.
    pub async fn reply(
        &self,
        caller: &Token,
        id: &SessionId,
        Replies { replies }: Replies,
    ) -> Result<Session> {
        within_limit("The answer", prompt::replies(&replies))?;
        if replies.is_empty() || replies.iter().any(|reply| reply.answer.trim().is_empty()) {
            return Err(Error::usage("An answer is empty.").hint("Choose an option, or write an answer."));
        } else if on_host(id.as_str()).is_some() {
            return self
                .hosts
                .pass_on(
                    Some(caller),
                    Method::POST,
                    ["sessions", id.as_str(), "/answers"],
                    &Replies { replies },
                )
                .await;
        }
        let _turn = self.turns.take(id).await;
        let observed = self.observe(id).await?;
        let (heard, has_ended) = (&observed.record.heard, observed.record.exit.is_some());
        if has_ended
            || !heard.open_questions().iter().map(|it| &it.text).eq(replies.iter().map(|it| &it.question))
        {
            return Err(Error::refused("The agent is not asking this, or not any more.").hint(format!(
                "`agentboard session show {id}` lists what it asks; give one answer for each."
            )));
        }
        match heard.requests.iter().find(|request| request.is_question()).cloned() {
            Some(request) => {
                let verdict =
                    Verdict { decision: Decision::Reply(replies), by: caller.holder(), reason: None };
                self.give(observed, &request, verdict).await?;
            }
            None => {
                let mut record = observed.record;
                record.heard.questions.clear();
                self.enqueue(record, &new_id().into(), prompt::replies(&replies)).await?;
            }
        }
        self.view(&self.observe(id).await?.record).await
    }

    /// Answers the first request that needs no person. If that fails, it is left to one.
    pub(super) async fn answer_by_rule(&self, id: &SessionId) -> Result<()> {
        let _turn = self.turns.take(id).await;
        let observed = self.observe(id).await?;
        let (record, guard) = (&observed.record, observed.look.guard);
        let ruled = record.heard.requests.iter().find_map(|it| Some((it.clone(), self.ruling(record, it)?)));
        let Some((request, Ruling { decision, by })) = ruled else { return Ok(()) };
        if self.give(observed, &request, Verdict { decision, by, reason: None }).await.is_ok() {
            return Ok(());
        }
        // Something else may only have come in between.
        let Observed { mut record, look, .. } = self.observe(id).await?;
        let failed =
            record.heard.requests.iter_mut().filter(|it| it.seq == request.seq && look.guard == guard);
        failed.for_each(|request| request.by_hand = true);
        self.events.commit(|batch| batch.session(&record)).await
    }

    /// Gives the answer to the hook that waits for it, or else by a key in the agent's own dialog.
    async fn give(&self, mut observed: Observed, request: &Request, verdict: Verdict) -> Result<()> {
        let (agent, holder) = (self.agent_of(&observed.record).await?, self.holder(&observed.record));
        if !request.released {
            let label = serde_json::to_string(&verdict).expect("it holds only text");
            let reply = agent.reply(request, &verdict.decision);
            if holder.answer(request.seq, reply, &label).await.context("answer the agent")? {
                return Ok(());
            }
            // Its time may have run out this instant, and then it is in the agent's own dialog.
            observed = self.observe(&observed.record.id).await?;
        }
        let Observed { mut record, look, .. } = observed;
        if record.heard.requests.iter().all(|open| open.seq != request.seq) {
            return Ok(());
        }
        // Only a command is shown whole. Two other requests can look the same on the screen.
        let looks_alike = |other: &Request| {
            let is_command = |it: &Request| it.tool.kind == ToolKind::Command;
            other.seq != request.seq
                && (other.tool == request.tool || !(is_command(other) || is_command(request)))
        };
        let (is_clear, allow) =
            (!record.heard.requests.iter().any(looks_alike), verdict.decision == Decision::Allow);
        let keys = |lines: &[String]| agent.keys(request, allow, lines).filter(|_| is_clear);
        if !press_until_taken(&holder, record.cursor, look, keys).await.context("answer the agent")? {
            return Err(Error::refused(
                "This request is in the agent's own dialog, and the screen does not show it clearly.",
            )
            .hint(format!("Try again, or answer it there: `agentboard session attach {}`.", record.id)));
        }
        let mut batch = Batch::default();
        // Any other key ends the turn, and tells the agent nothing. A message makes up for that.
        let told = match &verdict.decision {
            Decision::Allow => None,
            Decision::Refuse(told) => Some(told.clone()),
            Decision::Reply(replies) => Some(prompt::replies(replies)),
        };
        if let Some(told) = told {
            batch.message(&outbox::queued(&record, new_id().into(), told));
        }
        let entry = self.note_verdict(&mut record, request.seq, verdict, Time::now(), &mut batch).await?;
        self.add_to_timeline(&record.id, entry.as_slice());
        batch.session(&record);
        self.events.commit_batch(batch).await
    }

    /// Records that a request has been answered. Returns what that adds to the timeline.
    pub(super) async fn note_verdict(
        &self,
        record: &mut SessionRecord,
        seq: u64,
        Verdict { decision, by, reason }: Verdict,
        at: Time,
        batch: &mut Batch,
    ) -> Result<Option<TimelineEntry>> {
        let Some(request) = record.heard.requests.iter().find(|request| request.seq == seq).cloned() else {
            return Ok(None);
        };
        let (deed, state, word) = match decision {
            Decision::Allow => (Deed::Allowed, ApprovalState::Allowed, "Allowed"),
            Decision::Refuse(_) => (Deed::Denied, ApprovalState::Denied, "Denied"),
            Decision::Reply(replies) => {
                record.heard.refuse(seq, at);
                return Ok(Some(TimelineEntry::new(at, EntryKind::Prompt, &prompt::replies(&replies))));
            }
        };
        if deed == Deed::Allowed {
            record.heard.settle(seq, at)
        } else {
            record.heard.refuse(seq, at)
        }
        if record.planning && request.tool.kind == ToolKind::Plan {
            record.plan = Some(request.text).filter(|plan| !plan.trim().is_empty());
            return Ok(None);
        }
        let approval = match record.asks.iter().position(|ask| ask.request == Some(seq)) {
            Some(index) => {
                let approval = settled(self.approval(&record.asks.remove(index).approval).await?, state);
                batch.approval(&approval);
                approval
            }
            None => self.approval_of(record, &request),
        };
        batch.log(&LogEntry { at, detail: reason, ..logged(record, &approval, deed, &by) });
        Ok(Some(TimelineEntry::new(at, EntryKind::Approval, &format!("{word} by {by}"))))
    }
}

fn require_rules(approval: &Approval, allow: bool) -> Result<()> {
    let cause = match approval {
        _ if !allow => return Err(Error::usage("`always` goes only with allowing.").hint("Leave it out.")),
        Approval { dangerous: true, .. } => "it is dangerous",
        Approval { rules, .. } if rules.is_empty() => "not every part of it is understood",
        _ => return Ok(()),
    };
    Err(Error::refused(format!("No rule can allow this request: {cause}."))
        .hint(format!("`agentboard approval allow {}` allows it once.", approval.id)))
}

fn too_late(approval: &Approval) -> Error {
    let how = match approval.state {
        ApprovalState::Allowed | ApprovalState::Denied => format!("has already been {}", approval.state),
        _ => "was answered in the terminal, or is no longer asked".into(),
    };
    Error::refused(format!("The approval {} {how}.", approval.id))
        .hint("`agentboard approval list` shows the pending ones.")
}
