//! Searching every conversation on the machine, and carrying one on.

mod indexing;

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use agentboard_agents::Agent;
use agentboard_index::{Index, Query};
use agentboard_journal::SessionRecord;
use agentboard_model::{
    ConversationHit, ConversationHits, ConversationSearch, Error, Restart, Result, Resume, Said, Session,
    SessionChange, Transcript, account_name, search::Words,
};
use parking_lot::RwLock;
use tokio::sync::{Mutex, OnceCell};

use crate::{Events, Machine, Runs, Sessions};

const MAX_HITS: usize = 500;
/// How long a search waits for the index, before it answers from what that has.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Conversations {
    machine: Arc<Machine>,
    events: Events,
    sessions: Sessions,
    runs: Runs,
    index: Arc<OnceCell<Index>>,
    /// The index's transcripts, by their numbers.
    known: Arc<RwLock<HashMap<i64, Transcript>>>,
    indexing: Arc<Mutex<()>>,
    unread: Arc<AtomicUsize>,
}

impl Conversations {
    pub(crate) fn new(machine: Arc<Machine>, events: Events, sessions: Sessions, runs: Runs) -> Self {
        let (index, known, indexing, unread) = Default::default();
        Self { machine, events, sessions, runs, index, known, indexing, unread }
    }

    pub async fn search(
        &self,
        ConversationSearch { text, agent, limit }: ConversationSearch,
    ) -> Result<ConversationHits> {
        let (query, words) = (Query::new(&text)?, Words::new(&text.replace(['"', '“', '”'], " "))?);
        let agent = agent.map(|name| Agent::find(&name, &self.machine.settings())).transpose()?;
        let this = self.clone();
        let unread =
            match tokio::time::timeout(PATIENCE, tokio::spawn(async move { this.catch_up().await })).await {
                Ok(Ok(caught_up)) => caught_up.map(|()| 0)?,
                _ => self.unread.load(Ordering::Relaxed).max(1),
            };
        // One that has moved to another account is in both.
        let mut seen = HashSet::new();
        let is_wanted = |number| {
            self.known.read().get(&number).is_some_and(|it| {
                let is_meant = |agent: &Agent| it.account == agent.account || it.agent == agent.account;
                agent.as_ref().is_none_or(is_meant) && seen.insert(it.conversation.clone())
            })
        };
        let found = self.index().await?.search(&query, limit.unwrap_or(50).min(MAX_HITS), is_wanted).await?;
        let (sessions, known) = (self.events.journal.sessions().await?, self.known.read());
        let hit = |(number, said): (i64, Said)| {
            let Transcript { conversation, agent, account, dir, title, .. } = known.get(&number)?.clone();
            Some(ConversationHit {
                session: holder(&sessions, &conversation).map(|it| it.id.clone()),
                account: account_name(&agent, &account).into(),
                snippet: words.snippet(&said.text),
                by_person: said.by_person,
                at: said.at,
                conversation,
                agent,
                dir,
                title,
            })
        };
        Ok(ConversationHits { hits: found.into_iter().filter_map(hit).collect(), unread })
    }

    /// In the session that has it, or else in a new one. The start of its id will do.
    pub async fn resume(&self, id: &str, resume: Resume) -> Result<Session> {
        let transcript = match self.find(id) {
            Ok(transcript) => transcript,
            Err(_) => self.catch_up().await.and_then(|()| self.find(id))?,
        };
        let sessions = self.events.journal.sessions().await?;
        let own = holder(&sessions, &transcript.conversation);
        if let Some((own, group)) = own.zip(resume.group.clone()) {
            self.sessions
                .change(&own.id, SessionChange { group: Some(Some(group)), ..SessionChange::default() })
                .await?;
        }
        // Its group may choose its variables.
        let removed =
            sessions.iter().filter(|it| has(it, &transcript.conversation)).max_by_key(|it| it.launched);
        match own {
            Some(own) if own.exit.is_none() => self.sessions.get(&own.id).await,
            Some(own) if resume.dir.is_none() && own.dir.exists() => {
                self.runs.restart_session(&own.id, Restart::default()).await
            }
            own => self.sessions.take_up(&transcript, resume, own.or(removed)).await,
        }
    }

    fn find(&self, id: &str) -> Result<Transcript> {
        let known = self.known.read();
        let found: Vec<_> =
            known.values().filter(|it| !id.is_empty() && it.conversation.starts_with(id)).collect();
        match found.iter().max_by_key(|it| (it.latest, it.stamp)) {
            Some(latest) if found.iter().all(|it| it.conversation == latest.conversation) => {
                Ok((*latest).clone())
            }
            Some(_) => Err(Error::usage(format!("Several conversations start with `{id:.60}`."))
                .hint("Give more of its id.")),
            None => Err(Error::not_found(format!("There is no conversation `{id:.60}`."))
                .hint("`agentboard conversation search WORDS` finds one.")),
        }
    }
}

fn holder<'a>(sessions: &'a [SessionRecord], conversation: &str) -> Option<&'a SessionRecord> {
    let present = sessions.iter().filter(|it| !it.is_removed() && has(it, conversation));
    present.max_by_key(|it| (it.exit.is_none(), it.launched))
}

/// A fork has its parent's until it reports its own.
fn has(session: &SessionRecord, conversation: &str) -> bool {
    session.heard.conversation.as_deref() == Some(conversation)
        && session.forks.as_deref() != Some(conversation)
}
