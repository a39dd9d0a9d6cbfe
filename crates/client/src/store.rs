//! What the daemon's feed has told a screen so far.

use std::{collections::HashMap, sync::Arc};

use agentboard_model::{
    Account, Approval, Channel, DesktopSettings, Error, Group, Live, Project, QueueStatus, Session,
    SessionId, Task, TaskName,
    budget::BudgetStatus,
    flow::Flow,
    group,
    host::Host,
    inbox::{self, Tally},
    release::UpdateStatus,
};

#[derive(Default)]
pub struct Store {
    pub is_loaded: bool,
    /// Why this may be out of date.
    pub lost: Option<Error>,
    /// The latest number that has come back.
    pub caught_up: u64,
    pub projects: Vec<Project>,
    /// Each before those inside it.
    pub groups: Vec<Group>,
    pub tasks: HashMap<TaskName, Arc<Task>>,
    pub sessions: HashMap<SessionId, Arc<Session>>,
    pub approvals: Vec<Approval>,
    pub queue: Option<QueueStatus>,
    pub accounts: Vec<Account>,
    pub flows: Vec<Flow>,
    pub hosts: Vec<Host>,
    pub budgets: Vec<BudgetStatus>,
    pub channels: Vec<Channel>,
    pub desktop: DesktopSettings,
    pub updates: UpdateStatus,
    pub warnings: Vec<Error>,
}

impl Store {
    /// Whether it changes anything that is kept.
    pub fn is_news(live: &Live) -> bool {
        live.whole
            || live.caught_up.is_some()
            || live.tasks.len() + live.gone_tasks.len() + live.sessions.len() + live.gone_sessions.len() > 0
            || live.approvals.is_some()
            || live.queue.is_some()
            || live.projects.is_some()
            || live.groups.is_some()
            || live.accounts.is_some()
            || live.hosts.is_some()
            || live.budgets.is_some()
            || live.flows.is_some()
            || live.channels.is_some()
            || live.updates.is_some()
            || live.warnings.is_some()
    }

    pub fn take(&mut self, live: Live) {
        fn renew<T>(kept: &mut T, new: Option<T>) {
            new.into_iter().for_each(|new| *kept = new);
        }
        if live.whole {
            *self = Self { is_loaded: true, caught_up: self.caught_up, ..Self::default() };
        }
        renew(&mut self.caught_up, live.caught_up);
        renew(&mut self.projects, live.projects);
        renew(&mut self.groups, live.groups);
        renew(&mut self.approvals, live.approvals);
        renew(&mut self.queue, live.queue.map(Some));
        renew(&mut self.accounts, live.accounts);
        renew(&mut self.hosts, live.hosts);
        renew(&mut self.flows, live.flows);
        renew(&mut self.budgets, live.budgets);
        renew(&mut self.channels, live.channels);
        renew(&mut self.desktop, live.preferences.map(|it| it.desktop));
        renew(&mut self.updates, live.updates);
        renew(&mut self.warnings, live.warnings);
        self.tasks.extend(live.tasks.into_iter().map(|task| (task.name(), task.into())));
        self.sessions.extend(live.sessions.into_iter().map(|session| (session.id.clone(), session.into())));
        live.gone_tasks.iter().for_each(|name| drop(self.tasks.remove(name)));
        live.gone_sessions.iter().for_each(|id| drop(self.sessions.remove(id)));
    }

    pub fn group(&self, name: &str) -> Option<&Group> {
        let key = group::key(name);
        self.groups.iter().find(|known| group::key(&known.name) == key)
    }

    pub fn project(&self, slug: &str) -> Option<&Project> {
        self.projects.iter().find(|project| project.file.slug == slug)
    }

    pub fn sessions_in_order(&self) -> Vec<&Arc<Session>> {
        let mut sessions: Vec<_> = self.sessions.values().collect();
        sessions.sort_by(|a, b| a.order.total_cmp(&b.order).then_with(|| a.id.cmp(&b.id)));
        sessions
    }

    pub fn session_of(&self, task: &Task) -> Option<Arc<Session>> {
        self.sessions.get(task.run.as_ref()?.session.as_ref()?).cloned()
    }

    pub fn task_of(&self, session: &Session) -> Option<Arc<Task>> {
        self.tasks.get(&TaskName { project: session.project.clone()?, id: session.task.clone()? }).cloned()
    }

    /// The one that it has waited for longest.
    pub fn approval_of(&self, session: &Session) -> Option<&Approval> {
        self.approvals.iter().filter(|it| it.session == session.id).min_by_key(|it| it.created)
    }

    pub fn inbox(&self) -> Vec<inbox::Item<'_>> {
        let mut tasks: Vec<&Task> =
            self.tasks.values().map(Arc::as_ref).filter(|it| it.attention.is_some()).collect();
        tasks.sort_by_key(|task| task.name());
        inbox::items(
            tasks,
            self.sessions_in_order().into_iter().map(Arc::as_ref),
            &self.accounts,
            &self.flows,
        )
    }

    pub fn tally(&self) -> Tally {
        Tally::of(
            self.tasks.values().map(Arc::as_ref),
            self.sessions.values().map(Arc::as_ref),
            &self.accounts,
            &self.flows,
            &self.hosts,
        )
    }
}
