//! Keeping a screen current: first everything, then whatever has changed, in order.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use agentboard_config::Settings;
use agentboard_model::{
    Change, Error, ErrorKind, HEARTBEAT, Live, ProjectFile, Result, Scope, SessionId, Task, TaskName, Token,
    calendar::Calendar, inbox::Tally,
};
use tokio::sync::broadcast::{
    Receiver,
    error::{RecvError, TryRecvError},
};

use crate::{
    Channels, Events, Flows, Layouts, Machine, Phone, Projects, Queue, Sessions, TaskAddress, Tasks, Updates,
    attendance::{Count, Counted},
    groups,
};

#[derive(Clone)]
pub struct Screens {
    pub(crate) machine: Arc<Machine>,
    pub(crate) events: Events,
    pub(crate) projects: Projects,
    pub(crate) tasks: Tasks,
    pub(crate) sessions: Sessions,
    pub(crate) queue: Queue,
    pub(crate) layouts: Layouts,
    pub(crate) flows: Flows,
    pub(crate) channels: Channels,
    pub(crate) phone: Phone,
    pub(crate) updates: Updates,
    /// Of the feeds.
    pub(crate) open: Count,
}

/// One screen's way through the changes.
pub struct Feed {
    screens: Screens,
    viewer: Token,
    _open: Counted,
    changes: Receiver<Change>,
    previews: Receiver<SessionId>,
    stale: Stale,
    /// As they were at the last message.
    settings: Arc<Settings>,
    /// The files that could not be read when everything was last sent.
    damaged: Vec<Error>,
    /// The group of each session, as it was last sent.
    grouped: HashMap<SessionId, String>,
}

#[derive(Default, PartialEq)]
struct Stale {
    everything: bool,
    tasks: BTreeSet<TaskName>,
    sessions: BTreeSet<SessionId>,
    previews: BTreeSet<SessionId>,
    notes: BTreeSet<String>,
    templates: bool,
    bin: bool,
    canvas: bool,
    side_bars: bool,
    approvals: bool,
    activity: bool,
    queue: bool,
    usage: bool,
    flows: bool,
    channels: bool,
    phone: bool,
    hosts: bool,
    updates: bool,
}

impl Screens {
    pub async fn tally(&self) -> Result<Tally> {
        // A prompt asks all the time, and must not wait for tmux.
        let (sessions, tasks) = (self.sessions.known(false).await?, self.tasks.list(None).await?.0);
        Ok(Tally::of(
            tasks.iter(),
            sessions.iter(),
            &self.queue.accounts().await?,
            &self.flows.list().await?,
            &self.sessions.hosts.list(),
        ))
    }

    pub fn feed(&self, viewer: Token) -> Feed {
        let (changes, previews) = (self.events.subscribe(), self.sessions.previews.subscribe());
        let stale = Stale { everything: true, ..Stale::default() };
        Feed {
            screens: self.clone(),
            viewer,
            _open: self.open.enter(),
            changes,
            previews,
            stale,
            settings: self.machine.settings(),
            damaged: Vec::new(),
            grouped: HashMap::new(),
        }
    }
}

impl Feed {
    /// Until something has changed, or a heartbeat is due. It loses nothing if it is given up.
    pub async fn wait(&mut self) {
        while self.stale == Stale::default() {
            tokio::select! {
                change = self.changes.recv() => self.stale.note(change),
                session = self.previews.recv() => self.stale.note_preview(session),
                () = tokio::time::sleep(HEARTBEAT) => return,
            }
        }
    }

