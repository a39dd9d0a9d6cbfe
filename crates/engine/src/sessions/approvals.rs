//! Approvals: an agent's requests, answered here or in its terminal. The first answer wins.

use std::time::Duration;

use agentboard_agents::Agent;
use agentboard_journal::{Ask, Batch, SessionRecord};
use agentboard_model::{
    Answer, Approval, ApprovalId, ApprovalState, Context, Error, Result, Time, danger::is_dangerous, prompt,
    status::Request,
};
use agentboard_terminal::{Holder, Look};

use super::{Observed, Sessions, new_id, observe::Verdicts, witnesses::Evidence};
use crate::turns::Turn;

/// The labels under which a holder records an answer.
pub const ALLOW: &str = "allow";
pub const DENY: &str = "deny";
const RELEASE: &str = "release";

const TRUST: &str = "trust";
/// A dialog must be still for this long before we press a key in it.
const BEFORE_KEY: Duration = Duration::from_millis(400);
/// A key that changed nothing for this long was ignored.
const KEY_IGNORED: Duration = Duration::from_secs(5);
/// The same for a permission dialog, where a second key does no harm.
const PRESS_AGAIN: Duration = Duration::from_millis(1500);

impl Sessions {
    pub async fn approvals(&self) -> Result<Vec<Approval>> {
        self.events.journal.pending_approvals().await
    }

    pub async fn approval(&self, id: &ApprovalId) -> Result<Approval> {
        self.events.journal.approval(id).await?.ok_or_else(|| {
            Error::not_found(format!("There is no approval {id}."))
                .hint("`agentboard approval list` shows the pending ones.")
        })
    }

    pub async fn answer(&self, id: &ApprovalId, answer: Answer) -> Result<Approval> {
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
        let (asks, requests) = (&observed.record.asks, &observed.record.heard.requests);
        let seq = asks.iter().find(|ask| ask.approval == *id).and_then(|ask| ask.request);
        let wanted = if answer.allow { ApprovalState::Allowed } else { ApprovalState::Denied };
        match requests.iter().find(|request| Some(request.seq) == seq).cloned() {
            Some(request) if request.released => {
                self.answer_by_key(observed, &request, approval, &answer).await?
            }
            Some(request) => {
                let reply =
                    Agent::named(&observed.record.agent, &self.machine.settings()).reply(&request, &answer);
                let holder = self.holder(&observed.record);
                let label = if answer.allow { ALLOW } else { DENY };
                // Its time may have run out this instant, and then it is in the agent's own dialog.
                if !holder.answer(request.seq, reply, label).await.context("answer the agent")? {
                    let observed = self.observe(&session).await?;
                    if let Some(request) =
                        observed.record.heard.requests.iter().find(|it| it.seq == request.seq).cloned()
                    {
                        self.answer_by_key(observed, &request, approval, &answer).await?;
                    }
                }
            }
            // Each session that shows the trust dialog acts on this answer when it is next observed.
            None => self.events.commit(|batch| batch.approval(&settled(approval, wanted))).await?,
        }
        self.observe(&session).await?;
        let approval = self.approval(id).await?;
        if approval.state == wanted { Ok(approval) } else { Err(too_late(&approval)) }
    }

    async fn answer_by_key(
        &self,
        observed: Observed,
        request: &Request,
        approval: Approval,
        answer: &Answer,
    ) -> Result<()> {
        let Observed { mut record, look, .. } = observed;
        let agent = Agent::named(&record.agent, &self.machine.settings());
        // Only a command is shown whole. Two other requests can look the same on the screen.
        let looks_alike = |other: &Request| {
            other.seq != request.seq
                && (other.tool == request.tool || (other.tool.name != "Bash" && request.tool.name != "Bash"))
        };
        let is_clear = !record.heard.requests.iter().any(looks_alike);
        let keys = |look: &Look| agent.keys(request, answer.allow, &look.screen.lines).filter(|_| is_clear);
        let taken = press_until_taken(&self.holder(&record), record.cursor, look, keys).await;
        if !taken.context("answer the agent")? {
            return Err(Error::refused(
                "This request has moved to the agent's own dialog, and the screen does not show it clearly.",
            )
            .hint(format!("Try again, or answer it there: `agentboard session attach {}`.", record.id)));
        }
        record.asks.retain(|ask| ask.approval != approval.id);
        self.add_to_timeline(&record.id, &[super::timeline::answered(answer.allow, Time::now())]);
        let mut batch = Batch::default();
        if answer.allow {
            record.heard.settle(request.seq, Time::now());
            batch.approval(&settled(approval, ApprovalState::Allowed));
        } else {
            // The key ends the turn, where a hook's refusal lets it go on. A message makes up for that.
            record.heard.refuse(request.seq, Time::now());
            let refusal =
                super::outbox::queued(&record, new_id().into(), prompt::refusal(answer.reason.as_deref()));
            batch.approval(&settled(approval, ApprovalState::Denied)).message(&refusal);
        }
        batch.session(&record);
        self.events.commit_batch(batch).await
    }

