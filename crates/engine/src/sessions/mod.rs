//! Sessions: starting agents and shells in holders, and everything that is said to them or asked by them.
//!
//! A session's record changes only in its turn. Every operation first observes the holder, so it acts on
//! the present and not on what the watcher last saw.

mod approvals;
mod arranging;
mod files;
mod launch;
mod observe;
mod outbox;
mod previews;
mod timeline;
mod viewing;
mod witnesses;

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use agentboard_agents::Agent;
use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{
    Change, Context, Error, Message, MessageId, NewSession, Result, SHELL, Session, SessionId, State, Time,
    text::{one_line, within_limit},
};
use agentboard_os::random_hex;
use agentboard_terminal::{Holder, Ping};
pub(crate) use observe::Observed;
use previews::Previews;
pub use viewing::Attached;

use crate::{
    Events, Machine, Projects, Tokens,
    events::{RETRY, sleep_until},
    folders::existing_folder,
    turns::Turns,
};

/// A busy screen is looked at no more often than this.
const LOOK_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Sessions {
    machine: Arc<Machine>,
    events: Events,
    tokens: Tokens,
    projects: Projects,
    turns: Turns,
    pub(crate) previews: Previews,
}

impl Sessions {
    pub(crate) fn new(machine: Arc<Machine>, events: Events, tokens: Tokens, projects: Projects) -> Self {
        Self { machine, events, tokens, projects, turns: Turns::default(), previews: Previews::default() }
    }

    /// Takes up the sessions that were live when the last daemon ended.
    pub(crate) async fn resume(&self) -> Result<()> {
        self.live().await?.iter().for_each(|session| self.watch(session));
        Ok(())
    }

    pub(crate) async fn live(&self) -> Result<Vec<SessionRecord>> {
        self.events.journal.live_sessions().await
    }

    /// In their order, without those that have been cleared.
    pub async fn list(&self) -> Result<Vec<Session>> {
        let mut sessions = Vec::new();
        for record in self.listed().await? {
            sessions.push(self.view(&record).await?);
        }
        Ok(sessions)
    }

    pub async fn get(&self, id: &SessionId) -> Result<Session> {
        // While its holder or the disk fails us, what we last knew is still worth showing.
        let record = match self.current(id).await {
            Ok(observed) => observed.record,
            Err(_) => self.record(id).await?,
        };
        self.view(&record).await
    }

    pub async fn start(&self, new: NewSession) -> Result<Session> {
        let dir = existing_folder(&new.dir)?;
        let prompt = new.prompt.filter(|prompt| !prompt.trim().is_empty());
        within_limit("The prompt", prompt.as_deref().unwrap_or_default())?;
        let project = self.projects.holding(&dir).map(|project| project.slug);
        let agent = match new.agent.or_else(|| self.projects.settings(project.as_ref()?).agent) {
            Some(name) if name.eq_ignore_ascii_case(SHELL) => Agent::named(SHELL, &self.machine.settings()),
            name => self.machine.agent(name.as_deref(), &dir).await?,
        };
        let place =
            || format!("{} in {}", agent.label(), dir.file_name().unwrap_or(dir.as_os_str()).display());
        let record = SessionRecord {
            id: new_id().into(),
            title: one_line(&new.title.or(prompt.clone()).unwrap_or_else(place), 100),
            model: new.model,
            permissions: self.projects.permissions(project.as_deref(), &agent),
            warning: agent
                .billing_warning(&self.machine.surroundings_of(&agent).await)
                .await
                .map(|it| it.to_string()),
            agent: agent.name,
            dir,
            project,
            created: Time::now(),
            ..SessionRecord::default()
        };
        let (id, _turn) = (record.id.clone(), self.turns.take(&record.id).await);
        self.launch(record, prompt.map(|text| (new_id().into(), text))).await?;
        self.view_if_started(&self.observe(&id).await?.record).await
    }

    /// Ends it and starts it again, in the same conversation if its agent can resume one.
    pub(crate) async fn restart(&self, id: &SessionId, prompt: Option<String>) -> Result<Session> {
        let _turn = self.turns.take(id).await;
        let record = self.end(id).await?;
        self.launch(record, prompt.map(|text| (new_id().into(), text))).await?;
        self.view_if_started(&self.observe(id).await?.record).await
    }

    /// Returns once its program and all that it started are gone.
    pub async fn stop(&self, id: &SessionId) -> Result<Session> {
        let _turn = self.turns.take(id).await;
        self.view(&self.end(id).await?).await
    }

    /// Forgets a session that has ended, with its output. The folder it ran in is never touched.
    pub async fn remove(&self, id: &SessionId) -> Result<Session> {
        let _turn = self.turns.take(id).await;
        let record = self.observe(id).await?.record;
        if record.exit.is_none() {
            return Err(Error::refused(format!("The session {id} is still running."))
                .hint(format!("Stop it first: `agentboard session stop {id}`.")));
        }
        let change = Change::Session { session: id.clone(), state: State::Exited, reason: "Removed.".into() };
        self.events.commit(|batch| batch.forget_session(&record).announce(change)).await?;
        let _ = fs::remove_dir_all(self.folder(id));
        self.view(&record).await
    }

    /// Puts a message in the outbox. It is typed as soon as the session can take it.
    pub async fn send(&self, id: &SessionId, text: String) -> Result<Message> {
        within_limit("The message", &text)?;
        if text.trim().is_empty() {
            return Err(Error::usage("The message is empty.").hint("Give its text."));
        }
        let _turn = self.turns.take(id).await;
        let record = self.observe(id).await?.record;
        if record.exit.is_some() {
            return Err(ended(id));
        }
        let message = new_id().into();
        self.enqueue(record, &message, text).await?;
        self.message(id, &message).await
    }

