//! Drawing lines, and remembering what a click on each place means.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
    widgets::Widget,
};

use crate::{commands::Command, list::List, text, theme};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Click {
    Run(Command),
    /// Of the dialog, if one is open; or else of the screen's list.
    Row(usize),
    Card {
        column: usize,
        row: usize,
    },
}

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub clicks: Vec<(Rect, Click)>,
}

impl Canvas<'_> {
    /// Returns the part of the area that is below them.
    pub fn lines(&mut self, area: Rect, lines: impl IntoIterator<Item = Line<'static>>) -> Rect {
        let mut rest = area;
        for (row, line) in area.rows().zip(lines) {
            text::fit(line, row.width).render(row, self.buffer);
            (rest.y, rest.height) = (rest.y + 1, rest.height - 1);
        }
        rest
    }

    pub fn wrapped(&mut self, area: Rect, lines: &[Line<'static>]) -> Rect {
        self.lines(area, lines.iter().flat_map(|line| text::wrap(line, area.width)))
    }

    pub fn rule(&mut self, area: Rect) -> Rect {
        self.lines(area, [Line::styled("─".repeat(area.width.into()), theme::rule())])
    }

    /// Side by side, as many as fit.
    pub fn buttons(
        &mut self,
        mut area: Rect,
        buttons: impl IntoIterator<Item = (Line<'static>, Command)>,
    ) -> Rect {
        for (label, command) in buttons {
            let Some(width) = u16::try_from(label.width()).ok().filter(|width| *width <= area.width) else {
                continue;
            };
            let place = Rect { width, ..area };
            self.lines(place, [label]);
            self.clicks.push((place, Click::Run(command)));
            (area.x, area.width) =
                (area.x + (width + 2).min(area.width), area.width.saturating_sub(width + 2));
        }
        area
    }

    pub fn list<T: PartialEq>(
        &mut self,
        area: Rect,
        list: &mut List<T>,
        show: impl Fn(&T, u16) -> Vec<Line<'static>>,
    ) {
        self.list_with(area, list, true, Click::Row, show);
    }

    /// `show` is given the width that a row has.
    pub fn list_with<T: PartialEq>(
        &mut self,
        area: Rect,
        list: &mut List<T>,
        has_cursor: bool,
        click: impl Fn(usize) -> Click,
        show: impl Fn(&T, u16) -> Vec<Line<'static>>,
    ) {
        let width = area.width.saturating_sub(2);
        for (index, place) in list.lay_out(area, |row| show(row, width).len()) {
            let lines = show(&list.rows[index], width);
            if has_cursor && index == list.index() {
                self.buffer.set_style(place, theme::selected());
                self.lines(place, lines.iter().map(|_| Span::styled("▌", theme::accent()).into()));
            }
            self.lines(Rect { x: place.x + 1, width, ..place }, lines);
            self.clicks.push((place, click(index)));
        }
    }
}
