//! The bridge's terminal: the conversation as plain lines that scroll, and a composer under them.

use std::{
    io::{self, Write},
    sync::mpsc::SyncSender,
    thread,
    time::{Duration, Instant},
};

use agentboard_model::text::inert;
use anstyle::{AnsiColor, Style};
use crossterm::{
    event::{self, Event, KeyCode, KeyEvent, KeyModifiers},
    terminal,
};
use tui_input::{Input as Line, InputRequest, backend::crossterm::EventHandler};
use unicode_width::UnicodeWidthChar;

use super::wire::Input;

pub const COMPOSER: &str = "›";

/// A key that comes sooner after a request was meant for what was there before.
const GLANCE: Duration = Duration::from_millis(400);
/// Of a tool's output. The timeline has more.
const OUTPUT_LINES: usize = 20;
/// A longer line is shown before it is whole.
const MAX_LINE_BYTES: usize = 16 << 10;
const DIM: Style = Style::new().dimmed();
/// Back to the start of the footer, which is erased.
const ERASE: &str = "\r\x1b[J";

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Prompt,
    Message,
    Thinking,
    Command,
    Tool,
    Output,
    Diff,
    Request,
    Error,
}

#[derive(Clone, PartialEq)]
pub enum Footer {
    /// With a line on what the agent is doing.
    Composer(String),
    /// A request has been on show since then.
    Choice(Instant),
}

pub enum Intent {
    Send(String),
    Choose(usize),
    Cancel,
    Close,
}

pub struct View {
    line: Line,
    /// None when it has to be drawn again.
    drawn: Option<Footer>,
    choosing_since: Option<Instant>,
    /// A text that is coming in pieces: the line so far, and whether that is its first.
    streaming: Option<(Look, String, bool)>,
}

