//! Printing for people. Text from tasks and agents passes through `inert`, so it cannot drive the terminal.

use std::{
    io::{self, IsTerminal, Write},
    process::ExitCode,
    sync::Mutex,
    time::Duration,
};

use agentboard_model::{
    Error, ErrorKind,
    text::{inert, one_line},
};
use anstream::{eprintln, println};
use anstyle::{AnsiColor, Style};
use indicatif::ProgressBar;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WORKING: Style = AnsiColor::Blue.on_default();
pub const NEEDS_YOU: Style = AnsiColor::Yellow.on_default();

pub fn styled(style: Style, text: impl ToString) -> String {
    format!("{style}{}{style:#}", inert(&text.to_string()))
}

pub fn say(text: impl ToString) {
    println!("{}", inert(&text.to_string()));
}

/// Standard output, byte for byte. A reader that has gone, such as `head`, is no error.
pub fn raw(text: &str) {
    let _ = io::stdout().write_all(text.as_bytes());
}

/// A next step. It goes to standard error, so that it never ends up in a pipe.
pub fn hint(text: impl ToString) {
    eprintln!("{}", styled(DIM, text));
}

/// Each warning is shown once, however many requests bring it.
pub fn warn(text: String) {
    static SHOWN: Mutex<Vec<String>> = Mutex::new(Vec::new());
    if let Ok(mut shown) = SHOWN.lock()
        && !shown.contains(&text)
    {
        eprintln!("{} {}", styled(NEEDS_YOU.bold(), "Warning:"), inert(&text));
        shown.push(text);
    }
}

/// `usually` is what Enter alone answers. Without a terminal nothing is asked, and the answer is no.
pub fn agrees(question: &str, usually: bool) -> bool {
    if !io::stdin().is_terminal() {
        return false;
    }
    anstream::eprint!("{} {} ", inert(question), if usually { "[Y/n]" } else { "[y/N]" });
    let answer = io::stdin().lines().next().and_then(io::Result::ok).map(|it| it.trim().to_lowercase());
    answer.is_some_and(|answer| ["y", "yes"].contains(&&*answer) || (usually && answer.is_empty()))
}

pub fn failure(error: &Error) -> ExitCode {
    eprintln!("{} {}", styled(BAD.bold(), "Error:"), inert(&error.message));
    error.hint.iter().for_each(|hint| eprintln!("{} {}", styled(BOLD, "Hint:"), inert(hint)));
    ExitCode::from(match error.kind {
        ErrorKind::Usage => 2,
        ErrorKind::NotFound => 3,
        ErrorKind::TimedOut => 124,
        _ => 1,
    })
}

/// Labelled lines. One without a value is left out.
pub fn fields(fields: &[(&str, Option<String>)]) {
    let width = fields.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    for (label, value) in fields {
        if let Some(value) = value {
            let value = inert(value).replace('\n', &format!("\n{:width$}  ", ""));
            println!("{}  {value}", styled(DIM, format!("{label:width$}")));
        }
    }
}

pub fn section(heading: &str, text: &str) {
    if !text.trim().is_empty() {
        println!("\n{}\n{}", styled(BOLD, heading), inert(text.trim_end()));
    }
}

/// On a terminal the columns are cut to fit its width; in a pipe nothing is.
pub fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [(Style, String); N]>) {
    let tidy =
        |row: [(Style, String); N]| row.map(|(style, text)| (style, inert(&one_line(&text, usize::MAX - 1))));
    let rows: Vec<_> =
        [headings.map(|heading| (DIM, heading.to_owned()))].into_iter().chain(rows).map(tidy).collect();
    let mut widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].1.width()).max().unwrap_or(0));
    if io::stdout().is_terminal() {
        let columns = crate::attach::size().cols;
        while widths.iter().sum::<usize>() + 2 * (N - 1) > usize::from(columns) {
            let Some(widest) = widths.iter_mut().filter(|width| **width > 12).max() else { break };
            *widest = (*widest - 1).min(columns.into());
        }
    }
    for row in rows {
        let cells = row.iter().zip(widths).enumerate().map(|(column, ((style, text), width))| {
            let text = fitted(text, width);
            let padding = if column + 1 == N { 0 } else { width - text.width().min(width) + 2 };
            format!("{style}{text}{style:#}{}", " ".repeat(padding))
        });
        println!("{}", cells.collect::<String>());
    }
}

fn fitted(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// A spinner on standard error, shown only on a terminal, and gone when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(text: &str) -> Self {
        let style = indicatif::ProgressStyle::with_template("{spinner} {wide_msg}").expect("valid");
        let progress = Self(ProgressBar::new_spinner().with_style(style));
        progress.set(text);
        progress.0.enable_steady_tick(Duration::from_millis(100));
        progress
    }

    /// The same, for a wait that may be long. Without a terminal it is printed, once.
    pub fn explain(&self, text: &str) {
        let is_news = self.0.message() != text;
        self.set(text);
        if is_news && self.0.is_hidden() {
            hint(text);
        }
    }

    pub fn set(&self, text: &str) {
        self.0.set_message(inert(&one_line(text, 300)));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
