//! Tasks in a column for each status, under the composer.

use std::ops::Range;

use agentboard_client::Store;
use agentboard_model::{Project, Task, TaskName, on_account};
use ratatui::{
    layout::{Constraint, Layout, Margin, Rect},
    text::{Line, Span},
};

use crate::{
    canvas::{Canvas, Click},
    commands::Command,
    list::{List, Step},
    text,
    theme::{self, Mark},
};

const NARROWEST_COLUMN: u16 = 20;

#[derive(Default)]
pub struct Board {
    /// None is all of them.
    pub project: Option<String>,
    pub shows_archive: bool,
    pub columns: Vec<Column>,
    pub column: usize,
    /// The card that the cursor follows from column to column.
    followed: Option<TaskName>,
    first_shown: usize,
}

pub struct Column {
    pub status: String,
    pub name: String,
    pub cards: List<TaskName>,
}

impl Column {
    /// An empty one needs room only for its name.
    fn least_width(&self) -> u16 {
        let named = Line::raw(&self.name).width().min(NARROWEST_COLUMN.into()) as u16 + 5;
        if self.cards.rows.is_empty() { named } else { NARROWEST_COLUMN }
    }
}

impl Board {
    pub fn of(project: Option<String>) -> Self {
        Self { project, ..Self::default() }
    }

    pub fn current(&self) -> Option<&TaskName> {
        self.columns.get(self.column)?.cards.current()
    }

    pub fn step(&mut self, step: Step) {
        self.columns.get_mut(self.column).into_iter().for_each(|column| column.cards.go(step));
        self.followed = self.current().cloned();
    }

    pub fn step_across(&mut self, count: isize) {
        self.column = self.column.saturating_add_signed(count).min(self.columns.len().saturating_sub(1));
        self.step(Step::By(0));
    }

    pub fn go_to(&mut self, column: usize, row: usize) {
        self.column = column;
        self.step(Step::To(row));
    }

    pub fn reveal(&mut self, task: &Task) {
        self.project.take_if(|slug| *slug != task.project);
        (self.shows_archive, self.followed) = (task.fields.archived, Some(task.name()));
    }

    pub fn arrange(&mut self, store: &Store) {
        self.project.take_if(|slug| store.is_loaded && store.project(slug).is_none());
        let is_shown = |slug: &str| self.project.as_ref().is_none_or(|own| own == slug);
        let mut tasks: Vec<_> = store
            .tasks
            .values()
            .filter(|it| is_shown(&it.project) && it.fields.archived == self.shows_archive)
            .collect();
        tasks.sort_by(|a, b| a.fields.order.total_cmp(&b.fields.order).then_with(|| a.name().cmp(&b.name())));
        let mut statuses = statuses(store.projects.iter().filter(|it| is_shown(&it.file.slug)));
        for status in tasks.iter().map(|task| &task.fields.status) {
            if statuses.iter().all(|(known, _)| known != status) {
                statuses.push((
                    status.clone(),
                    if status.is_empty() { "No status".into() } else { status.clone() },
                ));
            }
        }
        let (mut before, is_first) = (std::mem::take(&mut self.columns), self.followed.is_none());
        let had_columns = !before.is_empty();
        for (status, name) in statuses {
            let kept =
                before.iter().position(|it| it.status == status).map(|at| before.swap_remove(at).cards);
            let (mut cards, rows) =
                (kept.unwrap_or_default(), tasks.iter().filter(|it| it.fields.status == status));
            cards.set(rows.map(|task| task.name()).collect());
            if let Some(row) = cards.rows.iter().position(|name| Some(name) == self.followed.as_ref()) {
                cards.go(Step::To(row));
                self.column = self.columns.len();
            }
            self.columns.push(Column { status, name, cards });
        }
        if is_first && !had_columns {
            self.column = self.columns.iter().position(|it| !it.cards.rows.is_empty()).unwrap_or(0);
        }
        self.column = self.column.min(self.columns.len().saturating_sub(1));
        self.followed = self.current().cloned();
    }

