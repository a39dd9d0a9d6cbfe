//! Fields to fill in. Enter goes to the next and submits on the last; Ctrl+S submits anywhere.

use std::str::FromStr;

use agentboard_model::{Error, Result, text::inert};
use crossterm::event::Event;
use ratatui::{
    layout::{Constraint, Layout, Rect},
    style::Style,
    text::{Line, Span},
    widgets::Widget,
};
use ratatui_textarea::{CursorMove, TextArea, WrapMode};

use super::Outcome;
use crate::{
    canvas::{Canvas, Click},
    jobs::Job,
    list::{List, Step},
    text, theme,
};

const TEXT_LINES: (usize, usize) = (3, 10);

pub struct Field {
    label: String,
    kind: Kind,
}

enum Kind {
    Line(Box<TextArea<'static>>),
    /// Of several lines.
    Text {
        area: Box<TextArea<'static>>,
        initial: String,
    },
    OneOf {
        options: Vec<String>,
        chosen: usize,
    },
    Switch {
        is_on: bool,
        detail: String,
    },
}

/// Each field's, in their order. A switch that is off has an empty one.
pub struct Values(Vec<String>);

/// What was written in a field of several lines, and what that began with.
pub struct Draft {
    /// Of its dialog.
    pub title: String,
    field: usize,
    from: String,
    text: String,
}

pub struct Form {
    fields: Vec<Field>,
    list: List<usize>,
    submit: Box<dyn Fn(Values) -> Job>,
}

impl Values {
    pub fn text(&self, field: usize) -> String {
        self.0[field].trim().into()
    }

    pub fn given(&self, field: usize) -> Option<String> {
        Some(self.text(field)).filter(|text| !text.is_empty())
    }

    pub fn number<T: FromStr>(&self, field: usize) -> Result<Option<T>> {
        let read =
            |text: String| text.parse().map_err(|_| Error::usage(format!("`{text}` is not a whole number.")));
        self.given(field).map(read).transpose()
    }

    pub fn is_on(&self, field: usize) -> bool {
        self.given(field).is_some()
    }
}

pub(super) fn editor(value: &str) -> TextArea<'static> {
    let mut area = TextArea::from(inert(value).split('\n'));
    area.set_cursor_line_style(theme::PLAIN);
    area.set_placeholder_style(theme::dim());
    area.move_cursor(CursorMove::Bottom);
    area.move_cursor(CursorMove::End);
    area
}

pub(super) fn edit(area: &mut TextArea, event: &Event, key: Option<&str>, has_lines: bool) {
    match (event, key) {
        (Event::Paste(text), _) if has_lines => area.insert_str(inert(text)),
        (Event::Paste(text), _) => area.insert_str(inert(text.trim_end()).replace('\n', " ")),
        (_, Some("alt+enter" | "shift+enter" | "ctrl+j" | "ctrl+m")) => has_lines && area.insert_str("\n"),
        // As in a shell.
        (_, Some("ctrl+u")) => area.delete_line_by_head(),
        (_, Some("ctrl+z")) => area.undo(),
        (Event::Key(key), _) => area.input(*key),
        _ => false,
    };
}

impl Field {
    pub fn line(label: &str, value: impl AsRef<str>) -> Self {
        Self { label: label.into(), kind: Kind::Line(editor(value.as_ref()).into()) }
    }

    pub fn text(label: &str, value: &str) -> Self {
        let mut area = Box::new(editor(value));
        area.set_wrap_mode(WrapMode::WordOrGlyph);
        Self { label: label.into(), kind: Kind::Text { area, initial: inert(value) } }
    }

    pub fn one_of(label: &str, options: Vec<String>, chosen: Option<&str>) -> Self {
        let chosen = options.iter().position(|option| Some(option.as_str()) == chosen).unwrap_or(0);
        Self { label: label.into(), kind: Kind::OneOf { options, chosen } }
    }

    pub fn switch(label: &str, is_on: bool, detail: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Switch { is_on, detail: detail.into() } }
    }

    /// What shows while it is empty.
    pub fn hint(mut self, hint: impl AsRef<str>) -> Self {
        if let Kind::Line(area) | Kind::Text { area, .. } = &mut self.kind {
            area.set_placeholder_text(text::span(hint, theme::PLAIN).content);
        }
        self
    }

    fn value(&self) -> String {
        match &self.kind {
            Kind::Line(area) | Kind::Text { area, .. } => area.lines().join("\n"),
            Kind::OneOf { options, chosen } => options.get(*chosen).cloned().unwrap_or_default(),
            Kind::Switch { is_on, .. } => if *is_on { "on" } else { "" }.into(),
        }
    }

    fn height(&self, width: u16) -> usize {
        let Kind::Text { area, .. } = &self.kind else { return 1 };
        let rows =
            area.lines().iter().take(TEXT_LINES.1).map(|line| 1 + line.len() / usize::from(width.max(1)));
        rows.sum::<usize>().clamp(TEXT_LINES.0, TEXT_LINES.1)
    }

    fn input(&mut self, event: &Event, key: Option<&str>) {
        match (&mut self.kind, key) {
            (Kind::Line(area), _) => edit(area, event, key, false),
            (Kind::Text { area, .. }, _) => edit(area, event, key, true),
            (Kind::Switch { is_on, .. }, Some("space" | "left" | "right")) => *is_on = !*is_on,
            (Kind::OneOf { options, chosen }, Some(key)) => {
                let count = options.len();
                let mut following = (1..=count).map(|step| (*chosen + step) % count);
                let next = match key {
                    "right" | "space" => following.next(),
                    "left" => following.nth_back(1),
                    initial => following.find(|at| options[*at].starts_with(initial)),
                };
                *chosen = next.unwrap_or(*chosen);
            }
            _ => {}
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, place: Rect, has_focus: bool) {
        let focus = if has_focus { Style::new().reversed() } else { theme::PLAIN };
        let line: Line = match &mut self.kind {
            Kind::Line(area) | Kind::Text { area, .. } => {
                area.set_cursor_style(focus);
                return (&**area).render(place, canvas.buffer);
            }
            Kind::OneOf { options, chosen } => {
                let option = text::span(options.get(*chosen).map_or("", String::as_str), focus);
                vec![Span::styled("‹ ", theme::dim()), option, Span::styled(" ›", theme::dim())].into()
            }
            Kind::Switch { is_on, detail } => vec![
                Span::styled(if *is_on { "[x]" } else { "[ ]" }, focus),
                " ".into(),
                text::span(detail, theme::dim()),
            ]
            .into(),
        };
        canvas.lines(place, [line]);
    }
}

