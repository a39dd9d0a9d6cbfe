//! What a host's board last showed, and how that looks from here.

use std::collections::{BTreeMap, HashMap};

use agentboard_model::{
    Approval, ApprovalState, Attention, Change, Live, Preview, Session, SessionId, State, TaskName, Time,
    host::on_host,
};

use super::{Hosts, Link};
use crate::sessions::Previews;

/// Ids are the host's own.
#[derive(Default)]
pub(super) struct Mirror {
    sessions: BTreeMap<SessionId, Session>,
    approvals: Vec<Approval>,
    pub agents: Vec<String>,
    /// Its accounts that take no tasks now.
    pub resting: Vec<String>,
    /// When the run of each task entered its phase.
    runs: HashMap<TaskName, Time>,
    /// Those of its tasks that are ours, each with its name here.
    visits: HashMap<TaskName, TaskName>,
}

/// What a host calls something, as this board does.
pub(crate) fn at<Id: std::fmt::Display + From<String>>(id: &Id, host: &str) -> Id {
    format!("{id}@{host}").into()
}

impl Mirror {
    /// Returns what has changed. A host's own hosts are left out, since this board may be one of them.
    pub fn take(&mut self, host: &str, live: Live, previews: &Previews) -> Vec<Change> {
        let (mut changes, mut gone) = (Vec::new(), live.gone_sessions);
        if live.whole {
            gone.extend(
                self.sessions.keys().filter(|id| live.sessions.iter().all(|it| it.id != **id)).cloned(),
            );
            self.runs.clear();
        }
        for session in gone.iter().filter_map(|id| self.sessions.remove(id)) {
            previews.relay(Preview { session: at(&session.id, host), lines: Vec::new() });
            changes.push(changed(host, &Session { state: State::Exited, ..session }));
        }
        for session in live.sessions.into_iter().filter(|it| it.host.is_none()) {
            // One that looks the same may have had a message confirmed.
            let is_news = !live.whole || self.sessions.get(&session.id) != Some(&session);
            changes.extend(is_news.then(|| changed(host, &session)));
            self.sessions.insert(session.id.clone(), session);
        }
        for Preview { session, lines } in
            live.previews.into_iter().filter(|it| self.sessions.contains_key(&it.session))
        {
            previews.relay(Preview { session: at(&session, host), lines });
        }
        if let Some(mut approvals) = live.approvals {
            approvals.retain(|it| on_host(it.id.as_str()).is_none());
            let new = approvals
                .iter()
                .filter(|it| !self.approvals.contains(it))
                .map(|it| (it, ApprovalState::Pending));
            let settled = self.approvals.iter().filter(|old| approvals.iter().all(|it| it.id != old.id));
            let all = new.chain(settled.map(|it| (it, ApprovalState::Withdrawn)));
            changes.extend(all.map(|(it, state)| Change::Approval { approval: at(&it.id, host), state }));
            self.approvals = approvals;
        }
        if let Some(accounts) = live.accounts {
            let resting = accounts.into_iter().filter(|it| it.parked.is_some() || it.parallel == Some(0));
            let resting = Vec::from_iter(resting.map(|it| it.id));
            changes.extend((resting != self.resting).then_some(Change::Hosts));
            self.resting = resting;
        }
        self.runs.retain(|name, _| !live.gone_tasks.contains(name));
        self.runs.extend(live.tasks.iter().filter_map(|task| Some((task.name(), task.run.as_ref()?.since))));
        changes
    }

    /// Our task that it works on.
    fn task_of(&self, session: &Session) -> Option<&TaskName> {
        self.visits.get(&TaskName { project: session.project.clone()?, id: session.task.clone()? })
    }
}

fn changed(host: &str, session: &Session) -> Change {
    Change::Session { session: at(&session.id, host), state: session.state, reason: session.reason.clone() }
}

impl Link {
    /// All that looks different once it is linked, lost or removed.
    pub fn changes(&self, host: &str) -> Vec<Change> {
        let sessions = self.mirror.sessions.values().map(|it| self.session(host, it.clone()));
        let sessions =
            sessions.map(|it| Change::Session { session: it.id, state: it.state, reason: it.reason });
        sessions.chain([Change::Hosts]).collect()
    }

    pub fn session(&self, host: &str, it: Session) -> Session {
        let ours = self.mirror.task_of(&it).cloned();
        // There it is its task that needs a person, and we do not show that.
        let asks = (ours.is_none() && it.state == State::Waiting).then(|| {
            match self.mirror.approvals.iter().any(|asked| asked.session == it.id) {
                true => Attention::Approval,
                false => Attention::Question,
            }
        });
        let (project, task) = ours.map(|name| (name.project, name.id)).unzip();
        let title = match (&task, &it.task) {
            (Some(here), Some(there)) => it.title.replacen(there.as_str(), here.as_str(), 1),
            _ => it.title,
        };
        let session = Session {
            id: at(&it.id, host),
            host: Some(host.into()),
            title,
            project,
            task,
            attention: it.attention.or(asks),
            parent: it.parent.map(|id| at(&id, host)),
            handovers: Vec::new(),
            conductor: None,
            accepts_messages: false,
            holder: Default::default(),
            pid: None,
            // A client would look for it in this machine's tmux.
            pane: None,
            ..it
        };
        match &self.api {
            Some(Err(trouble)) if session.state != State::Exited => Session {
                reason: format!("{} It was {} when last seen.", trouble.message, session.state),
                state: State::Unreachable,
                since: self.since,
                at_rest: false,
                attention: None,
                unseen: false,
                questions: Vec::new(),
                ..session
            },
            _ => session,
        }
    }

    pub fn approval(&self, host: &str, it: Approval) -> Approval {
        let task = self.mirror.sessions.get(&it.session).and_then(|session| self.mirror.task_of(session));
        Approval {
            id: at(&it.id, host),
            session: at(&it.session, host),
            task: task.map(|name| name.id.clone()),
            ..it
        }
    }
}

impl Hosts {
    pub(crate) fn sessions(&self) -> Vec<Session> {
        let links = self.links.lock();
        let mut all =
            Vec::from_iter(links.iter().flat_map(|(host, link)| {
                link.mirror.sessions.values().map(|it| link.session(host, it.clone()))
            }));
        all.sort_by(|left, right| left.host.cmp(&right.host).then(left.order.total_cmp(&right.order)));
        all
    }

    pub(crate) fn session(&self, id: &SessionId) -> Option<Session> {
        let ((own, host), links) = (on_host(id.as_str())?, self.links.lock());
        let link = links.get(host)?;
        Some(link.session(host, link.mirror.sessions.get(&own.into())?.clone()))
    }

    /// Those that can be answered now.
    pub(crate) fn approvals(&self) -> Vec<Approval> {
        let links = self.links.lock();
        let linked = links.iter().filter(|(_, link)| link.is_up());
        linked
            .flat_map(|(host, link)| link.mirror.approvals.iter().map(|it| link.approval(host, it.clone())))
            .collect()
    }

    /// Says which of our tasks one of a host's is. Returns when its run there entered its phase.
    pub(crate) async fn recognise(&self, host: &str, there: &TaskName, here: TaskName) -> Option<Time> {
        let (changes, since) = {
            let mut links = self.links.lock();
            let link = links.get_mut(host)?;
            let is_new = link.mirror.visits.insert(there.clone(), here).is_none();
            (if is_new { link.changes(host) } else { Vec::new() }, link.mirror.runs.get(there).copied())
        };
        self.events.announce_all(changes).await;
        since
    }
}
