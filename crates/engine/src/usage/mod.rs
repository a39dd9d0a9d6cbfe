//! The ledger: the book of usage, kept up with the CLIs' logs and saved in the journal.

mod prices;
mod reading;
mod reports;

use std::{
    collections::BTreeSet,
    sync::{Arc, atomic::AtomicU64},
};

use agentboard_agents::{Agent, logs};
use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{
    Change, Error, Result, Time, Usage, Window,
    usage::{Book, Call, Found, Log, Owner, Tokens},
};
use parking_lot::{RwLock, RwLockReadGuard};
pub use reports::Reports;
use tokio::sync::{Mutex, SetOnce};

use crate::{Events, Machine};

#[derive(Clone)]
pub struct Ledger {
    machine: Arc<Machine>,
    events: Events,
    book: Arc<RwLock<Book>>,
    reading: Arc<Mutex<()>>,
    saving: Arc<Mutex<()>>,
    first_reading: Arc<SetOnce<()>>,
    bytes_read: Arc<AtomicU64>,
}

impl Ledger {
    pub(crate) async fn open(machine: Arc<Machine>, events: Events) -> Result<Self> {
        let book = Arc::new(RwLock::new(events.journal.book().await?));
        let (reading, saving, first_reading, bytes_read) = Default::default();
        let ledger = Self { machine, events, book, reading, saving, first_reading, bytes_read };
        ledger.apply_prices();
        Ok(ledger)
    }

    pub(crate) fn book(&self) -> RwLockReadGuard<'_, Book> {
        self.book.read()
    }

    /// Has a session's conversation count for it, and enters what its agent reports in place of a log.
    pub(crate) async fn follow(&self, session: &SessionRecord, agent: &Agent) -> Result<()> {
        let reported = session.heard.usage.as_ref().filter(|_| agent.log_format().is_none());
        let conversation = match reported {
            Some(_) => Some(format!("session {}", session.id)),
            None => session
                .heard
                .conversation
                .clone()
                .filter(|it| agent.log_format().is_some() && session.forks.as_ref() != Some(it)),
        };
        let Some(conversation) = conversation else { return Ok(()) };
        let SessionRecord { id, title, project, task, group, .. } = session;
        let (session_id, title, project, task, group) =
            (id.clone(), title.clone(), project.clone(), task.clone(), group.clone());
        let owner =
            Owner { conversation: conversation.clone(), session: session_id, title, project, task, group };
        if self.book().owner(&conversation).is_none_or(|known| known.session == *id && *known != owner) {
            self.events.commit(|batch| batch.usage_owner(&owner)).await?;
            self.book.write().own(owner);
        }
        match reported.and_then(|total| self.unentered(&conversation, total)) {
            Some(call) => {
                let (name, agent, account) = (
                    format!("{conversation} {}", session.account),
                    session.agent.clone(),
                    session.account.clone(),
                );
                let log = Log {
                    name,
                    models: vec![format!("unknown ({agent})")],
                    agent,
                    account,
                    conversation,
                    ..Log::default()
                };
                self.book.write().enter(log, vec![Found { call, original: None }]);
                self.save().await
            }
            None => Ok(()),
        }
    }

    /// Takes what a session has been told of its plan. One that is idle may repeat what it heard long ago.
    pub(crate) async fn note_windows(&self, agent: &Agent, told: Vec<Window>) -> Result<()> {
        let mut windows = if told.is_empty() { Vec::new() } else { self.book().windows(&agent.account) };
        let is_news = |new: &Window| {
            windows.iter().all(|old| {
                old.minutes != new.minutes
                    || (old.seen < new.seen && (old.resets, old.used) < (new.resets, new.used))
            })
        };
        let news: Vec<Window> = told.into_iter().filter(is_news).collect();
        if news.is_empty() {
            return Ok(());
        }
        windows.retain(|old| news.iter().all(|new| new.minutes != old.minutes));
        let (name, account) = (format!("plan {}", agent.account), agent.account.clone());
        let log = Log {
            name,
            agent: agent.name.clone(),
            account,
            windows: [windows, news].concat(),
            ..Log::default()
        };
        self.book.write().enter(log, Vec::new());
        self.save().await
    }

    /// What an agent's running total has beyond the book's.
    fn unentered(&self, conversation: &String, total: &Usage) -> Option<Call> {
        let entered = self.book().of_conversations([conversation]).unwrap_or_default();
        let tokens = Tokens {
            input: total.input_tokens.saturating_sub(entered.input_tokens),
            cache_read: total.cache_read_tokens.saturating_sub(entered.cache_read_tokens),
            cache_write: total.cache_write_tokens.saturating_sub(entered.cache_write_tokens),
            cache_write_hour: 0,
            output: total.output_tokens.saturating_sub(entered.output_tokens),
        };
        // An agent says 0 for a model whose price it does not know.
        let cost = total
            .cost_usd
            .filter(|cost| *cost > 0.0)
            .map(|cost| (cost - entered.cost_usd.unwrap_or(0.0)).max(0.0) as f32);
        let key = logs::key(format!("{conversation} {total:?}"));
        (tokens.sum() > 0 || cost > Some(1e-6)).then(|| Call {
            key,
            at: Time::now(),
            model: 0,
            tokens,
            partial: total.partial,
            cost,
        })
    }

    /// It runs on even if its caller is dropped, since a later save must not pass over this one's calls.
    async fn save(&self) -> Result<()> {
        let ledger = self.clone();
        let saved = tokio::spawn(async move {
            let _one_at_a_time = ledger.saving.lock().await;
            let (unsaved, mut batch) = (ledger.book.write().take_unsaved(), Batch::default());
            {
                let book = ledger.book();
                unsaved
                    .logs
                    .iter()
                    .fold(&mut batch, |batch, number| batch.usage_log(*number, book.log(*number)));
                unsaved
                    .sheets
                    .iter()
                    .fold(&mut batch, |batch, (log, number)| batch.usage_sheet(&book.sheet(*log, *number)));
                let owners =
                    unsaved.sheets.iter().filter_map(|(log, _)| book.owner(&book.log(*log).conversation));
                let tasks =
                    BTreeSet::from_iter(owners.clone().filter_map(Owner::task_name)).into_iter().collect();
                let sessions =
                    BTreeSet::from_iter(owners.map(|owner| owner.session.clone())).into_iter().collect();
                if !batch.is_empty() {
                    batch.announce(Change::Usage { tasks, sessions });
                }
            }
            ledger.events.commit_batch(batch).await.inspect_err(|_| ledger.book.write().give_back(unsaved))
        });
        saved.await.map_err(|cause| Error::failed(format!("Usage could not be saved: {cause}.")))?
    }
}
