//! Committing to the journal, and telling listeners what was committed.

use std::time::Duration;

use agentboard_journal::{Batch, Journal};
use agentboard_model::{Change, Error, ErrorKind, Event, Result, Time};
use futures_util::{Stream, StreamExt, stream};
use tokio::sync::broadcast;

/// After a failure to read or write, such as a full disk.
pub const RETRY: Duration = Duration::from_secs(3);

/// A timer stands still while the machine sleeps, and a deadline does not.
const LONGEST_TIMER: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Events {
    pub(crate) journal: Journal,
    sender: broadcast::Sender<Change>,
}

pub(crate) struct Listener(broadcast::Receiver<Change>);

impl Events {
    /// Whether the journal answers, in a time that a monitor waits for.
    pub(crate) async fn probe(&self) -> Result<()> {
        // It runs to its end even so, which leaves the connection in a known state.
        let journal = self.journal.clone();
        let asked = tokio::spawn(async move { journal.last_event().await.map(drop) });
        let silent =
            Error::new(ErrorKind::Unavailable, "The journal does not answer.").hint("Check its database.");
        tokio::time::timeout(Duration::from_secs(4), asked)
            .await
            .ok()
            .and_then(|it| it.ok())
            .unwrap_or(Err(silent))
    }

    pub(crate) fn new(journal: Journal) -> Self {
        Self { journal, sender: broadcast::channel(1024).0 }
    }

    pub(crate) async fn commit(&self, fill: impl FnOnce(&mut Batch) -> &mut Batch) -> Result<()> {
        let mut batch = Batch::default();
        fill(&mut batch);
        self.commit_batch(batch).await
    }

    pub(crate) async fn commit_batch(&self, batch: Batch) -> Result<()> {
        if !batch.is_empty() {
            for event in self.journal.commit(batch).await? {
                // Nobody may be listening.
                let _ = self.sender.send(event.change);
            }
        }
        Ok(())
    }

    /// For a change that is already safe in a file. Its event only refreshes screens, so it may be lost.
    pub(crate) async fn announce(&self, change: Change) {
        self.announce_all(vec![change]).await;
    }

    pub(crate) async fn announce_all(&self, changes: Vec<Change>) {
        if let Err(error) = self.commit(|batch| changes.into_iter().fold(batch, Batch::announce)).await {
            tracing::warn!("An event was not recorded: {error}");
        }
    }

    pub(crate) fn listen(&self) -> Listener {
        Listener(self.sender.subscribe())
    }

    /// Each change from now on, for a caller who must miss none, or know that it has.
    pub(crate) fn subscribe(&self) -> broadcast::Receiver<Change> {
        self.sender.subscribe()
    }

    /// Every event after number `after`, or from now on, without end.
    pub async fn stream(&self, after: Option<i64>) -> Result<impl Stream<Item = Event> + use<>> {
        let (listener, latest) = (self.listen(), self.journal.last_event().await?);
        let start = (self.journal.clone(), listener, after.map_or(latest, |after| after.min(latest)));
        let pages = stream::unfold(start, async |(journal, mut listener, after)| {
            loop {
                let page = journal.events_after(after).await.ok()?;
                if let Some(last) = page.last().map(|event| event.seq) {
                    return Some((stream::iter(page), (journal, listener, last)));
                }
                listener.until(|_| true).await;
            }
        });
        Ok(pages.flatten())
    }
}

impl Listener {
    /// Returns after a change that matters, or one that was missed and may have. Later ones that have
    /// already come are skipped, since the caller is about to look at the present.
    pub async fn until(&mut self, matters: impl Fn(&Change) -> bool) {
        while self.0.recv().await.is_ok_and(|change| !matters(&change)) {}
        self.0 = self.0.resubscribe();
    }
}

/// Never returns when there is no deadline.
pub async fn sleep_until(deadline: Option<Time>) {
    let Some(deadline) = deadline else { return std::future::pending().await };
    while Time::now() < deadline {
        tokio::time::sleep(deadline.since(Time::now()).min(LONGEST_TIMER)).await;
    }
}
