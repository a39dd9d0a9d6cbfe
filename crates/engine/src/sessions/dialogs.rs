//! Pressing keys in an agent's own dialogs. A key sent at a stale screen could land in the next one.

use std::time::Duration;

use agentboard_journal::SessionRecord;
use agentboard_model::{ApprovalState, Context, Result, Time};
use agentboard_terminal::{Holder, Look};

use super::{Sessions, witnesses::Evidence};

/// The label under which a holder records that a hook was let go.
const RELEASE: &str = "release";
/// A dialog must be still for this long before we press a key in it.
const BEFORE_KEY: Duration = Duration::from_millis(400);
/// A key that changed nothing for this long was ignored.
const KEY_IGNORED: Duration = Duration::from_secs(5);
/// The same for a permission dialog.
pub const PRESS_AGAIN: Duration = Duration::from_millis(2500);

impl Sessions {
    /// `has_message`: one waits in its outbox.
    pub(super) async fn tend_dialogs(
        &self,
        record: &mut SessionRecord,
        evidence: &mut Evidence,
        look: &Look,
        has_message: bool,
    ) -> Result<()> {
        let holder = self.holder(record);
        for seq in &look.waiting_hooks {
            // A hook waits only for an answer, and not if it hides the dialog from someone who is watching.
            let request = record.heard.requests.iter().find(|request| request.seq == *seq);
            if request.is_none_or(|request| request.hidden && !request.ruled && look.viewers > 0) {
                holder.answer(*seq, String::new(), RELEASE).await.context("release the agent's hook")?;
            }
        }
        if let Some(key) = evidence.limit_key.clone().filter(|_| has_message) {
            return self.press_once(record, evidence, look, &key).await;
        }
        let (Some(key), Some(ask)) =
            (evidence.trust_key, record.asks.iter().find(|ask| ask.request.is_none()))
        else {
            return Ok(());
        };
        match self.approval(&ask.approval).await?.state {
            ApprovalState::Denied => {
                record.distrusted = true;
                self.events.commit(|batch| batch.session(record)).await?;
                holder.stop().await.context("stop the session")
            }
            ApprovalState::Allowed => self.press_once(record, evidence, look, key).await,
            _ => Ok(()),
        }
    }

    /// One key for each screen.
    async fn press_once(
        &self,
        record: &mut SessionRecord,
        evidence: &mut Evidence,
        look: &Look,
        key: &str,
    ) -> Result<()> {
        let (changed, now) = (look.screen.changed, Time::now());
        let due = if changed > record.pressed { changed + BEFORE_KEY } else { record.pressed + KEY_IGNORED };
        if evidence.has_come(due, now) {
            self.press_key(record, look, key).await?;
            evidence.recheck_at(record.pressed + KEY_IGNORED);
        }
        Ok(())
    }

    /// On record first, so that a new daemon does not press it again.
    pub(super) async fn press_key(&self, record: &mut SessionRecord, look: &Look, key: &str) -> Result<()> {
        record.pressed = Time::now();
        self.events.commit(|batch| batch.session(record)).await?;
        self.holder(record).press(key, look.guard).await.context("press a key in the session")?;
        Ok(())
    }
}

/// A dialog ignores keys for a moment after it opens, so only its going shows that one was taken.
pub async fn press_until_taken(
    holder: &Holder,
    cursor: u64,
    mut look: Look,
    keys: impl Fn(&[String]) -> Option<&'static str>,
) -> std::io::Result<bool> {
    let (guard, give_up, mut pressed) = (look.guard, Time::now() + 3 * KEY_IGNORED, None::<Time>);
    // The dialog may only be about to open.
    while keys(&look.screen.lines).is_none() && look.guard == guard && Time::now() + 2 * KEY_IGNORED < give_up
    {
        tokio::time::sleep(Duration::from_millis(50)).await;
        look = holder.look(cursor).await?;
    }
    while let Some(keys) = keys(&look.screen.lines).filter(|_| look.guard == guard) {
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