impl Form {
    pub fn new(fields: Vec<Field>, submit: Box<dyn Fn(Values) -> Job>) -> Self {
        Self { list: List::of(0..fields.len()), fields, submit }
    }

    /// In its field of several lines.
    pub fn writing(&self) -> String {
        self.fields
            .iter()
            .find(|it| matches!(it.kind, Kind::Text { .. }))
            .map(Field::value)
            .unwrap_or_default()
    }

    pub fn draft(&self, title: &str) -> Option<Draft> {
        self.fields.iter().enumerate().find_map(|(at, field)| match (&field.kind, field.value()) {
            (Kind::Text { initial, .. }, text) if text.trim() != initial.trim() => {
                Some(Draft { title: title.into(), field: at, from: initial.clone(), text })
            }
            _ => None,
        })
    }

    /// Returns what the field would have held, if that has changed since the draft was begun.
    pub fn resume(&mut self, draft: &Draft) -> Option<String> {
        let Kind::Text { area, initial } = &mut self.fields.get_mut(draft.field)?.kind else { return None };
        area.clear();
        area.insert_str(&draft.text);
        Some(initial.clone()).filter(|it| *it != draft.from)
    }

    pub fn input(&mut self, event: &Event, key: Option<&str>, clicked: Option<usize>) -> Outcome {
        let (index, count) = (self.list.index(), self.fields.len());
        let (row, rows) = match &self.fields[index].kind {
            Kind::Text { area, .. } => (area.cursor().0, area.lines().len()),
            _ => (0, 1),
        };
        match (key, clicked) {
            (_, Some(field)) => {
                self.list.go(Step::To(field));
                if matches!(self.fields[field].kind, Kind::Switch { .. } | Kind::OneOf { .. }) {
                    self.fields[field].input(event, Some("space"));
                }
            }
            (Some("enter"), _) if !self.submits_on_enter() => self.list.go(Step::By(1)),
            (Some("enter" | "ctrl+s"), _) => {
                return Outcome::Submit((self.submit)(Values(
                    self.fields.iter().map(Field::value).collect(),
                )));
            }
            (Some("tab"), _) => self.list.go(Step::To((index + 1) % count)),
            (Some("shift+tab"), _) => self.list.go(Step::To((index + count - 1) % count)),
            (Some("down"), _) if row + 1 == rows && index + 1 < count => self.list.go(Step::By(1)),
            (Some("up"), _) if row == 0 && index > 0 => self.list.go(Step::By(-1)),
            _ => self.fields[index].input(event, key),
        }
        Outcome::Stay
    }

    fn submits_on_enter(&self) -> bool {
        let index = self.list.index();
        index + 1 == self.fields.len()
            || matches!(self.fields[index].kind, Kind::Text { .. })
            || self.fields.iter().all(|field| matches!(field.kind, Kind::Switch { .. }))
    }

    pub fn hint(&self) -> &'static str {
        match (&self.fields[self.list.index()].kind, self.submits_on_enter()) {
            (Kind::Text { .. }, _) => "Enter submits · Ctrl+J new line · Esc",
            (Kind::Line(_), true) => "Enter submits · Esc",
            (Kind::Line(_), false) => "Enter next · Ctrl+S submits · Esc",
            (_, true) => "Space changes · Enter submits · Esc",
            (_, false) => "Space changes · Ctrl+S submits · Esc",
        }
    }

    fn label_width(&self, width: u16) -> u16 {
        let widest = self.fields.iter().map(|field| Line::raw(&field.label).width()).max().unwrap_or(0);
        if widest == 0 { 0 } else { (widest + 2).min(usize::from(width / 2)) as u16 }
    }

    pub fn height(&self, width: u16) -> usize {
        self.fields.iter().map(|field| field.height(width - self.label_width(width))).sum()
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let labels = self.label_width(area.width);
        for (index, place) in self.list.lay_out(area, |field| self.fields[*field].height(area.width - labels))
        {
            let (field, has_focus) = (&mut self.fields[index], index == self.list.index());
            let [label, value] =
                Layout::horizontal([Constraint::Length(labels), Constraint::Fill(1)]).areas(place);
            canvas.lines(
                label,
                [text::line(&field.label, if has_focus { theme::accent().bold() } else { theme::dim() })],
            );
            field.draw(canvas, value, has_focus);
            canvas.clicks.push((place, Click::Row(index)));
        }
    }
}
