//! The screen of the session that the cursor is on, as it changes.

use std::collections::HashMap;

use agentboard_client::variable;
use agentboard_model::{self as model, Error, Result, Session, SessionId};
use ratatui::{
    layout::Rect,
    style::{Modifier, Style},
    text::Line,
};

use crate::{background::Background, canvas::Canvas, text, theme};

#[derive(Default)]
pub struct Preview {
    /// With its process, since a restart gives it another terminal.
    watched: Option<(SessionId, Option<u32>)>,
    /// The last of each, to show at once when the cursor comes back.
    screens: HashMap<SessionId, Vec<Line<'static>>>,
}

/// To show this one would be to show itself, without end.
pub fn require_other(id: &SessionId) -> Result<()> {
    match variable("AGENTBOARD_SESSION").is_some_and(|own| own == id.as_str()) {
        true => Err(Error::refused("This is the session that you are in.")),
        false => Ok(()),
    }
}

impl Preview {
    pub fn watch(&mut self, session: Option<&Session>, background: &mut Background) {
        let wanted = session.filter(|it| require_other(&it.id).is_ok()).map(|it| (it.id.clone(), it.pid));
        if wanted != self.watched {
            background.preview(wanted.as_ref().map(|(id, _)| id.clone()));
            self.watched = wanted;
        }
    }

    pub fn take(&mut self, id: SessionId, rows: Result<Vec<Vec<model::Span>>>) {
        let mut lines: Vec<Line> = match rows {
            Ok(rows) => rows
                .iter()
                .map(|row| row.iter().map(|span| text::verbatim(&span.text, style(span))).collect())
                .collect(),
            Err(error) => vec![text::line(error.to_string(), theme::dim())],
        };
        // A full-screen program leaves its middle empty, and there is less room here than it has.
        lines.dedup_by(|one, other| one.width() + other.width() == 0);
        lines.pop_if(|last| last.width() == 0);
        self.screens.insert(id, lines);
    }

    /// Its last lines. One that is too wide is folded, unless only a rule or a border would be cut off.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect, id: &SessionId) {
        canvas.buffer.set_style(area, theme::preview());
        let has_words =
            |row: &Line| row.spans.iter().any(|span| span.content.chars().any(char::is_alphanumeric));
        let rows = |line| {
            text::fold(line, area.width)
                .into_iter()
                .enumerate()
                .filter(|(at, row)| *at == 0 || has_words(row))
        };
        let lines: Vec<Line> =
            self.screens.get(id).into_iter().flatten().flat_map(rows).map(|(_, row)| row).collect();
        let hidden = lines.len().saturating_sub(area.height.into());
        canvas.lines(area, lines.into_iter().skip(hidden));
    }
}

fn style(span: &model::Span) -> Style {
    let colour = |colour: &Option<String>| colour.as_ref().and_then(|it| it.parse().ok());
    let mut style = Style { fg: colour(&span.fg), bg: colour(&span.bg), ..Style::new() };
    style.add_modifier.set(Modifier::BOLD, span.bold);
    style.add_modifier.set(Modifier::DIM, span.dim);
    style
}
