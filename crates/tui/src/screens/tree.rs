//! The sessions, in their groups.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs,
};

use agentboard_client::Store;
use agentboard_config::Home;
use agentboard_model::{Session, SessionId, group, on_account};
use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use crate::{
    app::Target,
    canvas::Canvas,
    list::List,
    text,
    theme::{self, Mark},
};

#[derive(Debug, Clone, PartialEq)]
pub enum Row {
    Group(String),
    Session(SessionId),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Filter {
    Marked(Mark),
    Archived,
}

#[derive(Default)]
pub struct Tree {
    pub list: List<Row>,
    pub filter: Option<Filter>,
    /// By their keys.
    folded: BTreeSet<String>,
    /// For each group's key, of all the sessions beneath it that the filter lets through.
    counts: HashMap<String, BTreeMap<Mark, usize>>,
}

impl std::fmt::Display for Filter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Marked(mark) => mark.fmt(f),
            Self::Archived => f.write_str("archived"),
        }
    }
}

impl Tree {
    pub fn remembered() -> Self {
        let folds =
            Home::locate().ok().and_then(|home| fs::read_to_string(home.folds()).ok()).unwrap_or_default();
        Self { folded: folds.lines().map(str::to_owned).collect(), ..Self::default() }
    }

    fn admits(&self, session: &Session, store: &Store) -> bool {
        match self.filter {
            Some(Filter::Archived) => session.archived,
            Some(Filter::Marked(mark)) => !session.archived && Mark::shown(store, session) == mark,
            None => !session.archived,
        }
    }

    /// A filter looks inside every fold.
    pub fn is_folded(&self, name: &str) -> bool {
        self.filter.is_none() && self.folded.contains(&group::key(name))
    }

    pub fn fold(&mut self, name: &str, folded: bool) {
        let has_changed =
            if folded { self.folded.insert(group::key(name)) } else { self.folded.remove(&group::key(name)) };
        if let Some(home) = Home::locate().ok().filter(|_| has_changed) {
            // If this fails, only the folds are forgotten.
            let _ =
                fs::write(home.folds(), self.folded.iter().map(|key| format!("{key}\n")).collect::<String>());
        }
    }

    /// Puts the cursor on it, wherever it is hidden.
    pub fn reveal(&mut self, session: &Session, store: &Store) {
        if !self.admits(session, store) {
            self.filter = session.archived.then_some(Filter::Archived);
        }
        session.group.iter().flat_map(|name| group::lineage(name)).for_each(|name| self.fold(name, false));
        self.list.want(Row::Session(session.id.clone()));
    }

    pub fn reveal_group(&mut self, name: &str) {
        self.filter = None;
        group::parent(name).into_iter().flat_map(group::lineage).for_each(|name| self.fold(name, false));
        self.list.want(Row::Group(name.into()));
    }

    pub fn arrange(&mut self, store: &Store) {
        let (mut members, mut counts) =
            (HashMap::<String, Vec<Row>>::new(), HashMap::<_, BTreeMap<_, _>>::new());
        for session in store.sessions_in_order().into_iter().filter(|session| self.admits(session, store)) {
            let key = session.group.as_deref().map(group::key).unwrap_or_default();
            for outer in group::lineage(&key) {
                *counts
                    .entry(outer.to_owned())
                    .or_default()
                    .entry(Mark::shown(store, session))
                    .or_default() += 1;
            }
            members.entry(key).or_default().push(Row::Session(session.id.clone()));
        }
        let mut rows = members.remove("").unwrap_or_default();
        for name in store.groups.iter().map(|group| &group.name) {
            let is_hidden =
                group::parent(name).into_iter().flat_map(group::lineage).any(|outer| self.is_folded(outer));
            if !is_hidden && (self.filter.is_none() || counts.contains_key(&group::key(name))) {
                rows.push(Row::Group(name.clone()));
                rows.extend(
                    members.remove(&group::key(name)).filter(|_| !self.is_folded(name)).unwrap_or_default(),
                );
            }
        }
        self.counts = counts;
        self.list.set(rows);
    }

    pub fn target(&self, store: &Store) -> Option<Target> {
        match self.list.current()? {
            Row::Group(name) => store.group(name).cloned().map(Target::Group),
            Row::Session(id) => store.sessions.get(id).cloned().map(Target::Session),
        }
    }

    /// The group that the cursor is on or in.
    pub fn group(&self) -> Option<String> {
        self.list.rows.iter().take(self.list.index() + 1).rev().find_map(|row| match row {
            Row::Group(name) => Some(name.clone()),
            Row::Session(_) => None,
        })
    }

    /// The places of that group's own sessions.
    pub fn siblings(&self) -> std::ops::Range<usize> {
        let (rows, is_group) = (&self.list.rows, |row: &Row| matches!(row, Row::Group(_)));
        let start = rows.iter().take(self.list.index() + 1).rposition(is_group).map_or(0, |at| at + 1);
        start..rows[start..].iter().position(is_group).map_or(rows.len(), |count| start + count)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, store: &Store) {
        let mut list = std::mem::take(&mut self.list);
        canvas.list(area, &mut list, |row, width| match row {
            Row::Group(name) => vec![self.group_line(name, width)],
            Row::Session(id) => store
                .sessions
                .get(id)
                .map(|it| session_line(it, Mark::shown(store, it), width))
                .into_iter()
                .collect(),
        });
        self.list = list;
    }

    fn group_line(&self, name: &str, width: u16) -> Line<'static> {
        let arrow = Span::styled(if self.is_folded(name) { "▸ " } else { "▾ " }, theme::dim());
        let counts = self.counts.get(&group::key(name)).into_iter().flatten().flat_map(|(mark, count)| {
            [" ".into(), mark.span(), Span::styled(count.to_string(), theme::dim())]
        });
        let left = vec![indent(group::parent(name)), arrow, text::span(group::label(name), theme::BOLD)];
        text::spread(left, counts.collect::<Vec<_>>(), width)
    }
}

fn indent(group: Option<&str>) -> Span<'static> {
    "  ".repeat(group.map_or(0, |name| group::lineage(name).count())).into()
}

fn session_line(session: &Session, mark: Mark, width: u16) -> Line<'static> {
    let child = Span::styled(if session.parent.is_some() { "↳ " } else { "" }, theme::dim());
    let title = text::span(&session.title, if session.exit.is_some() { theme::dim() } else { theme::PLAIN });
    let places = [
        session.host.as_deref(),
        session.pane.as_ref().map(|_| "tmux"),
        session.sandboxed.then_some("sandbox"),
    ];
    let place = String::from_iter(places.into_iter().flatten().map(|place| format!("{place} ")));
    let agent = text::span(format!("{place}{}", on_account(&session.agent, &session.account)), theme::dim());
    text::spread(vec![indent(session.group.as_deref()), mark.span(), child, title], agent, width)
}
