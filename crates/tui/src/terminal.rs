//! The user's terminal: taking it over, lending it, and giving it back whatever happens.

use std::{
    io::{self, BufWriter, Stdout, Write},
    panic,
    process::{self, Command, Output, Stdio},
    time::Duration,
};

use agentboard_terminal::RESET_MODES;
use crossterm::{
    clipboard::CopyToClipboard,
    event::{self, EnableBracketedPaste},
    execute,
    style::Print,
    terminal::{Clear, ClearType, EnterAlternateScreen, disable_raw_mode, enable_raw_mode},
};
use ratatui::{backend::CrosstermBackend, buffer::Buffer};

/// Clicks and the wheel. Reports of mere movement would wake us all the time.
const MOUSE: &str = "\x1b[?1000h\x1b[?1006h";
const LEAVE: &str = "\x1b[?1000l\x1b[?1006l\x1b[?2004l\x1b[0m\x1b[?1049l\x1b[?25h";

type Surface = ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>;

pub struct Terminal(Surface);

impl Terminal {
    /// From now on a panic in any thread gives the terminal back, and ends the process.
    pub fn take(mouse: bool) -> io::Result<Self> {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
            process::exit(101);
        }));
        enter(mouse).map(Self).inspect_err(|_| give_back())
    }

    pub(crate) fn draw(&mut self, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.0.draw(|frame| paint(frame.buffer_mut())).map(drop)
    }

    /// Runs a program in it. If it stays `raw`, keys that are typed early reach that program as they are.
    pub(crate) fn lend(&mut self, program: &mut Command, raw: bool) -> io::Result<Output> {
        execute!(io::stdout(), Print(LEAVE))?;
        if !raw {
            disable_raw_mode()?;
        }
        program.stdin(Stdio::inherit()).stdout(Stdio::inherit()).output()
    }

    /// Trusts nothing about the state in which it was left.
    pub(crate) fn take_again(&mut self, mouse: bool) -> io::Result<()> {
        disable_raw_mode()?;
        execute!(io::stdout(), Print(RESET_MODES))?;
        // The old one shows the cursor as it goes, and the first frame hides it again.
        self.0 = enter(mouse)?;
        // What was typed for the other program must not run commands here.
        while event::poll(Duration::ZERO)? {
            event::read()?;
        }
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // Ratatui would otherwise print its failure to do this, and printing to a closed terminal panics.
        if self.0.show_cursor().is_err() {
            process::exit(1);
        }
        give_back();
    }
}

/// By OSC 52, which also works over SSH.
pub(crate) fn copy(text: &str) -> io::Result<()> {
    execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
}

fn enter(mouse: bool) -> io::Result<Surface> {
    enable_raw_mode()?;
    let mouse = Print(if mouse { MOUSE } else { "" });
    execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All), EnableBracketedPaste, mouse)?;
    Surface::new(CrosstermBackend::new(BufWriter::with_capacity(64 << 10, io::stdout())))
}

fn give_back() {
    let _ = io::stdout().write_all(LEAVE.as_bytes()).and_then(|()| io::stdout().flush());
    let _ = disable_raw_mode();
}
