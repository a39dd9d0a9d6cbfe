//! What needs a person, and in what order.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Account, Attention, Phase, Session, State, Task, Time, flow::Flow, host::Host};

/// A task's session is listed as the task.
#[derive(Debug, Clone, Copy)]
pub enum Subject<'a> {
    Task(&'a Task),
    Session(&'a Session),
    Account(&'a Account),
    Flow(&'a Flow),
}

#[derive(Debug, Clone, Copy)]
pub struct Item<'a> {
    pub attention: Attention,
    pub since: Time,
    pub subject: Subject<'a>,
}

/// What holds an agent up comes first, and within a kind what has waited longest.
pub fn items<'a>(
    tasks: impl IntoIterator<Item = &'a Task>,
    sessions: impl IntoIterator<Item = &'a Session>,
    accounts: &'a [Account],
    flows: &'a [Flow],
) -> Vec<Item<'a>> {
    let accounts = accounts.iter().filter_map(|account| {
        let since = account.parked.as_ref().filter(|parked| parked.needs_person)?.since;
        Some(Item { attention: Attention::Question, since, subject: Subject::Account(account) })
    });
    let tasks = tasks.into_iter().filter(|task| !task.fields.archived).filter_map(|task| {
        let since = task.run.as_ref().map_or(task.fields.updated, |run| run.since);
        Some(Item { attention: task.attention?, since, subject: Subject::Task(task) })
    });
    let sessions = sessions.into_iter().filter(|session| session.task.is_none()).filter_map(|session| {
        Some(Item { attention: session.attention?, since: session.since, subject: Subject::Session(session) })
    });
    let flows = flows.iter().filter_map(|flow| {
        let trouble = flow.trouble.as_ref()?;
        Some(Item { attention: trouble.attention, since: trouble.since, subject: Subject::Flow(flow) })
    });
    let mut items: Vec<Item> = accounts.chain(tasks).chain(sessions).chain(flows).collect();
    items.sort_by_key(|item| (item.attention, item.since));
    items
}

/// The whole board in a few numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// What is in the inbox.
    pub needs_you: usize,
    /// Sessions that have ended a turn since anyone looked.
    pub unseen: usize,
    /// Tasks, and sessions without one.
    pub working: usize,
    pub queued: usize,
    pub idle: usize,
    /// Hosts. What runs on them is in no other count.
    pub unreachable: usize,
}

impl Tally {
    pub fn of<'a>(
        tasks: impl Iterator<Item = &'a Task> + Clone,
        sessions: impl Iterator<Item = &'a Session> + Clone,
        accounts: &'a [Account],
        flows: &'a [Flow],
        hosts: &[Host],
    ) -> Self {
        let needs_you = items(tasks.clone(), sessions.clone(), accounts, flows).len();
        let mut tally = Self {
            needs_you,
            unreachable: hosts.iter().filter(|host| host.trouble.is_some()).count(),
            ..Self::default()
        };
        for run in tasks
            .filter_map(|task| task.run.as_ref())
            .filter(|run| run.phase.is_underway() && !run.unreachable)
        {
            *(if run.phase == Phase::Queued { &mut tally.queued } else { &mut tally.working }) += 1;
        }
        for session in sessions.filter(|it| it.task.is_none() && it.attention.is_none() && !it.archived) {
            match session.state {
                State::Starting | State::Working => tally.working += 1,
                _ if session.unseen => tally.unseen += 1,
                State::Idle => tally.idle += 1,
                _ => {}
            }
        }
        tally
    }
}

/// Such as `◐ 2 need you  ● 3 working`.
impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let counts = [
            ('◐', self.needs_you, if self.needs_you == 1 { "needs you" } else { "need you" }),
            (
                '✕',
                self.unreachable,
                if self.unreachable == 1 { "host unreachable" } else { "hosts unreachable" },
            ),
            ('◐', self.unseen, "unseen"),
            ('●', self.working, "working"),
            ('◌', self.queued, "queued"),
            ('○', self.idle, "idle"),
        ];
        let parts =
            counts.iter().filter(|it| it.1 > 0).map(|(mark, count, words)| format!("{mark} {count} {words}"));
        f.write_str(&parts.reduce(|all, part| format!("{all}  {part}")).unwrap_or("○ nothing runs".into()))
    }
}