    /// Makes the session's approvals match its requests. The turn it returns is kept until the batch is
    /// committed, so that sessions meeting the same trust dialog at once share one approval.
    pub(super) async fn sync_approvals(
        &self,
        record: &mut SessionRecord,
        agent: &Agent,
        evidence: &mut Evidence,
        verdicts: &Verdicts,
        batch: &mut Batch,
    ) -> Result<Option<Turn>> {
        for ask in std::mem::take(&mut record.asks) {
            let approval = self.approval(&ask.approval).await?;
            let open = match ask.request {
                Some(seq) => record.heard.requests.iter().any(|request| request.seq == seq),
                None => evidence.trust_key.is_some() && approval.state != ApprovalState::Withdrawn,
            };
            if open {
                if approval.state == ApprovalState::Allowed {
                    // We are answering it, so it needs nobody.
                    evidence.sight.dialog = None;
                }
                record.asks.push(ask);
            } else if approval.state == ApprovalState::Pending && approval.session == record.id {
                let verdict = verdicts.iter().find(|(seq, _)| Some(*seq) == ask.request);
                batch.approval(&settled(
                    approval,
                    verdict.map_or(ApprovalState::Withdrawn, |(_, state)| *state),
                ));
            }
        }

        let is_asked = |asks: &[Ask], request| asks.iter().any(|ask| ask.request == request);
        for request in record.heard.requests.clone().into_iter().filter(|request| !request.is_question) {
            if !is_asked(&record.asks, Some(request.seq)) {
                // What is written into a file is not run, so only the file's name is judged.
                let dangerous = is_dangerous(if request.tool.name == "Bash" {
                    &request.text
                } else {
                    &request.tool.summary
                });
                let approval = Approval { dangerous, ..pending(record, &request.tool.name, request.text) };
                batch.approval(&approval);
                record.asks.push(Ask {
                    approval: approval.id,
                    request: Some(request.seq),
                    pressed: Time::default(),
                });
            }
        }

        if evidence.trust_key.is_none() || is_asked(&record.asks, None) {
            return Ok(None);
        }
        let repository = self.machine.git().await.open(&record.dir).await;
        let folder =
            repository.as_ref().map_or(record.dir.as_path(), |repository| repository.main_checkout());
        let text = format!(
            "Trust {} in {}. Its settings can then run code without asking.",
            folder.display(),
            agent.label()
        );
        let turn = self.turns.take(&text).await;
        let shared = self
            .approvals()
            .await?
            .into_iter()
            .find(|approval| approval.tool == TRUST && approval.text == text);
        let approval = shared.unwrap_or_else(|| {
            let approval = pending(record, TRUST, text);
            batch.approval(&approval);
            approval
        });
        record.asks.push(Ask { approval: approval.id, request: None, pressed: Time::default() });
        Ok(Some(turn))
    }

    pub(super) async fn act_on_approvals(
        &self,
        record: &mut SessionRecord,
        evidence: &mut Evidence,
        look: &Look,
        now: Time,
    ) -> Result<()> {
        let holder = self.holder(record);
        for seq in &look.waiting_hooks {
            // A hook waits only for an approval, and not if it hides the dialog from someone who is watching.
            let request =
                record.heard.requests.iter().find(|request| request.seq == *seq && !request.is_question);
            if request.is_none_or(|request| request.hidden && look.viewers > 0) {
                holder.answer(*seq, String::new(), RELEASE).await.context("release the agent's hook")?;
            }
        }

        let (Some(key), Some(ask)) =
            (evidence.trust_key, record.asks.iter_mut().find(|ask| ask.request.is_none()))
        else {
            return Ok(());
        };
        match self.approval(&ask.approval).await?.state {
            ApprovalState::Denied => {
                record.distrusted = true;
                self.events.commit(|batch| batch.session(record)).await?;
                holder.stop().await.context("stop the session")
            }
            ApprovalState::Allowed => {
                // One key per screen: a key sent at a stale one could land in the next dialog.
                let changed = look.screen.changed;
                let due =
                    if changed > ask.pressed { changed + BEFORE_KEY } else { ask.pressed + KEY_IGNORED };
                if evidence.has_come(due, now) {
                    ask.pressed = now;
                    self.events.commit(|batch| batch.session(record)).await?;
                    holder.press(key, look.guard).await.context("answer the trust dialog")?;
                    evidence.recheck_at(now + KEY_IGNORED);
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

/// A dialog ignores keys for a moment after it opens, so only its going shows that one was taken.
async fn press_until_taken(
    holder: &Holder,
    cursor: u64,
    mut look: Look,
    keys: impl Fn(&Look) -> Option<&'static str>,
) -> std::io::Result<bool> {
    let (guard, give_up, mut pressed) = (look.guard, Time::now() + 2 * KEY_IGNORED, None::<Time>);
    // The hook may have been let go only a moment ago.
    while keys(&look).is_none() && look.guard == guard && Time::now() + KEY_IGNORED < give_up {
        tokio::time::sleep(Duration::from_millis(50)).await;
        look = holder.look(cursor).await?;
    }
    while let Some(keys) = keys(&look).filter(|_| look.guard == guard) {
        if Time::now() > give_up {
            return Ok(false);
        }
        if pressed.is_none_or(|at| Time::now() > at + PRESS_AGAIN) && holder.press(keys, guard).await? {
            pressed = Some(Time::now());
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
        look = holder.look(cursor).await?;
    }
    Ok(pressed.is_some())
}

fn pending(record: &SessionRecord, tool: &str, text: String) -> Approval {
    Approval {
        id: new_id().into(),
        session: record.id.clone(),
        task: record.task.clone(),
        tool: tool.into(),
        text,
        dangerous: false,
        state: ApprovalState::Pending,
        created: Time::now(),
        settled: None,
    }
}

fn settled(approval: Approval, state: ApprovalState) -> Approval {
    Approval { state, settled: Some(Time::now()), ..approval }
}

fn too_late(approval: &Approval) -> Error {
    let how = match approval.state {
        ApprovalState::Allowed | ApprovalState::Denied => format!("has already been {}", approval.state),
        _ => "was answered in the terminal, or is no longer asked".into(),
    };
    Error::refused(format!("The approval {} {how}.", approval.id))
        .hint("`agentboard approval list` shows the pending ones.")
}