    /// All that has changed since the last time, which may be nothing.
    pub async fn take(&mut self) -> Result<Live> {
        while let Some(change) = ready(&mut self.changes) {
            self.stale.note(change);
        }
        while let Some(session) = ready(&mut self.previews) {
            self.stale.note_preview(session);
        }
        // The watcher tells of an edit only later, and a screen that asks to catch up must have it now.
        let before = std::mem::replace(&mut self.settings, self.screens.machine.settings());
        self.stale.everything |= !Arc::ptr_eq(&before, &self.settings);
        let stale = std::mem::take(&mut self.stale);
        let has_phone_changed = stale.phone;
        let partial = if stale.everything { None } else { self.changed(stale).await? };
        let mut live = match partial {
            Some(live) => live,
            None => self.whole().await?,
        };
        live.tasks.iter_mut().for_each(|task| task.offer_only_to(&self.viewer));
        if (has_phone_changed || live.whole) && self.viewer.has(Scope::Admin) {
            live.phone = Some(self.screens.phone.access().await?);
        }
        if self.is_regrouped(&live) || live.whole {
            live.groups =
                Some(groups::in_use(&self.screens.machine.settings(), &self.screens.sessions).await?);
        }
        Ok(live)
    }

    /// Whether a session has joined or left a group, which may be one that only it names.
    fn is_regrouped(&mut self, live: &Live) -> bool {
        let gone = live.gone_sessions.iter().map(|id| (id, &None));
        let groups = live.sessions.iter().map(|session| (&session.id, &session.group)).chain(gone);
        let moved = groups.filter(|(id, group)| match group {
            Some(group) => self.grouped.insert((*id).clone(), group.clone()).as_ref() != Some(group),
            None => self.grouped.remove(id).is_some(),
        });
        moved.count() > 0
    }

    async fn whole(&mut self) -> Result<Live> {
        let Screens { projects, tasks, sessions, queue, .. } = &self.screens;
        let (tasks, damaged) = tasks.list(None).await?;
        self.damaged = damaged;
        let view = |project: ProjectFile| {
            let own: Vec<_> =
                tasks.iter().filter(|it| it.project == project.slug).map(|it| &it.fields).collect();
            projects.view_with(project, &own)
        };
        let mut live = Live {
            whole: true,
            scopes: Some(self.viewer.scopes.clone()),
            time_zone: Calendar::local().zone(),
            preferences: Some(self.screens.machine.settings().preferences()),
            side_bars: Some(self.screens.layouts.side_bars().await),
            projects: Some(projects.vault.projects()?.items.into_iter().map(view).collect()),
            approvals: Some(sessions.approvals().await?),
            queue: Some(queue.status().await?),
            accounts: Some(queue.accounts().await?),
            budgets: Some(queue.budgets().await?),
            flows: Some(self.screens.flows.list().await?),
            channels: Some(self.screens.channels.list().await?),
            hosts: Some(sessions.hosts.list()),
            updates: Some(self.screens.updates.status()),
            warnings: Some(self.warnings()),
            tasks,
            ..Live::default()
        };
        for record in sessions.listed().await? {
            live.sessions.push(sessions.view(&record).await?);
            live.previews.push(sessions.previews.of(&record));
        }
        for session in sessions.hosts.sessions() {
            live.previews.push(sessions.previews.relayed(&session.id));
            live.sessions.push(session);
        }
        Ok(live)
    }

    fn warnings(&self) -> Vec<Error> {
        let Screens { machine, projects, queue, .. } = &self.screens;
        [
            machine.warnings(),
            queue.budget_warnings(),
            self.screens.channels.warnings(),
            self.screens.sessions.hosts.warnings(),
            self.damaged.clone(),
            projects.damaged_notes_and_templates(),
        ]
        .concat()
    }

