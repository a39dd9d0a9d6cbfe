//! Bringing the index up to the transcripts. That is done for a search, so nothing is copied or read unless
//! someone searches.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
    sync::atomic::Ordering,
};

use agentboard_agents::Agent;
use agentboard_index::{Index, foreign};
use agentboard_model::{Result, Said, Time, Transcript, text::one_line};
use tokio::task::block_in_place;

use super::Conversations;

const TITLE_CHARS: usize = 100;

/// A transcript as it is now, and its number if it is known.
struct Changed {
    number: Option<i64>,
    now: Transcript,
    agent: Agent,
    /// The query for its messages, if it is in a database.
    query: Option<&'static str>,
}

impl Conversations {
    pub(super) async fn index(&self) -> Result<&Index> {
        let open = async || {
            let index = Index::open(&self.machine.home.index()).await?;
            let known = index.transcripts().await?;
            self.known.write().extend(known);
            Ok(index)
        };
        self.index.get_or_try_init(open).await
    }

    pub(super) async fn catch_up(&self) -> Result<()> {
        let (index, _one_at_a_time) = (self.index().await?, self.indexing.lock().await);
        let (mut changed, gone) = self.changes().await;
        changed.sort_by_key(|it| std::cmp::Reverse(it.now.latest));
        self.unread.store(changed.len(), Ordering::Relaxed);
        let caught_up = async {
            for number in gone {
                self.forget(index, number).await?;
            }
            for changed in changed {
                self.read(index, changed).await?;
                self.unread.fetch_sub(1, Ordering::Relaxed);
            }
            Ok(())
        };
        caught_up.await.inspect_err(|_| self.unread.store(0, Ordering::Relaxed))
    }

    /// With the numbers of those that are gone.
    async fn changes(&self) -> (Vec<Changed>, Vec<i64>) {
        let place = |it: &Transcript| (it.path.clone(), it.row.clone());
        let mut known: HashMap<_, _> = self
            .known
            .read()
            .iter()
            .map(|(number, it)| (place(it), (*number, it.stamp, it.account.clone())))
            .collect();
        let (mut changed, mut seen) = (Vec::new(), HashSet::new());
        for agent in Agent::on_all_accounts(&self.machine.settings()) {
            let environment = self.machine.surroundings_of(&agent).await.environment;
            let (mut present, mut query) = (block_in_place(|| agent.transcripts(&environment)), None);
            if let Some((path, database)) = agent.transcript_database(&environment) {
                query = Some(&*database.said);
                let rows = foreign::rows::<(String, PathBuf, i64)>(&path, &database.conversations, &[]).await;
                let rows = rows.inspect_err(|error| tracing::warn!("{error}")).unwrap_or_default();
                present.extend(rows.into_iter().map(|(id, dir, changed)| Transcript {
                    path: path.clone(),
                    row: Some(id.clone()),
                    agent: agent.name.clone(),
                    account: agent.account.clone(),
                    conversation: id,
                    dir: Some(dir),
                    // Its messages change in place, so it is always read anew.
                    stamp: (changed, 0),
                    latest: Time::from_millis(changed),
                    ..Transcript::default()
                }));
            }
            // Two accounts may share a folder.
            for now in present.into_iter().filter(|it| seen.insert(place(it))) {
                let before = known.remove(&place(&now));
                if before
                    .as_ref()
                    .is_none_or(|(_, stamp, account)| (stamp, account) != (&now.stamp, &now.account))
                {
                    changed.push(Changed { number: before.map(|it| it.0), now, agent: agent.clone(), query });
                }
            }
        }
        (changed, known.into_values().map(|it| it.0).collect())
    }

    async fn read(&self, index: &Index, Changed { mut number, now, agent, query }: Changed) -> Result<()> {
        let before = number.and_then(|number| self.known.read().get(&number).cloned());
        let has_grown = |it: &Transcript| it.stamp.0 == now.stamp.0 && it.offset <= now.stamp.1;
        let mut transcript = match before.filter(has_grown) {
            Some(before) => Transcript { stamp: now.stamp, account: now.account, ..before },
            None => {
                if let Some(replaced) = number.take() {
                    self.forget(index, replaced).await?;
                }
                now
            }
        };
        loop {
            let start = transcript.offset;
            let said: Result<Vec<Said>, String> = match query {
                Some(sql) => foreign::rows(&transcript.path, sql, &[&transcript.conversation])
                    .await
                    .map_err(|it| it.message),
                None => {
                    block_in_place(|| agent.read_transcript(&mut transcript)).map_err(|it| it.to_string())
                }
            };
            let Ok(said) = said.inspect_err(|cause| tracing::warn!("{}: {cause}", transcript.path.display()))
            else {
                return Ok(());
            };
            if let Some(first) = said.iter().find(|it| it.by_person).filter(|_| transcript.title.is_empty()) {
                transcript.title =
                    one_line(first.text.trim().lines().next().unwrap_or_default(), TITLE_CHARS);
            }
            // Until it has been read to its end, it must still look changed.
            let is_done = transcript.offset == start || transcript.offset >= transcript.stamp.1;
            let stamp = if is_done { transcript.stamp } else { (transcript.stamp.0, 0) };
            let stored = Transcript { stamp, ..transcript.clone() };
            let stored_as = *number.insert(index.add(number, &stored, &said).await?);
            self.known.write().insert(stored_as, stored);
            if is_done {
                return Ok(());
            }
        }
    }

    async fn forget(&self, index: &Index, number: i64) -> Result<()> {
        index.forget(number).await.map(|()| drop(self.known.write().remove(&number)))
    }
}