    /// The columns that fit, with the cursor's among them. It scrolls as little as it can.
    fn shown(&mut self, width: u16) -> Range<usize> {
        let end = |first: usize| {
            let mut room = width;
            let fits = |it: &&Column| room.checked_sub(it.least_width()).map(|left| room = left).is_some();
            (first + self.columns[first..].iter().take_while(fits).count().max(1)).min(self.columns.len())
        };
        let reaching = |last: usize| (0..last).find(|first| end(*first) > last).unwrap_or(last);
        let most = reaching(self.columns.len().saturating_sub(1)).min(self.column);
        let first = self.first_shown.min(most).max(reaching(self.column));
        let shown = first..end(first);
        self.first_shown = first;
        shown
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, store: &Store, compose_key: &str) {
        let heights =
            [Constraint::Length(1), Constraint::Length(1), Constraint::Fill(1), Constraint::Length(2)];
        let [composer, names, cards, foot] = Layout::vertical(heights).areas(area);
        let project = self
            .project
            .as_ref()
            .and_then(|slug| store.project(slug))
            .map_or("All projects", |it| &it.file.name);
        let prompt =
            vec![text::span(compose_key, theme::BOLD), Span::styled(" › What should be done?", theme::dim())];
        canvas.lines(
            composer.inner(Margin::new(1, 0)),
            [text::spread(prompt, text::span(project, theme::dim()), area.width - 2)],
        );
        canvas.clicks.push((composer, Click::Run(Command::NewTask)));
        if store.projects.is_empty() {
            let next =
                "There is no project yet. Your first task makes one of the repository that you are in.";
            canvas.wrapped(cards.inner(Margin::new(1, 0)), &[text::line(next, theme::dim())]);
        }

        let (all, shown) = (self.columns.len(), self.shown(area.width));
        let width = |column: &Column| match column.cards.rows.len() {
            0 => Constraint::Length(column.least_width()),
            _ => Constraint::Fill(1),
        };
        let places =
            Layout::horizontal(self.columns[shown.clone()].iter().map(width)).split(names.union(cards));
        for (index, place) in shown.clone().zip(places.iter()) {
            let (Column { name, cards, .. }, is_current) = (&mut self.columns[index], index == self.column);
            let before = if index == self.first_shown && index > 0 { "‹" } else { " " };
            let after = if index + 1 == shown.end && index + 1 < all { "›" } else { "" };
            let name = text::span(
                format!("{name} {}", cards.rows.len()),
                if is_current { theme::accent().bold() } else { theme::BOLD },
            );
            let rest = canvas.lines(*place, [text::spread(vec![before.into(), name], after, place.width)]);
            canvas.clicks.push((Rect { height: 1, ..*place }, Click::Card { column: index, row: 0 }));
            let show = |name: &TaskName, width| {
                store.tasks.get(name).map(|task| card(task, width)).unwrap_or_default()
            };
            canvas.list_with(rest, cards, is_current, |row| Click::Card { column: index, row }, show);
        }
        if let Some(task) = self.current().and_then(|name| store.tasks.get(name)) {
            let reason = [Some(task.reason.clone()), task.forecast()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" ");
            canvas.wrapped(
                foot.inner(Margin::new(1, 0)),
                &[text::line(format!("{}: {reason}", task.fields.id), theme::dim())],
            );
        }
    }
}

/// Those of all these projects, each with its column's name.
fn statuses<'a>(projects: impl Iterator<Item = &'a Project>) -> Vec<(String, String)> {
    let mut all: Vec<(String, String)> = Vec::new();
    for project in projects {
        let mut place = 0;
        for status in &project.file.statuses {
            // The vault's format has its own names for these.
            let name = match status.name.as_str() {
                "Todo" if project.path.is_some() => "Queued",
                "In Progress" => "In progress",
                "In Review" => "In review",
                "" => &status.id,
                name => name,
            };
            let known = all.iter().position(|(id, _)| *id == status.id);
            if known.is_none() {
                all.insert(place, (status.id.clone(), name.into()));
            }
            place = known.unwrap_or(place) + 1;
        }
    }
    all
}

fn card(task: &Task, width: u16) -> Vec<Line<'static>> {
    let agent = task.run.as_ref().map(|run| on_account(&run.agent, &run.account)).or(task
        .fields
        .options
        .agent
        .clone());
    let id = vec![Mark::of_task(task).span(), text::span(task.fields.id.as_str(), theme::dim())];
    let mut title = text::wrap(&text::line(&task.fields.title, theme::PLAIN), width.saturating_sub(2));
    if title.len() > 2 {
        title[1].push_span("…");
    }
    let indented = title.into_iter().take(2).map(|line| [vec!["  ".into()], line.spans].concat().into());
    [text::spread(id, text::span(agent.unwrap_or_default(), theme::dim()), width)]
        .into_iter()
        .chain(indented)
        .collect()
}
