//! A dialog's box, and how its height is shared.

use ratatui::{
    layout::{Constraint, Layout, Margin, Rect},
    text::{Line, Span},
    widgets::{Block, BorderType, Clear, Widget},
};

use super::{Body, Dialog};
use crate::{canvas::Canvas, text, theme};

const WIDTH: u16 = 96;
const NOTE_LINES: usize = 6;

impl Dialog {
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let width = area.width.saturating_sub(2).min(WIDTH);
        let (inside, room) = (width.saturating_sub(4), usize::from(area.height.saturating_sub(2)));
        if self.wrapped.0 != inside {
            self.wrapped = (inside, text::wrap_all(&self.text, inside));
        }
        let error = self.error.as_ref().map(|error| text::line(error.to_string(), theme::bad()));
        let mut below = text::wrap_all(error.as_ref().map_or(&self.note, std::slice::from_ref), inside);
        below.truncate(NOTE_LINES.min(room / 2));

        let (wanted, hint) = match &self.body {
            Body::Nothing => (0, "Esc closes"),
            Body::Form(form) => (form.height(inside), form.hint()),
            Body::Picker(picker) => (picker.height(), "Enter chooses · Esc cancels"),
        };
        let (lines, room) = (self.wrapped.1.len(), room - below.len());
        let gap = usize::from(lines > 0 && wanted > 0);
        let body = wanted.min(room.saturating_sub(gap + lines.min(room / 2)));
        self.page = lines.min(room.saturating_sub(gap + body));
        self.scroll = self.scroll.min(lines - self.page);

        let heights = [self.page, gap, body, below.len()].map(|height| height as u16);
        let height = heights.iter().sum::<u16>() + 2;
        let y = area.y + area.height.saturating_sub(height).min(2);
        let place = Rect { x: area.x + (area.width - width) / 2, y, width, height }.intersection(area);
        let more = match lines - self.page - self.scroll {
            0 => Line::default(),
            more => Line::styled(format!(" {more} more lines · PgDn "), theme::needs_you()),
        };
        let title = text::fit(text::line(&self.title, theme::BOLD), inside).spans;
        Clear.render(place.outer(Margin::new(1, 0)).intersection(area), canvas.buffer);
        Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(theme::accent())
            .title([vec![Span::raw(" ")], title, vec![Span::raw(" ")]].concat())
            .title_bottom(more)
            .title_bottom(Line::styled(format!(" {hint} "), theme::dim()).right_aligned())
            .render(place, canvas.buffer);

        let [above, _, body, bottom] =
            Layout::vertical(heights.map(Constraint::Length)).areas(place.inner(Margin::new(2, 1)));
        canvas.clicks.clear();
        canvas.lines(above, self.wrapped.1[self.scroll..].iter().cloned());
        canvas.lines(bottom, below);
        match &mut self.body {
            Body::Nothing => {}
            Body::Form(form) => form.draw(canvas, body),
            Body::Picker(picker) => picker.draw(canvas, body.outer(Margin::new(1, 0))),
        }
    }
}
