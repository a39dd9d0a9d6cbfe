//! Which sessions are listed, and in what order.

use agentboard_journal::SessionRecord;
use agentboard_model::{Result, Session, SessionId, SessionMove, board::orders_to_insert, group};

use super::Sessions;

impl Sessions {
    pub(crate) async fn listed(&self) -> Result<Vec<SessionRecord>> {
        let mut records = self.events.journal.sessions().await?;
        records.retain(|record| !record.cleared);
        records.sort_by(|left, right| left.order().total_cmp(&right.order()));
        Ok(records)
    }

    pub async fn move_to(&self, id: &SessionId, SessionMove { before }: SessionMove) -> Result<Session> {
        let mut others = self.listed().await?;
        others.retain(|other| other.id != *id);
        let index =
            others.iter().position(|other| Some(&other.id) == before.as_ref()).unwrap_or(others.len());
        let orders: Vec<f64> = others.iter().map(SessionRecord::order).collect();
        let moved = std::iter::once(id).chain(others[index..].iter().map(|other| &other.id));
        for (id, order) in moved.zip(orders_to_insert(&orders, index)) {
            self.amend(id, |record| record.order = Some(order)).await?;
        }
        self.get(id).await
    }

    /// Stops a session that has served a run, if it ever began, and leaves it out of lists.
    pub(crate) async fn dismiss(&self, id: &SessionId) -> Result<()> {
        if self.events.journal.session(id).await?.is_none() {
            return Ok(());
        }
        self.stop(id).await?;
        self.amend(id, |record| record.cleared = true).await
    }

    pub(crate) async fn amend(&self, id: &SessionId, change: impl FnOnce(&mut SessionRecord)) -> Result<()> {
        let _turn = self.turns.take(id).await;
        let mut record = self.record(id).await?;
        change(&mut record);
        self.events.commit(|batch| batch.changed_session(&record)).await
    }

    /// Removed ones too, since they can be restored.
    pub(crate) async fn amend_all(&self, change: impl Fn(&mut SessionRecord)) -> Result<()> {
        let changed = |before: SessionRecord| {
            let mut record = before.clone();
            change(&mut record);
            (record != before).then_some(record)
        };
        for SessionRecord { id, .. } in self.events.journal.sessions().await?.into_iter().filter_map(changed)
        {
            let _turn = self.turns.take(&id).await;
            if let Some(record) = self.events.journal.session(&id).await?.and_then(changed) {
                self.events.commit(|batch| batch.changed_session(&record)).await?;
            }
        }
        Ok(())
    }

    /// A group's name as a person typed it, in the spelling that is known.
    pub(crate) fn group_name(&self, given: &str) -> Result<String> {
        Ok(self.machine.settings().group_name(&group::name(given)?))
    }
}
