//! Telling conductors and channels of each need, once.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use agentboard_journal::{Batch, is_recent};
use agentboard_model::{
    Change, Need, NeedOwner, Notice, Occasion, Phase, Result, TaskName, Time, text::one_line,
};
use tokio::sync::broadcast::Receiver;

use crate::{Channels, Conductors, Events, Machine, events::RETRY, needs::Needs};

/// Since when there has been anyone to tell. What was in the inbox before that is not sent.
const MARK: &str = "herald";
/// A channel is noticed a moment after it has been written down.
const MOMENT: i64 = 5000;
const USUAL_WAIT: u32 = 15;

pub struct Herald {
    pub machine: Arc<Machine>,
    pub events: Events,
    pub needs: Needs,
    pub channels: Channels,
    pub conductors: Conductors,
}

impl Herald {
    pub async fn run(self) {
        loop {
            if let Err(error) = self.follow().await {
                tracing::warn!("Channels and conductors were not told what is needed: {error}");
                tokio::time::sleep(RETRY).await;
            }
        }
    }

    /// Looks at everything, and then at what changes, until it has to look at everything again.
    async fn follow(&self) -> Result<()> {
        let mut changes = self.events.subscribe();
        let Some(since) = self.since().await? else {
            while changes.recv().await.is_ok_and(|change| change != Change::Settings) {}
            return Ok(());
        };
        for need in self.needs.all().await? {
            self.tell(&need, since).await?;
        }
        self.conductors.pass_replies().await?;
        while let Some(owners) = self.changed(&mut changes).await? {
            for owner in owners {
                if let Some(need) = self.needs.of(&owner).await? {
                    self.tell(&need, since).await?;
                }
            }
            self.conductors.pass_replies().await?;
        }
        Ok(())
    }

    async fn since(&self) -> Result<Option<Time>> {
        let (settings, marked) =
            (self.machine.settings(), self.events.journal.mark::<Option<Time>>(MARK).await?);
        let has_hearers = !settings.channels.is_empty() || !settings.conductors.is_empty();
        let since = has_hearers.then(|| marked.unwrap_or(Time::from_millis(Time::now().millis() - MOMENT)));
        if since != marked {
            self.events.commit(|batch| batch.mark(MARK, &since)).await?;
        }
        Ok(since)
    }

    /// None when that may be anything.
    async fn changed(&self, changes: &mut Receiver<Change>) -> Result<Option<BTreeSet<NeedOwner>>> {
        let mut owners = BTreeSet::new();
        while owners.is_empty() || !changes.is_empty() {
            match changes.recv().await {
                Ok(Change::Run { project, task, phase: Phase::Landed, .. }) => {
                    self.tell_landed(TaskName { project, id: task }).await?
                }
                Ok(Change::Run { project, task, .. } | Change::Task { project, task }) => {
                    owners.insert(NeedOwner::Task(TaskName { project, id: task }));
                }
                Ok(Change::Session { session, .. } | Change::Message { session, .. }) => {
                    owners.insert(self.needs.owner_of(&session).await?);
                }
                Ok(Change::Approval { approval, .. }) => {
                    // One that is settled may have let another come to the front, which changes its session too.
                    for it in self.needs.sessions.approvals().await?.iter().filter(|it| it.id == approval) {
                        owners.insert(self.needs.owner_of(&it.session).await?);
                    }
                }
                Ok(Change::Accounts) => owners.extend(
                    self.needs.queue.accounts().await?.into_iter().map(|it| NeedOwner::Account(it.id)),
                ),
                Ok(Change::Settings | Change::Vault) | Err(_) => return Ok(None),
                Ok(_) => {}
            }
        }
        Ok(Some(owners))
    }

    async fn tell(&self, need: &Need, since: Time) -> Result<()> {
        let (patience, key) = (self.conductors.tell(need).await, format!("need/{}", need.key));
        if need.since < since || !is_recent(need.since) || self.events.journal.has_delivery(&key).await? {
            return Ok(());
        }
        let (settings, mut batch) = (self.machine.settings(), Batch::default());
        for name in self.channels.taking(need.occasion()) {
            let own = settings.channels.get(&name).and_then(|it| it.wait_seconds).unwrap_or(USUAL_WAIT);
            let mut dispatch = Channels::dispatch(name, need.notice());
            dispatch.due = dispatch.due + Duration::from_secs(own.into()).max(patience);
            dispatch.need = Some(need.key.clone());
            batch.dispatch(&dispatch);
        }
        batch.delivery(&key);
        self.events.commit_batch(batch).await
    }

    async fn tell_landed(&self, name: TaskName) -> Result<()> {
        let Some(task) = self.needs.task(&name).await else { return Ok(()) };
        let Some(run) = task.run.filter(|run| Time::now().since(run.since) < Duration::from_hours(1)) else {
            return Ok(());
        };
        let (subject, detail) = (one_line(&task.fields.title, 120), run.summary.unwrap_or_default());
        let notice = Notice {
            subject,
            detail,
            ..Notice::new(format!("{} has landed", name.id), NeedOwner::Task(name).path())
        };
        self.channels
            .send_once(&format!("landed/{}", run.id), self.channels.taking(Occasion::Done), &notice)
            .await
    }
}
