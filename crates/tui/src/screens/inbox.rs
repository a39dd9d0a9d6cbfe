//! What needs a person, the most urgent first.

use agentboard_client::Store;
use agentboard_model::{Attention, SessionId, TaskName, inbox::Subject};
use ratatui::{layout::Rect, text::Line};

use crate::{
    app::Target,
    canvas::Canvas,
    list::List,
    text,
    theme::{self, Mark},
};

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Task(TaskName),
    Session(SessionId),
    Account(String),
    Flow(String),
}

#[derive(Default)]
pub struct Inbox {
    pub list: List<Item>,
}

pub fn items(store: &Store) -> Vec<Item> {
    let item = |subject| match subject {
        Subject::Task(task) => Item::Task(task.name()),
        Subject::Session(session) => Item::Session(session.id.clone()),
        Subject::Account(account) => Item::Account(account.id.clone()),
        Subject::Flow(flow) => Item::Flow(flow.name.clone()),
    };
    store.inbox().into_iter().map(|it| item(it.subject)).collect()
}

impl Item {
    fn target(&self, store: &Store) -> Option<Target> {
        match self {
            Self::Task(name) => store.tasks.get(name).cloned().map(Target::Task),
            Self::Session(id) => store.sessions.get(id).cloned().map(Target::Session),
            Self::Account(id) => store.accounts.iter().find(|it| it.id == *id).cloned().map(Target::Account),
            Self::Flow(name) => {
                store.flows.iter().find(|it| it.name == *name).map(|it| Target::Flow(it.clone().into()))
            }
        }
    }
}

impl Inbox {
    pub fn arrange(&mut self, store: &Store) {
        self.list.set(items(store));
    }

    pub fn target(&self, store: &Store) -> Option<Target> {
        self.list.current()?.target(store)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, store: &Store) {
        canvas.list(area, &mut self.list, |item, width| {
            item.target(store).and_then(|it| lines(&it, width)).unwrap_or_default()
        });
    }
}

fn lines(target: &Target, width: u16) -> Option<Vec<Line<'static>>> {
    let (attention, title, reason) = match target {
        Target::Task(task) => {
            (task.attention?, format!("{} {}", task.fields.id, task.fields.title), &task.reason)
        }
        Target::Session(session) => (session.attention?, session.title.clone(), &session.reason),
        Target::Account(account) => {
            (Attention::Question, account.label.clone(), &account.parked.as_ref()?.reason)
        }
        Target::Flow(flow) => flow.trouble.as_ref().map(|it| (it.attention, flow.name.clone(), &it.text))?,
        Target::Group(_) => return None,
    };
    let kind = match target {
        Target::Account(_) => "account".into(),
        Target::Flow(_) => "flow".into(),
        _ => attention.to_string(),
    };
    let mark = Mark::of_attention(attention).span();
    let kind = text::span(kind, mark.style);
    Some(vec![
        text::spread(vec![mark, text::span(title, theme::PLAIN)], kind, width),
        vec!["  ".into(), text::span(reason, theme::dim())].into(),
    ])
}
