//! The emulator's whole state as escape sequences, which bring another terminal to the same state.

use std::fmt::Write;

use alacritty_terminal::{
    grid::{Cursor, Dimensions, Grid},
    index::Line,
    term::{
        TermMode,
        cell::{Cell, Flags},
    },
    vte::ansi::{CharsetIndex, Color, CursorShape, StandardCharset},
};

use super::{Emulator, is_spacer, is_wrapped, push_glyph};

/// Undoes every mode that a program may have left on, and leaves the text alone.
pub const RESET_MODES: &str = "\x1b[?2026l\x1b[<16u\x1b[?1049l\x1b[<16u\x1b[>4m\x1b[?6l\x1b[r\x1b[0m\x1b]8;;\x1b\\\x1b(B\x1b)B\
    \x0f\x1b>\x1b[4l\x1b[20l\x1b[0 q\x1b[?1l\x1b[?7h\x1b[?25h\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l\
    \x1b[?1005l\x1b[?1006l\x1b[?2004l\x1b[?2031l";

const MODES: &[(TermMode, &str)] = &[
    (TermMode::APP_CURSOR, "\x1b[?1h"),
    (TermMode::APP_KEYPAD, "\x1b="),
    (TermMode::MOUSE_REPORT_CLICK, "\x1b[?1000h"),
    (TermMode::MOUSE_DRAG, "\x1b[?1002h"),
    (TermMode::MOUSE_MOTION, "\x1b[?1003h"),
    (TermMode::FOCUS_IN_OUT, "\x1b[?1004h"),
    (TermMode::UTF8_MOUSE, "\x1b[?1005h"),
    (TermMode::SGR_MOUSE, "\x1b[?1006h"),
    (TermMode::BRACKETED_PASTE, "\x1b[?2004h"),
    (TermMode::INSERT, "\x1b[4h"),
    (TermMode::LINE_FEED_NEW_LINE, "\x1b[20h"),
];

const STYLES: &[(Flags, &str)] = &[
    (Flags::BOLD, ";1"),
    (Flags::DIM, ";2"),
    (Flags::ITALIC, ";3"),
    (Flags::UNDERLINE, ";4"),
    (Flags::DOUBLE_UNDERLINE, ";4:2"),
    (Flags::UNDERCURL, ";4:3"),
    (Flags::DOTTED_UNDERLINE, ";4:4"),
    (Flags::DASHED_UNDERLINE, ";4:5"),
    (Flags::INVERSE, ";7"),
    (Flags::HIDDEN, ";8"),
    (Flags::STRIKEOUT, ";9"),
];

impl Emulator {
    pub fn snapshot(&mut self) -> Vec<u8> {
        self.awake(Self::paint)
    }

    fn paint(&mut self) -> Vec<u8> {
        let mut painter = Painter { out: format!("{RESET_MODES}\x1b[H\x1b[J"), pen: Cell::default() };
        if self.is_full_screen() {
            // The primary grid is private while hidden, and swapping back clears the alternate one.
            let alternate = self.term.grid().clone();
            self.term.swap_alt();
            painter.grid(self.term.grid());
            painter.cursor(self.term.grid(), &self.term.grid().cursor, 0);
            self.term.swap_alt();
            *self.term.grid_mut() = alternate;
            painter.out.push_str("\x1b[?1049h\x1b(B\x1b)B\x1b[H");
        }
        let (grid, mode, tracker) = (self.term.grid(), *self.term.mode(), &self.tracker);
        painter.grid(grid);
        painter.cursor(grid, &grid.saved_cursor, 0);
        painter.out.push_str("\x1b7\x1b(B\x1b)B");

        let mut origin = 0;
        if let Some((top, bottom)) = tracker.region {
            let _ =
                write!(painter.out, "\x1b[{top};{}r", if bottom == 0 { self.size().rows } else { bottom });
            origin = if mode.contains(TermMode::ORIGIN) { i32::from(top) - 1 } else { 0 };
        }
        if mode.contains(TermMode::ORIGIN) {
            painter.out.push_str("\x1b[?6h");
        }
        painter.cursor(grid, &grid.cursor, origin);

        let mut out = painter.out;
        out.extend(MODES.iter().filter(|(flag, _)| mode.contains(*flag)).map(|(_, set)| *set));
        let off = [(TermMode::LINE_WRAP, "\x1b[?7l"), (TermMode::SHOW_CURSOR, "\x1b[?25l")];
        out.extend(off.iter().filter(|(flag, _)| !mode.contains(*flag)).map(|(_, unset)| *unset));
        out.extend(tracker.key_flags.iter().map(|flags| format!("\x1b[>{flags}u")));
        if tracker.other_keys > 0 {
            let _ = write!(out, "\x1b[>4;{}m", tracker.other_keys);
        }
        let style = self.term.cursor_style();
        let steady = match style.shape {
            CursorShape::Underline => 4,
            CursorShape::Beam => 6,
            _ => 2,
        };
        if style != Default::default() {
            let _ = write!(out, "\x1b[{} q", steady - u8::from(style.blinking));
        }
        let title = &self.heard.0.lock().title;
        if !title.is_empty() {
            let _ = write!(out, "\x1b]2;{title}\x07");
        }
        out.into_bytes()
    }
}

