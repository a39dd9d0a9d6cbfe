//! Finding the logs that have grown, and reading on in them.

use std::{
    collections::BTreeSet,
    path::PathBuf,
    sync::atomic::Ordering,
    time::{Duration, SystemTime},
};

use agentboard_agents::{Agent, Surroundings, logs::Format};
use agentboard_model::{
    Change, Result, Time,
    usage::{Log, Reading},
};
use agentboard_os::environment::Environment;
use agentboard_os::files::canonicalize;
use notify::{RecursiveMode, Watcher};
use tokio::{sync::mpsc, task::block_in_place};

use super::Ledger;

/// A CLI writes several lines for one response.
const SETTLE: Duration = Duration::from_millis(200);
/// What is read is saved after so many logs.
const LOGS_PER_SAVE: usize = 200;

/// A folder that holds one account's logs.
struct Source {
    folder: PathBuf,
    format: Format,
    agent: Agent,
}

struct Grown<'a> {
    /// The oldest is read first, so that a call counts for the log that others have copied it from.
    age: Option<SystemTime>,
    path: PathBuf,
    born: Option<Time>,
    length: u64,
    source: &'a Source,
}

impl Ledger {
    /// Reads all that the logs have gained.
    pub(crate) async fn catch_up(&self) -> Result<()> {
        self.apply_prices();
        self.read(self.sources(), None).await.and(self.save().await)
    }

    /// The same for a sandbox's own logs, which nothing watches.
    pub(crate) async fn read_at(&self, agent: &Agent, environment: &Environment) -> Result<()> {
        let is_no_link = |folder: &PathBuf| canonicalize(folder).is_ok_and(|real| real == *folder);
        let source = |folder| Some(Source { folder, format: agent.log_format()?, agent: agent.clone() });
        self.read(
            agent.log_folders(environment).into_iter().filter(is_no_link).filter_map(source).collect(),
            None,
        )
        .await
    }

    pub(crate) async fn first_reading(&self) {
        self.first_reading.wait().await;
    }

    pub(crate) async fn run(self) {
        let (sender, mut touched) = mpsc::unbounded_channel();
        let on_event = move |event: notify::Result<notify::Event>| match event {
            Ok(event) if !event.need_rescan() => {
                event.paths.into_iter().for_each(|path| drop(sender.send(Some(path))))
            }
            _ => drop(sender.send(None)),
        };
        let mut watcher = crate::watcher::of_changes(on_event).inspect_err(unwatched).ok();
        let (mut listener, mut watched) = (self.events.listen(), BTreeSet::new());
        loop {
            // A session that starts makes the folder for its account's logs.
            let folders: BTreeSet<PathBuf> = self.sources().into_iter().map(|source| source.folder).collect();
            for folder in folders.difference(&watched) {
                if let Some(watcher) = &mut watcher {
                    let _ = block_in_place(|| watcher.watch(folder, RecursiveMode::Recursive))
                        .inspect_err(unwatched);
                }
            }
            if !self.first_reading.initialized() || !folders.is_subset(&watched) {
                warn(self.catch_up().await);
                let _ = self.first_reading.set(());
            }
            watched = folders;
            tokio::select! {
                Some(path) = touched.recv() => {
                    tokio::time::sleep(SETTLE).await;
                    let paths = std::iter::once(path).chain(std::iter::from_fn(|| touched.try_recv().ok()));
                    warn(self.read(self.sources(), paths.collect()).await);
                }
                () = listener.until(|change| matches!(change, Change::Settings | Change::Session { .. })) => {}
            }
        }
    }

    /// Without `paths`, every log is looked at.
    async fn read(&self, sources: Vec<Source>, paths: Option<BTreeSet<PathBuf>>) -> Result<()> {
        let _one_at_a_time = self.reading.lock().await;
        let mut grown = block_in_place(|| self.grown(&sources, paths));
        grown.sort_by(|a, b| (a.age, &a.path).cmp(&(b.age, &b.path)));
        let mut saved = Ok(());
        for logs in grown.chunks(LOGS_PER_SAVE) {
            if block_in_place(|| logs.iter().filter(|log| self.read_on(log)).count()) > 0 {
                saved = self.save().await;
            }
        }
        saved
    }

    /// The environment is the daemon's own, since a login shell adds only to its PATH.
    fn sources(&self) -> Vec<Source> {
        let users = Surroundings { environment: Environment::current(), ..Surroundings::default() };
        let mut sources: Vec<Source> = Vec::new();
        for agent in Agent::on_all_accounts(&self.machine.settings()) {
            let Some(format) = agent.log_format() else { continue };
            for folder in
                agent.log_folders(&agent.surroundings(&users).environment).iter().flat_map(canonicalize)
            {
                if sources.iter().all(|source| source.folder != folder) {
                    sources.push(Source { folder, format, agent: agent.clone() });
                }
            }
        }
        sources
    }

    fn grown<'a>(&self, sources: &'a [Source], paths: Option<BTreeSet<PathBuf>>) -> Vec<Grown<'a>> {
        let paths = paths.unwrap_or_else(|| sources.iter().map(|source| source.folder.clone()).collect());
        let mut grown = Vec::new();
        for (within, source) in paths
            .iter()
            .filter_map(|path| Some((path, sources.iter().find(|it| path.starts_with(&it.folder))?)))
        {
            for (file, path) in
                source.format.logs_in(within).filter_map(|path| Some((path.metadata().ok()?, path)))
            {
                let since_epoch =
                    file.created().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
                let (born, length) = (since_epoch.map(|since| Time::default() + since), file.len());
                let is_read = |log: &Log| (log.reading.born, log.reading.length) == (born, length);
                if !self.book().log_named(&path.to_string_lossy()).is_some_and(is_read) {
                    grown.push(Grown {
                        age: file.created().or(file.modified()).ok(),
                        path,
                        born,
                        length,
                        source,
                    });
                }
            }
        }
        grown
    }

    /// Returns whether it had any news.
    fn read_on(&self, Grown { path, born, length, source, .. }: &Grown) -> bool {
        let (name, Agent { name: agent, account, .. }) = (path.to_string_lossy(), &source.agent);
        let known = self.book().log_named(&name).cloned();
        let mut log = known.unwrap_or_else(|| Log {
            name: name.into(),
            agent: agent.clone(),
            account: account.clone(),
            ..Log::default()
        });
        if log.reading.born != *born || *length < log.reading.offset {
            log.reading = Reading { born: *born, ..Reading::default() };
        }
        let (start, windows) = (log.reading.offset, log.windows.clone());
        let found = source.format.read(path, *length, &mut log);
        let Ok(found) =
            found.inspect_err(|cause| tracing::warn!("{} could not be read: {cause}", path.display()))
        else {
            return false;
        };
        self.bytes_read.fetch_add(length.saturating_sub(start), Ordering::Relaxed);
        let has_news = !found.is_empty() || windows != log.windows;
        self.book.write().enter(log, found);
        has_news
    }
}

fn warn(outcome: Result<()>) {
    outcome.unwrap_or_else(|error| tracing::warn!("Usage is known, but not saved yet: {error}"));
}

fn unwatched(error: &notify::Error) {
    tracing::warn!("Usage will be read only when it is asked for: {error}");
}
