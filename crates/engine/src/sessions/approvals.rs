//! Approvals: the requests of an agent that wait for a person, and what rules make of each.

use agentboard_agents::Agent;
use agentboard_hosts::Method;
use agentboard_journal::{Ask, Batch, SessionRecord};
use agentboard_model::{
    Approval, ApprovalId, ApprovalState, Deed, Error, LogEntry, Result, Time, ToolKind,
    host::on_host,
    prompt,
    rules::{Judgement, whole_text},
    status::{Decision, Request},
};

use super::{Sessions, new_id, witnesses::Evidence};
use crate::{rules::place_in, turns::Turn};

const TERMINAL: &str = "the terminal, or the agent";

/// How a request is answered without a person.
pub struct Ruling {
    pub decision: Decision,
    pub by: String,
}

impl Sessions {
    pub async fn approvals(&self) -> Result<Vec<Approval>> {
        let mut all = [self.events.journal.pending_approvals().await?, self.hosts.approvals()].concat();
        all.sort_by_key(|approval| approval.created);
        Ok(all)
    }

    pub async fn approval(&self, id: &ApprovalId) -> Result<Approval> {
        if on_host(id.as_str()).is_some() {
            return self.hosts.pass_on(None, Method::GET, ["approvals", id.as_str(), ""], &()).await;
        }
        self.events.journal.approval(id).await?.ok_or_else(|| {
            Error::not_found(format!("There is no approval {id}."))
                .hint("`agentboard approval list` shows the pending ones.")
        })
    }

    pub(super) fn ruling(&self, record: &SessionRecord, request: &Request) -> Option<Ruling> {
        let refuse =
            |told: &str| Some(Ruling { decision: Decision::Refuse(told.into()), by: "planning".into() });
        match (request.tool.kind, record.planning) {
            // Your rules are for agents that do the work, and a conductor reads what outsiders write.
            _ if request.by_hand || record.conductor.is_some() => None,
            _ if record.reviews => Some(Ruling {
                decision: Decision::Refuse(prompt::ONLY_REVIEWING.into()),
                by: "cross-review".into(),
            }),
            (ToolKind::Plan, true) if request.text.trim().is_empty() => refuse(prompt::PLAN_AS_MESSAGE),
            (ToolKind::Plan, true) => refuse(prompt::PLAN_RECEIVED),
            (ToolKind::Edit, true) => refuse(prompt::ONLY_PLANNING),
            // A rule may allow what writes.
            (ToolKind::Question, _) | (_, true) => None,
            _ => {
                let Judgement::Allowed(rules) = self.rules.judge(record, request) else { return None };
                let noun = if rules.len() == 1 { "rule" } else { "rules" };
                Some(Ruling { decision: Decision::Allow, by: format!("the {noun} `{}`", rules.join("`, `")) })
            }
        }
    }

    /// Makes the session's approvals match its requests. The turn it returns is kept until the batch is
    /// committed, so that sessions meeting the same trust dialog at once share one approval.
    pub(super) async fn sync_approvals(
        &self,
        record: &mut SessionRecord,
        agent: &Agent,
        evidence: &mut Evidence,
        batch: &mut Batch,
    ) -> Result<Option<Turn>> {
        for index in 0..record.heard.requests.len() {
            record.heard.requests[index].ruled = self.ruling(record, &record.heard.requests[index]).is_some();
        }
        for ask in std::mem::take(&mut record.asks) {
            let approval = self.approval(&ask.approval).await?;
            let request = record.heard.requests.iter().find(|request| Some(request.seq) == ask.request);
            let shows_trust = ask.request.is_none() && evidence.trust_key.is_some();
            if let Some(request) = request {
                // The rules may have changed.
                let judged = self.judged(record, request, approval.clone());
                if judged != approval {
                    batch.approval(&judged);
                }
                record.asks.push(ask);
            } else if shows_trust && approval.state != ApprovalState::Withdrawn {
                // Once we are answering it, it needs nobody.
                evidence.sight.dialog.take_if(|_| approval.state == ApprovalState::Allowed);
                record.asks.push(ask);
            } else if approval.state == ApprovalState::Pending && approval.session == record.id {
                batch.log(&logged(record, &approval, Deed::Withdrawn, TERMINAL));
                batch.approval(&settled(approval, ApprovalState::Withdrawn));
            }
        }

        let is_asked = |asks: &[Ask], request| asks.iter().any(|ask| ask.request == request);
        for request in &record.heard.requests {
            if !request.is_question() && !request.ruled && !is_asked(&record.asks, Some(request.seq)) {
                let approval = self.approval_of(record, request);
                batch.approval(&approval);
                record.asks.push(Ask { approval: approval.id, request: Some(request.seq) });
            }
        }

        if evidence.trust_key.is_none() || is_asked(&record.asks, None) {
            return Ok(None);
        }
        let (folder, label) = (self.repository_of(record).await, agent.label());
        let text =
            format!("Trust {} in {label}. Its settings can then run code without asking.", folder.display());
        let turn = self.turns.take(&text).await;
        let shared = self
            .events
            .journal
            .pending_approvals()
            .await?
            .into_iter()
            .find(|it| it.kind == ToolKind::Trust && it.text == text);
        // A conductor's folder is one that we have made.
        let is_trusted = record.conductor.is_some() || self.is_trusted_elsewhere(record).await?;
        let approval = shared.filter(|_| !is_trusted).unwrap_or_else(|| {
            let mut approval = pending(record, "trust", ToolKind::Trust, text);
            if is_trusted {
                let by =
                    if record.conductor.is_some() { "its set-up" } else { "its trust on another account" };
                batch.log(&logged(record, &approval, Deed::Allowed, by));
                approval = settled(approval, ApprovalState::Allowed);
                evidence.sight.dialog = None;
            }
            batch.approval(&approval);
            approval
        });
        record.asks.push(Ask { approval: approval.id, request: None });
        Ok(Some(turn))
    }

    pub(super) fn approval_of(&self, record: &SessionRecord, request: &Request) -> Approval {
        let text = match request.text.trim() {
            "" => request.tool.summary.clone(),
            _ => whole_text(request, &place_in(record)),
        };
        self.judged(record, request, pending(record, &request.tool.name, request.tool.kind, text))
    }

    fn judged(&self, record: &SessionRecord, request: &Request, approval: Approval) -> Approval {
        match self.rules.judge(record, request) {
            Judgement::Dangerous => Approval { dangerous: true, rules: Vec::new(), ..approval },
            Judgement::Ask(rules) => Approval { dangerous: false, rules, ..approval },
            Judgement::Allowed(_) => Approval { dangerous: false, rules: Vec::new(), ..approval },
        }
    }
}

fn pending(record: &SessionRecord, tool: &str, kind: ToolKind, text: String) -> Approval {
    Approval {
        id: new_id().into(),
        session: record.id.clone(),
        task: record.task.clone(),
        tool: tool.into(),
        kind,
        text,
        dangerous: false,
        rules: Vec::new(),
        state: ApprovalState::Pending,
        created: Time::now(),
        settled: None,
    }
}

pub fn settled(approval: Approval, state: ApprovalState) -> Approval {
    Approval { state, settled: Some(Time::now()), ..approval }
}

pub fn logged(record: &SessionRecord, approval: &Approval, deed: Deed, by: &str) -> LogEntry {
    LogEntry {
        dangerous: approval.dangerous,
        project: record.project.clone(),
        task: record.task.clone(),
        session: Some(record.id.clone()),
        ..LogEntry::new(by, deed, &approval.text)
    }
}
