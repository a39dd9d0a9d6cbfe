//! Which sessions are listed, in what order, and under what name.

use agentboard_journal::SessionRecord;
use agentboard_model::{
    Change, Error, Result, Session, SessionChange, SessionId, SessionMove, board::orders_to_insert,
};

use super::{Sessions, titles};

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

    pub async fn change(
        &self,
        id: &SessionId,
        SessionChange { title, critical, accepts_messages }: SessionChange,
    ) -> Result<Session> {
        if title.as_ref().is_some_and(|title| title.trim().is_empty()) {
            return Err(Error::usage("The title is empty.").hint("Say what to call the session."));
        }
        self.amend(id, |record| {
            title.iter().for_each(|title| titles::by_hand(record, title));
            record.private = accepts_messages.map_or(record.private, |accepts| !accepts);
            record.critical = critical.unwrap_or(record.critical);
        })
        .await?;
        self.get(id).await
    }

    /// Removes the sessions that have ended. A task's is only left out of lists: the task still shows its
    /// terminal and timeline, and may carry on its conversation.
    pub async fn clear(&self, project: Option<&str>) -> Result<Vec<SessionId>> {
        let project = project.map(|name| self.projects.find(name)).transpose()?.map(|project| project.slug);
        let mut ended = self.listed().await?;
        ended.retain(|record| !record.is_live() && (project.is_none() || record.project == project));
        for record in &ended {
            match record.task {
                Some(_) => self.amend(&record.id, |record| record.cleared = record.exit.is_some()).await?,
                None => self.remove(&record.id).await.map(drop)?,
            }
        }
        Ok(ended.into_iter().map(|record| record.id).collect())
    }

    /// Stops a session that has served a run, if it ever began, and leaves it out of lists.
    pub(crate) async fn dismiss(&self, id: &SessionId) -> Result<()> {
        if self.events.journal.session(id).await?.is_none() {
            return Ok(());
        }
        self.stop(id).await?;
        self.amend(id, |record| record.cleared = true).await
    }

    pub(super) async fn amend(&self, id: &SessionId, change: impl FnOnce(&mut SessionRecord)) -> Result<()> {
        let _turn = self.turns.take(id).await;
        let mut record = self.record(id).await?;
        change(&mut record);
        let change =
            Change::Session { session: id.clone(), state: record.state, reason: record.reason.clone() };
        self.events.commit(|batch| batch.session(&record).announce(change)).await
    }
}
