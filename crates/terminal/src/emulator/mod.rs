//! A terminal without a window. Only this module knows which emulator library we use.

mod resting;
mod snapshot;
mod stream;
mod styled;
#[cfg(test)]
mod tests;
mod tracker;

use std::{borrow::Cow, collections::VecDeque, mem, sync::Arc, time::Duration};

use agentboard_model::Size;
use alacritty_terminal::{
    Term,
    event::{Event, EventListener},
    grid::{Dimensions, Row},
    index::Line,
    term::{
        Config, TermMode,
        cell::{Cell, Flags},
        test::TermSize,
    },
    vte::ansi::{NamedColor, Processor, Rgb, Timeout},
};
use parking_lot::Mutex;
pub use snapshot::RESET_MODES;
pub(crate) use stream::without_queries;
use tracker::Tracker;

/// Rows cost their full width, so older ones are only in the log.
const HISTORY_ROWS: usize = 500;

pub struct Emulator {
    term: Term<Listener>,
    processor: Processor<NoHoldingBack>,
    tracker: Tracker,
    heard: Listener,
    /// The start of a sequence or character whose end has not come yet.
    unfinished: Vec<u8>,
    history_rows: usize,
    /// The history, while it rests.
    packed: Option<resting::Packed>,
}

impl Emulator {
    pub fn new(size: Size) -> Self {
        Self::with_history(size, HISTORY_ROWS)
    }

    fn with_history(size: Size, scrolling_history: usize) -> Self {
        let heard = Listener::default();
        Self {
            term: Term::new(
                Config { scrolling_history, ..Config::default() },
                &dimensions(size),
                heard.clone(),
            ),
            processor: Processor::new(),
            tracker: Default::default(),
            heard,
            unfinished: Vec::new(),
            history_rows: scrolling_history,
            packed: None,
        }
    }

    /// Takes output, and returns the part of it that is whole.
    pub fn feed<'a>(&mut self, output: &'a [u8]) -> Cow<'a, [u8]> {
        let whole = self.take_whole(output);
        self.draw(&whole);
        whole
    }

    /// Takes what a passive viewer is sent, and so the program's size too.
    pub fn follow(&mut self, output: &[u8]) {
        let whole = self.take_whole(output);
        let mut drawn = 0;
        for at in memchr::memmem::find_iter(&whole, b"\x1b[8;") {
            if let Some(size) = noticed_size(&whole[at + 4..]) {
                self.draw(&whole[drawn..at]);
                self.resize(size);
                drawn = at;
            }
        }
        self.draw(&whole[drawn..]);
        self.take_replies();
    }

    /// Holds back the end of the output if it stops inside a sequence. So a snapshot, followed by what later
    /// calls return, is all that a viewer needs.
    pub(crate) fn take_whole<'a>(&mut self, output: &'a [u8]) -> Cow<'a, [u8]> {
        stream::take_whole(&mut self.unfinished, output)
    }

    pub(crate) fn draw(&mut self, whole: &[u8]) {
        self.wake();
        // After this many lines the cursor is at the bottom, and every row has been replaced.
        let lines_that_stay = self.history_rows + 2 * self.term.screen_lines();
        match stream::abridged(whole, lines_that_stay).filter(|_| self.tracker.region.is_none()) {
            Some(abridged) => self.processor.advance(&mut self.term, &abridged),
            None => {
                self.processor.advance(&mut self.term, whole);
                self.tracker.follow(whole);
            }
        }
    }

    /// Answers to the program's queries, to be written to its input.
    pub fn take_replies(&mut self) -> Vec<u8> {
        mem::take(&mut self.heard.0.lock().replies)
    }

    /// A window title that was set since the last call.
    pub fn take_title(&mut self) -> Option<String> {
        let heard = &mut *self.heard.0.lock();
        mem::take(&mut heard.retitled).then(|| heard.title.clone())
    }

    pub fn size(&self) -> Size {
        Size { cols: self.term.columns() as u16, rows: self.term.screen_lines() as u16 }
    }

    /// Returns the size that it took.
    pub fn resize(&mut self, size: Size) -> Size {
        let before = self.size();
        self.awake(|it| it.term.resize(dimensions(size)));
        if self.size() != before {
            self.tracker.region = None;
        }
        self.size()
    }

    pub fn takes_bracketed_paste(&self) -> bool {
        self.term.mode().contains(TermMode::BRACKETED_PASTE)
    }

    pub fn takes_application_cursor(&self) -> bool {
        self.term.mode().contains(TermMode::APP_CURSOR)
    }

    pub fn is_full_screen(&self) -> bool {
        self.term.mode().contains(TermMode::ALT_SCREEN)
    }

    /// None while the cursor is hidden.
    pub fn cursor_row(&self) -> Option<usize> {
        let row = self.term.grid().cursor.point.line.0.try_into().ok();
        row.filter(|_| self.term.mode().contains(TermMode::SHOW_CURSOR))
    }

    /// The visible rows.
    pub fn screen(&self) -> Vec<String> {
        self.visible(Flags::HIDDEN)
    }

    /// The visible rows, with dim text blanked out.
    pub fn solid_screen(&self) -> Vec<String> {
        self.visible(Flags::HIDDEN | Flags::DIM)
    }

    /// History and screen, with wrapped rows joined and the empty ones at the end left out.
    pub fn text(&mut self) -> Vec<String> {
        let mut lines = Lines::default();
        self.awake(|it| lines.add(&it.term, it.term.topmost_line().0..it.term.screen_lines() as i32));
        lines.finish()
    }

    /// Whether lines have scrolled out of memory.
    pub fn has_forgotten(&self) -> bool {
        self.packed.as_ref().map_or(self.term.history_size(), |packed| packed.rows) >= HISTORY_ROWS
    }

    /// At least the last `wanted` lines that a log comes to, if it has so many. Memory follows `wanted`.
    pub fn replay(log: &[u8], size: Size, wanted: usize) -> Vec<String> {
        const CHUNK: usize = 2048;
        let mut emulator = Self::with_history(size, CHUNK);
        let mut lines = Lines::default();
        for chunk in log.chunks(CHUNK) {
            emulator.feed(chunk);
            emulator.take_replies();
            lines.add(&emulator.term, emulator.term.topmost_line().0..0);
            emulator.term.grid_mut().update_history(0);
            emulator.term.grid_mut().update_history(CHUNK);
            lines.done.drain(..lines.done.len().saturating_sub(wanted));
        }
        lines.add(&emulator.term, 0..emulator.term.screen_lines() as i32);
        lines.finish()
    }

    fn visible(&self, blanked: Flags) -> Vec<String> {
        let row = |line| row_text(&self.term.grid()[Line(line)], blanked).trim_end().to_owned();
        (0..self.term.screen_lines() as i32).map(row).collect()
    }
}

