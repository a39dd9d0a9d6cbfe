//! A list to choose from, which typing narrows down.

use std::cmp::Reverse;

use crossterm::event::Event;
use nucleo_matcher::{
    Matcher, Utf32Str,
    pattern::{CaseMatching, Normalization, Pattern},
};
use ratatui::{
    layout::Rect,
    text::{Line, Span},
    widgets::Widget,
};
use ratatui_textarea::TextArea;

use super::{Outcome, form};
use crate::{
    app::{App, Deed},
    canvas::Canvas,
    list::{List, Step},
    text,
    theme::{self, Mark},
};

pub struct Choice {
    label: String,
    /// At the right edge.
    detail: String,
    /// On a line of its own.
    more: Option<String>,
    /// Searched, and not shown.
    words: String,
    mark: Option<Mark>,
    key: Option<&'static str>,
    pub(super) deed: Deed,
}

pub struct Picker {
    choices: Vec<Choice>,
    query: Option<TextArea<'static>>,
    pub list: List<usize>,
}

impl Choice {
    pub fn new(
        label: impl Into<String>,
        detail: impl Into<String>,
        deed: impl FnOnce(&mut App) + Send + 'static,
    ) -> Self {
        let (label, detail, words) = (label.into(), detail.into(), String::new());
        Self { label, detail, more: None, words, mark: None, key: None, deed: Box::new(deed) }
    }

    pub fn key(self, key: &'static str) -> Self {
        Self { key: Some(key), detail: key.into(), ..self }
    }

    pub fn marked(self, mark: Mark) -> Self {
        Self { mark: Some(mark), ..self }
    }

    pub fn with_line(self, more: String) -> Self {
        Self { more: Some(more), ..self }
    }

    pub fn found_by(self, words: String) -> Self {
        Self { words, ..self }
    }

    fn lines(&self, width: u16) -> Vec<Line<'static>> {
        let label: Vec<Span> =
            self.mark.map(Mark::span).into_iter().chain([text::span(&self.label, theme::PLAIN)]).collect();
        let first = text::spread(label, text::span(&self.detail, theme::dim()), width);
        let more =
            self.more.iter().flat_map(|more| text::wrap(&text::line(more, theme::dim()), width)).take(2);
        [first].into_iter().chain(more).collect()
    }
}

impl Picker {
    pub fn new(choices: Vec<Choice>, has_query: bool) -> Self {
        Self { list: List::of(0..choices.len()), choices, query: has_query.then(|| form::editor("")) }
    }

    pub fn query(&self) -> String {
        self.query.as_ref().map(|query| query.lines().concat()).unwrap_or_default()
    }

    /// A cursor that has been moved stays on its choice.
    pub fn replace(&mut self, choices: Vec<Choice>) {
        let chosen = self.list.current().filter(|at| **at > 0).map(|at| &self.choices[*at].words);
        let place = choices.iter().position(|it| Some(&it.words) == chosen);
        (self.list, self.choices) = (List::of(0..choices.len()), choices);
        self.list.go(Step::To(place.unwrap_or(0)));
    }

    pub fn input(
        &mut self,
        event: &Event,
        key: Option<&str>,
        clicked: Option<usize>,
        narrows: bool,
    ) -> Outcome {
        let keyed = self.choices.iter().position(|choice| key.is_some() && choice.key == key);
        let row = clicked.or((key == Some("enter")).then(|| self.list.index()));
        if let Some(index) = keyed.or(row.and_then(|row| self.list.rows.get(row).copied())) {
            return Outcome::Chosen(self.choices.swap_remove(index));
        }
        match (key, &mut self.query) {
            (Some("down" | "tab" | "ctrl+n"), _) | (Some("j"), None) => self.list.go(Step::By(1)),
            (Some("up" | "shift+tab" | "ctrl+p"), _) | (Some("k"), None) => self.list.go(Step::By(-1)),
            (Some("enter"), _) | (_, None) => {}
            (_, Some(query)) => {
                form::edit(query, event, key, false);
                if narrows && !event.is_mouse() {
                    self.narrow();
                }
            }
        }
        Outcome::Stay
    }

    /// The best match first. One in the label beats any other.
    fn narrow(&mut self) {
        let pattern = Pattern::parse(&self.query(), CaseMatching::Ignore, Normalization::Smart);
        let (mut matcher, mut scratch) = (Matcher::default(), Vec::new());
        let mut score = |text: &str| pattern.score(Utf32Str::new(text, &mut scratch), &mut matcher);
        let mut rank = |it: &Choice| {
            Some((score(&it.label), score(&format!("{} {} {}", it.label, it.detail, it.words))?))
        };
        let mut ranked: Vec<_> =
            (0..).zip(&self.choices).filter_map(|(at, it)| Some((Reverse(rank(it)?), at))).collect();
        ranked.sort();
        self.list = List::of(ranked.into_iter().map(|(_, at)| at));
    }

    pub fn height(&self) -> usize {
        let rows: usize = self.choices.iter().map(|choice| if choice.more.is_some() { 3 } else { 1 }).sum();
        if self.query.is_some() { 2 + rows.clamp(1, 24) } else { rows }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, mut area: Rect) {
        if let Some(query) = self.query.as_ref().filter(|_| area.height > 0) {
            let rest = canvas.lines(area, [Line::styled(" ›", theme::accent())]);
            query.render(
                Rect { x: area.x + 3, width: area.width.saturating_sub(4), height: 1, ..area },
                canvas.buffer,
            );
            area = if rest.height > 1 { canvas.rule(rest) } else { rest };
        }
        if self.list.rows.is_empty() && !self.choices.is_empty() {
            canvas.lines(area, [Line::styled(" Nothing matches.", theme::dim())]);
        }
        canvas.list(area, &mut self.list, |index, width| self.choices[*index].lines(width));
    }
}