struct Painter {
    out: String,
    /// A cell whose colours, style and link are the ones now in force.
    pen: Cell,
}

impl Painter {
    /// History and screen, from the top left corner.
    fn grid(&mut self, grid: &Grid<Cell>) {
        let (blank, bottom) = (Cell::default(), grid.bottommost_line().0);
        let mut continues = false;
        for line in grid.topmost_line().0..=bottom {
            let row = &grid[Line(line)];
            let wraps = is_wrapped(row) && line < bottom;
            let used = row[..].iter().rposition(|cell| *cell != blank).map_or(0, |last| last + 1);
            // A wrap happens only when a character follows it.
            let used = used.max(continues.into());
            let wide_follows = wraps && grid[Line(line + 1)][..][0].flags.contains(Flags::WIDE_CHAR);
            let mut after_wide = false;
            for cell in &row[..][..used] {
                let gap_before_wide = wide_follows && cell.flags.contains(Flags::LEADING_WIDE_CHAR_SPACER);
                if !after_wide && !gap_before_wide {
                    self.cell(cell);
                }
                after_wide = !after_wide && cell.flags.contains(Flags::WIDE_CHAR);
            }
            if !wraps {
                self.take_pen(&blank);
                self.out.push_str(if used < row.len() { "\x1b[K" } else { "" });
                self.out.push_str(if line < bottom { "\r\n" } else { "" });
            }
            continues = wraps;
        }
    }

    /// `origin` is the row that positions count from.
    fn cursor(&mut self, grid: &Grid<Cell>, cursor: &Cursor<Cell>, origin: i32) {
        let (line, row) = (cursor.point.line, &grid[cursor.point.line][..]);
        let mut column = cursor.point.column.0.min(row.len() - 1);
        // Only writing the last cell again leaves a terminal about to wrap.
        if cursor.input_needs_wrap
            && is_spacer(&row[column])
            && row[column - 1].flags.contains(Flags::WIDE_CHAR)
        {
            column -= 1;
        }
        let _ = write!(self.out, "\x1b[{};{}H", (line.0 - origin).max(0) + 1, column + 1);
        if cursor.input_needs_wrap {
            self.cell(&row[column]);
        }
        self.take_pen(&cursor.template);
        for (index, line_drawing) in [(CharsetIndex::G0, "\x1b(0"), (CharsetIndex::G1, "\x1b)0")] {
            if cursor.charsets[index] != StandardCharset::Ascii {
                self.out.push_str(line_drawing);
            }
        }
    }

    fn cell(&mut self, cell: &Cell) {
        self.take_pen(cell);
        push_glyph(&mut self.out, cell);
    }

    fn take_pen(&mut self, cell: &Cell) {
        let layout =
            Flags::WRAPLINE | Flags::WIDE_CHAR | Flags::WIDE_CHAR_SPACER | Flags::LEADING_WIDE_CHAR_SPACER;
        let look = |cell: &Cell| (cell.fg, cell.bg, cell.flags - layout, cell.underline_color());
        if look(cell) != look(&self.pen) {
            self.out.push_str("\x1b[0");
            self.out
                .extend(STYLES.iter().filter(|(flag, _)| cell.flags.contains(*flag)).map(|(_, code)| *code));
            for (base, color) in [(30, Some(cell.fg)), (40, Some(cell.bg)), (50, cell.underline_color())] {
                let _ = match color {
                    Some(Color::Spec(rgb)) => {
                        write!(self.out, ";{};2;{};{};{}", base + 8, rgb.r, rgb.g, rgb.b)
                    }
                    Some(Color::Indexed(index)) => write!(self.out, ";{};5;{index}", base + 8),
                    Some(Color::Named(name)) => match name as usize {
                        normal @ 0..8 => write!(self.out, ";{}", base + normal),
                        bright @ 8..16 => write!(self.out, ";{}", base + 52 + bright),
                        _ => Ok(()),
                    },
                    None => Ok(()),
                };
            }
            self.out.push('m');
        }
        if cell.hyperlink() != self.pen.hyperlink() {
            let _ = match cell.hyperlink() {
                Some(link) => write!(self.out, "\x1b]8;id={};{}\x1b\\", link.id(), link.uri()),
                None => write!(self.out, "\x1b]8;;\x1b\\"),
            };
        }
        self.pen.clone_from(cell);
    }
}