impl View {
    pub fn open(inputs: SyncSender<Input>) -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        crossterm::execute!(io::stdout(), event::EnableBracketedPaste)?;
        thread::spawn(move || {
            std::iter::from_fn(|| event::read().ok()).try_for_each(|it| inputs.send(Input::Terminal(it)))
        });
        Ok(Self { line: Line::default(), drawn: None, choosing_since: None, streaming: None })
    }

    pub fn say(&mut self, look: Look, text: &str) {
        self.end_stream();
        let mut lines: Vec<String> = text.trim_end().lines().map(str::to_owned).collect();
        if look == Look::Output && lines.len() > OUTPUT_LINES {
            let left_out = OUTPUT_LINES / 2..lines.len() - OUTPUT_LINES / 2;
            lines.splice(left_out.clone(), [format!("… {} more", left_out.len())]);
        }
        lines.iter().enumerate().for_each(|(at, line)| self.print(look, line, at == 0));
    }

    /// Each line is shown once it is whole, so the terminal wraps it, and wraps it again when it is resized.
    pub fn stream(&mut self, look: Look, piece: &str) {
        let (look, mut line, mut is_first) = self.streaming.take().unwrap_or((look, String::new(), true));
        for part in piece.split_inclusive('\n') {
            line.push_str(part);
            if part.ends_with('\n') || line.len() > MAX_LINE_BYTES {
                if !(is_first && line.trim().is_empty()) {
                    self.print(look, line.trim_end(), std::mem::take(&mut is_first));
                }
                line.clear();
            }
        }
        self.streaming = Some((look, line, is_first));
    }

    pub fn end_stream(&mut self) {
        if let Some((look, line, is_first)) =
            self.streaming.take().filter(|(_, line, _)| !line.trim().is_empty())
        {
            self.print(look, &line, is_first);
        }
    }

    /// Every line is indented or marked, so none can pass for the composer.
    fn print(&mut self, look: Look, line: &str, is_first: bool) {
        let (mark, style) = match look {
            Look::Prompt => ("> ", Style::new().bold()),
            Look::Message => ("● ", Style::new()),
            Look::Thinking => ("∴ ", DIM.italic()),
            Look::Command => ("$ ", AnsiColor::Cyan.on_default()),
            Look::Tool => ("◆ ", AnsiColor::Cyan.on_default()),
            Look::Request => ("? ", AnsiColor::Yellow.on_default()),
            Look::Error => ("✕ ", AnsiColor::Red.on_default()),
            Look::Diff if line.starts_with('+') => ("", AnsiColor::Green.on_default()),
            Look::Diff if line.starts_with('-') => ("", AnsiColor::Red.on_default()),
            Look::Output | Look::Diff => ("", DIM),
        };
        let (gap, mark) = if is_first && !mark.is_empty() { ("\r\n", mark) } else { ("", "  ") };
        let line = inert(line).replace('\n', "\r\n  ");
        self.drawn = None;
        write(&format!("{ERASE}{gap}{style}{mark}{line}{style:#}\r\n"));
    }

    /// The cursor stays on the footer's first line, so erasing it needs no count of lines.
    pub fn draw(&mut self, footer: Footer) {
        if self.drawn.as_ref() == Some(&footer) {
            return;
        }
        self.choosing_since = if let Footer::Choice(since) = footer { Some(since) } else { None };
        let room = usize::from(terminal::size().map_or(80, |(columns, _)| columns)).saturating_sub(3).max(1);
        write(&match &footer {
            Footer::Choice(_) => format!(
                "{ERASE}\x1b[?25l{DIM}{}{DIM:#}",
                fitted("  Press a number, or Esc to interrupt.", 0, room)
            ),
            Footer::Composer(status) => {
                let (before, _) = self.line.value().split_at(self.cursor_byte());
                let cursor: usize = before.chars().map(width).sum();
                let scroll = cursor.saturating_sub(room);
                let (text, status) = (fitted(self.line.value(), scroll, room), fitted(status, 0, room));
                let column = cursor - scroll + 3;
                format!("{ERASE}{COMPOSER} {text}\r\n  {DIM}{status}{DIM:#}\x1b[A\x1b[{column}G\x1b[?25h")
            }
        });
        self.drawn = Some(footer);
    }

    pub fn take(&mut self, event: Event) -> Option<Intent> {
        self.drawn = None;
        let KeyEvent { code, modifiers, .. } = match event {
            // Windows also tells of a key's release.
            Event::Key(key) if !key.is_release() => key,
            Event::Paste(text) => {
                self.paste(&text);
                return None;
            }
            _ => return None,
        };
        let is_empty = self.line.value().trim().is_empty();
        match (code, modifiers.contains(KeyModifiers::CONTROL), self.choosing_since) {
            (KeyCode::Esc, ..) => return Some(Intent::Cancel),
            (KeyCode::Char('c'), true, _) if is_empty => return Some(Intent::Cancel),
            (KeyCode::Char('c'), true, _) => self.line.reset(),
            (KeyCode::Char('d'), true, _) if is_empty => return Some(Intent::Close),
            (KeyCode::Char('j'), true, _) => _ = self.line.handle(InputRequest::InsertChar('\n')),
            (KeyCode::Enter, ..) if !modifiers.is_empty() => {
                _ = self.line.handle(InputRequest::InsertChar('\n'))
            }
            // Enter never answers a request.
            (KeyCode::Enter, ..) => return (!is_empty).then(|| Intent::Send(self.line.value_and_reset())),
            (KeyCode::Char(digit @ '1'..='9'), _, Some(since)) if since.elapsed() > GLANCE => {
                return Some(Intent::Choose(digit as usize - '0' as usize));
            }
            (_, _, Some(_)) => {}
            _ => _ = self.line.handle_event(&event),
        }
        None
    }

    fn paste(&mut self, text: &str) {
        let (text, (before, after)) = (inert(text), self.line.value().split_at(self.cursor_byte()));
        let cursor = self.line.cursor() + text.chars().count();
        self.line = Line::new(format!("{before}{text}{after}")).with_cursor(cursor);
    }

    fn cursor_byte(&self) -> usize {
        let value = self.line.value();
        value.char_indices().nth(self.line.cursor()).map_or(value.len(), |(at, _)| at)
    }
}

impl Drop for View {
    fn drop(&mut self) {
        write(&format!("{ERASE}\x1b[?25h"));
    }
}

fn shown(c: char) -> char {
    match c {
        '\n' => '⏎',
        '\t' => ' ',
        other => other,
    }
}

fn width(c: char) -> usize {
    shown(c).width().unwrap_or(0)
}

/// The part of a line that lies in `room` columns after the first `scroll`.
fn fitted(text: &str, scroll: usize, room: usize) -> String {
    let mut column = 0;
    let placed = text.chars().map(|c| {
        column += width(c);
        (column, c)
    });
    let visible = placed.skip_while(|(end, _)| *end <= scroll).take_while(|(end, _)| *end <= scroll + room);
    visible.map(|(_, c)| shown(c)).collect()
}

fn write(text: &str) {
    let mut out = io::stdout().lock();
    // It fails only once the terminal has gone.
    let _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
}