    pub async fn message(&self, session: &SessionId, id: &MessageId) -> Result<Message> {
        let message = self.events.journal.message(id).await?.filter(|message| message.session == *session);
        message.ok_or_else(|| Error::not_found(format!("The session {session} has no message {id}.")))
    }

    /// Gives a run's agent a message, once however often it is called with this id. If the session has
    /// ended or never was, it is started from `fresh`; `opening` is then the text, unless it can resume.
    /// Returns whether it was started.
    pub(crate) async fn deliver(
        &self,
        fresh: SessionRecord,
        id: MessageId,
        text: String,
        opening: String,
    ) -> Result<bool> {
        let _turn = self.turns.take(&fresh.id).await;
        if self.events.journal.message(&id).await?.is_some() {
            return Ok(false);
        }
        let (text, opening) =
            (self.with_attachments(&fresh.id, &text)?, self.with_attachments(&fresh.id, &opening)?);
        if self.events.journal.session(&fresh.id).await?.is_none() {
            return self.launch(fresh, Some((id, opening))).await.map(|()| true);
        }
        let record = self.observe(&fresh.id).await?.record;
        if record.exit.is_none() {
            return self.enqueue(record, &id, text).await.map(|()| false);
        }
        let text = if launch::conversation_to_resume(&record).is_some() { text } else { opening };
        self.launch(
            SessionRecord { dir: fresh.dir, permissions: fresh.permissions, ..record },
            Some((id, text)),
        )
        .await
        .map(|()| true)
    }

    /// The session as it is this moment.
    pub(crate) async fn current(&self, id: &SessionId) -> Result<Observed> {
        let _turn = self.turns.take(id).await;
        self.observe(id).await
    }

    async fn record(&self, id: &SessionId) -> Result<SessionRecord> {
        self.events.journal.session(id).await?.ok_or_else(|| {
            Error::not_found(format!("There is no session {id}."))
                .hint("`agentboard session list` shows them.")
        })
    }

    pub(crate) async fn view(&self, record: &SessionRecord) -> Result<Session> {
        let outbox =
            if record.exit.is_none() { self.events.journal.outbox(&record.id).await? } else { Vec::new() };
        Ok(record.view(self.holder(record).folder().to_owned(), outbox))
    }

    async fn view_if_started(&self, record: &SessionRecord) -> Result<Session> {
        match record.exit {
            Some(agentboard_model::Exit::NotStarted(_)) => Err(Error::failed(&record.reason)),
            _ => self.view(record).await,
        }
    }

    fn folder(&self, id: &SessionId) -> PathBuf {
        self.machine.home.sessions().join(id.as_str())
    }

    fn holder(&self, record: &SessionRecord) -> Holder {
        Holder::at(self.folder(&record.id).join(record.launch.to_string()))
    }

    async fn end(&self, id: &SessionId) -> Result<SessionRecord> {
        let holder = self.holder(&self.record(id).await?);
        if holder.presence() == agentboard_terminal::Presence::NotStarted {
            // Its launch is on record, so it would otherwise start after we had stopped it.
            self.observe(id).await?;
        }
        holder.stop().await.context("stop the session")?;
        Ok(self.observe(id).await?.record)
    }

    async fn enqueue(&self, mut record: SessionRecord, id: &MessageId, text: String) -> Result<()> {
        (record.at_rest, record.unconfirmed) = (false, None);
        let mut batch = Batch::default();
        batch.session(&record).message(&outbox::queued(&record, id.clone(), text));
        self.events.commit_batch(batch).await?;
        self.observe(&record.id).await.map(drop)
    }

    /// Follows one launch of a session until it ends.
    fn watch(&self, record: &SessionRecord) {
        let (sessions, id, launch, holder) =
            (self.clone(), record.id.clone(), record.launch, self.holder(record));
        tokio::spawn(async move {
            while let Err(error) = sessions.follow(&id, launch, &holder).await {
                if error.kind == agentboard_model::ErrorKind::NotFound {
                    return;
                }
                tracing::warn!("Session {id} could not be observed: {error}");
                tokio::time::sleep(RETRY).await;
            }
        });
    }

    async fn follow(&self, id: &SessionId, launch: u32, holder: &Holder) -> Result<()> {
        self.current(id).await?;
        let mut pings = holder.watch().await.context("watch the session")?;
        let mut listener = self.events.listen();
        loop {
            let Observed { record, mut recheck, .. } = self.current(id).await?;
            if record.exit.is_some() || record.launch != launch {
                return Ok(());
            }
            // Someone else's observation may have brought a deadline that this loop does not know of.
            let concerns_it = |change: &Change| match change {
                Change::Session { session, .. } | Change::Message { session, .. } => session == id,
                Change::Approval { approval, .. } => record.asks.iter().any(|ask| ask.approval == *approval),
                _ => false,
            };
            loop {
                tokio::select! {
                    ping = pings.next() => match ping {
                        Ping::Signal => break,
                        Ping::Output => recheck = recheck.into_iter().chain([Time::now() + LOOK_INTERVAL]).min(),
                    },
                    () = listener.until(concerns_it) => break,
                    () = sleep_until(recheck) => break,
                }
            }
        }
    }
}

pub(crate) fn new_id() -> String {
    random_hex(4)
}

fn ended(id: &SessionId) -> Error {
    Error::refused(format!("The session {id} has ended."))
        .hint(format!("`agentboard session read {id}` shows its output, and `agentboard session restart {id}` starts it again."))
}