/// From `ROWS;COLSt`.
fn noticed_size(notice: &[u8]) -> Option<Size> {
    let end = notice.iter().take(12).position(|byte| *byte == b't')?;
    let (rows, cols) = str::from_utf8(&notice[..end]).ok()?.split_once(';')?;
    Some(Size { cols: cols.parse().ok()?, rows: rows.parse().ok()? })
}

/// Rows joined into lines.
#[derive(Default)]
struct Lines {
    done: VecDeque<String>,
    open: String,
}

impl Lines {
    fn add(&mut self, term: &Term<Listener>, rows: std::ops::Range<i32>) {
        for row in rows.map(|line| &term.grid()[Line(line)]) {
            self.open.push_str(&row_text(row, Flags::HIDDEN));
            if !is_wrapped(row) {
                self.done.push_back(self.open.trim_end().to_owned());
                self.open.clear();
            }
        }
    }

    fn finish(mut self) -> Vec<String> {
        self.done.push_back(self.open);
        while self.done.pop_back_if(|line| line.is_empty()).is_some() {}
        self.done.into()
    }
}

fn row_text(row: &Row<Cell>, blanked: Flags) -> String {
    let mut text = String::with_capacity(row.len());
    for cell in row[..].iter().filter(|cell| !is_spacer(cell)) {
        if cell.flags.intersects(blanked) { text.push(' ') } else { push_glyph(&mut text, cell) }
    }
    text
}

fn push_glyph(text: &mut String, cell: &Cell) {
    text.push(if cell.c == '\t' { ' ' } else { cell.c });
    text.extend(cell.zerowidth().unwrap_or_default());
}

fn is_spacer(cell: &Cell) -> bool {
    cell.flags.intersects(Flags::WIDE_CHAR_SPACER | Flags::LEADING_WIDE_CHAR_SPACER)
}

fn is_wrapped(row: &Row<Cell>) -> bool {
    row.last().is_some_and(|cell| cell.flags.contains(Flags::WRAPLINE))
}

/// With one column the library allocates without end.
fn dimensions(size: Size) -> TermSize {
    TermSize::new(size.cols.clamp(2, 1000).into(), size.rows.clamp(2, 500).into())
}

#[derive(Clone, Default)]
struct Listener(Arc<Mutex<Heard>>);

#[derive(Default)]
struct Heard {
    replies: Vec<u8>,
    title: String,
    retitled: bool,
}

impl EventListener for Listener {
    fn send_event(&self, event: Event) {
        let heard = &mut *self.0.lock();
        match event {
            Event::PtyWrite(reply) => heard.replies.extend(reply.bytes()),
            Event::ColorRequest(index, format) => {
                // Light on dark, which is what most programs assume when nothing answers.
                let shade = if index == NamedColor::Background as usize { 0x10 } else { 0xe8 };
                heard.replies.extend(format(Rgb { r: shade, g: shade, b: shade }).bytes());
            }
            Event::Title(title) if title != heard.title => (heard.title, heard.retitled) = (title, true),
            _ => {}
        }
    }
}

/// Synchronised updates spare a window from flicker. We draw nothing, so we apply them as they come.
#[derive(Default)]
struct NoHoldingBack;

impl Timeout for NoHoldingBack {
    fn set_timeout(&mut self, _: Duration) {}

    fn clear_timeout(&mut self) {}

    fn pending_timeout(&self) -> bool {
        false
    }
}