    /// None when the warnings may have changed, which only a look at everything can tell.
    async fn changed(&self, stale: Stale) -> Result<Option<Live>> {
        let Screens { events, tasks, sessions, queue, .. } = &self.screens;
        let mut live = Live {
            activity: stale.activity,
            templates: stale.templates,
            bin: stale.bin,
            canvas: stale.canvas,
            usage: stale.usage,
            updates: stale.updates.then(|| self.screens.updates.status()),
            ..Live::default()
        };
        if stale.templates || stale.channels || stale.hosts || !stale.notes.is_empty() {
            (live.warnings, live.notes) = (Some(self.warnings()), stale.notes.into_iter().collect());
        }
        for name in stale.tasks {
            let address = TaskAddress::from(name.clone());
            // It may have been put right.
            if self.damaged.iter().any(|damaged| damaged.message.contains(&format!("{}.md", name.id))) {
                return Ok(None);
            }
            match tasks.as_it_is(&address).await {
                Ok(task) => live.tasks.push(Task { body: None, subtasks: None, ..task }),
                Err(error) if error.kind != ErrorKind::NotFound => return Ok(None),
                Err(_) => match tasks.open_orphan(&address).await {
                    Some(task) => live.tasks.push(task),
                    None => live.gone_tasks.push(name),
                },
            }
        }
        for id in stale.sessions.union(&stale.previews) {
            if let Some(session) = sessions.hosts.session(id) {
                live.sessions.extend(stale.sessions.contains(id).then_some(session));
                live.previews.push(sessions.previews.relayed(id));
                continue;
            }
            let Some(record) = events.journal.session(id).await?.filter(|record| !record.cleared) else {
                live.gone_sessions.push(id.clone());
                continue;
            };
            if stale.sessions.contains(id) {
                live.sessions.push(sessions.view(&record).await?);
            }
            live.previews.push(sessions.previews.of(&record));
        }
        if stale.side_bars {
            live.side_bars = Some(self.screens.layouts.side_bars().await);
        }
        if stale.flows {
            live.flows = Some(self.screens.flows.list().await?);
        }
        if stale.channels {
            live.channels = Some(self.screens.channels.list().await?);
        }
        if stale.hosts {
            live.hosts = Some(sessions.hosts.list());
        }
        if stale.approvals {
            live.approvals = Some(sessions.approvals().await?);
        }
        if stale.queue {
            live.queue = Some(queue.status().await?);
            (live.accounts, live.budgets) = (Some(queue.accounts().await?), Some(queue.budgets().await?));
        }
        Ok(Some(live))
    }
}

impl Stale {
    fn note(&mut self, change: Result<Change, RecvError>) {
        match change {
            Ok(Change::Task { project, task }) => self.tasks.extend([TaskName { project, id: task }]),
            Ok(Change::Run { project, task, .. }) => {
                self.tasks.insert(TaskName { project, id: task });
                self.queue = true;
            }
            Ok(Change::Session { session, .. } | Change::Message { session, .. }) => {
                self.sessions.extend([session])
            }
            Ok(Change::Approval { .. }) => self.approvals = true,
            Ok(Change::Note { project, .. }) => self.notes.extend([project]),
            Ok(Change::Templates) => self.templates = true,
            Ok(Change::Bin) => self.bin = true,
            Ok(Change::Canvas) => self.canvas = true,
            Ok(Change::SideBars) => self.side_bars = true,
            Ok(Change::Activity) => self.activity = true,
            Ok(Change::Usage { tasks, sessions }) => {
                self.tasks.extend(tasks);
                self.sessions.extend(sessions);
                (self.queue, self.usage) = (true, true);
            }
            Ok(Change::Accounts) => self.queue = true,
            Ok(Change::Flows | Change::FlowRun { .. }) => self.flows = true,
            Ok(Change::Channels) => self.channels = true,
            Ok(Change::Hosts) => (self.hosts, self.approvals) = (true, true),
            Ok(Change::Updates) => self.updates = true,
            Ok(Change::Token | Change::Phone) => self.phone = true,
            Ok(Change::Project { .. } | Change::Settings | Change::Vault) | Err(_) => self.everything = true,
        }
    }

    fn note_preview(&mut self, session: Result<SessionId, RecvError>) {
        match session {
            Ok(session) => self.previews.extend([session]),
            Err(_) => self.everything = true,
        }
    }
}

/// What has already come. An error means that some was missed.
fn ready<T: Clone>(receiver: &mut Receiver<T>) -> Option<Result<T, RecvError>> {
    match receiver.try_recv() {
        Ok(item) => Some(Ok(item)),
        Err(TryRecvError::Lagged(count)) => Some(Err(RecvError::Lagged(count))),
        Err(TryRecvError::Empty | TryRecvError::Closed) => None,
    }
}
