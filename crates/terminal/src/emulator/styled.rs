//! The screen as text in colours, for showing it without a terminal.

use agentboard_model::Span;
use alacritty_terminal::{
    grid::Dimensions,
    index::Line,
    term::cell::{Cell, Flags},
    vte::ansi::Color,
};

use super::{Emulator, is_spacer, push_glyph};

impl Emulator {
    /// The visible rows, without the blanks at their ends.
    pub fn styled_screen(&self) -> Vec<Vec<Span>> {
        (0..self.term.screen_lines() as i32).map(|line| spans(&self.term.grid()[Line(line)][..])).collect()
    }
}

fn spans(row: &[Cell]) -> Vec<Span> {
    let used = row.iter().rposition(|cell| cell.c != ' ').map_or(0, |last| last + 1);
    let look = |cell: &Cell| (cell.fg, cell.bg, cell.flags & (Flags::BOLD | Flags::DIM | Flags::HIDDEN));
    let span = |cells: &[Cell]| {
        let ((fg, bg, flags), mut text) = (look(&cells[0]), String::new());
        for cell in cells.iter().filter(|cell| !is_spacer(cell)) {
            if flags.contains(Flags::HIDDEN) { text.push(' ') } else { push_glyph(&mut text, cell) }
        }
        let (bold, dim) = (flags.contains(Flags::BOLD), flags.contains(Flags::DIM));
        Span { text, fg: colour(fg), bg: colour(bg), bold, dim }
    };
    row[..used].chunk_by(|left, right| look(left) == look(right)).map(span).collect()
}

/// None for the terminal's own.
fn colour(colour: Color) -> Option<String> {
    match colour {
        Color::Spec(rgb) => Some(format!("#{:02x}{:02x}{:02x}", rgb.r, rgb.g, rgb.b)),
        Color::Indexed(index) => Some(index.to_string()),
        Color::Named(name) => Some(name as usize).filter(|index| *index < 16).map(|index| index.to_string()),
    }
}
