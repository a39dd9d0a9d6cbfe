//! The terminal app, in a real terminal.

mod hosts;
mod sessions;
mod snapshots;
mod tasks;
mod terminal;

use agentboard_testkit::{Terminal, World};

const ENTER: &str = "\r";
const DETACH: &str = "\x11";
const SUBMIT: &str = "\x13";
const CLEAR: &str = "\x15";
const UNDO: &str = "\x1a";

pub fn open(world: &World) -> Terminal {
    let mut tui = world.terminal(&["agentboard", "tui"]);
    tui.await_text("? help");
    tui
}

pub trait Tui {
    /// Presses the keys, and waits for the text.
    fn then(&mut self, keys: &str, text: &str);
    /// Waits until the cursor is on the row with this text.
    fn await_cursor(&mut self, text: &str);
    /// Waits until the list's rows begin with these.
    fn await_rows(&mut self, rows: &[&str]);
    fn escape(&mut self);
    /// From the menu of all that can be done here.
    fn choose(&mut self, words: &str);
    /// On the first place that shows this text.
    fn click(&mut self, button: u8, text: &str);
}

impl Tui for Terminal {
    #[track_caller]
    fn then(&mut self, keys: &str, text: &str) {
        self.press(keys);
        self.await_text(text);
    }

    #[track_caller]
    fn await_cursor(&mut self, text: &str) {
        let is_on = |row: &str| row.split('▌').skip(1).any(|it| it.split('│').next().unwrap().contains(text));
        self.await_screen(|screen| screen.lines().any(is_on));
    }

    #[track_caller]
    fn await_rows(&mut self, rows: &[&str]) {
        self.await_screen(|screen| {
            let left = screen.lines().filter_map(|row| row.split_once('│')).map(|(left, _)| left);
            let shown: Vec<String> = left.map(|row| row.chars().skip(1).collect()).collect();
            let shown: Vec<_> = shown.iter().filter(|row| !row.trim().is_empty()).collect();
            shown.len() == rows.len() && shown.iter().zip(rows).all(|(shown, row)| shown.starts_with(row))
        });
    }

    /// In a form that cannot be taken for Alt with the next key.
    fn escape(&mut self) {
        self.press("\x1b[27u");
    }

    fn choose(&mut self, words: &str) {
        self.press(&format!(".{words}{ENTER}"));
    }

    #[track_caller]
    fn click(&mut self, button: u8, text: &str) {
        self.await_text(text);
        let place = |(row, line): (usize, String)| Some((line[..line.find(text)?].chars().count() + 1, row));
        let (column, row) = (1..).zip(self.emulator.screen()).find_map(place).unwrap();
        self.press(&format!("\x1b[<{button};{column};{row}M\x1b[<{button};{column};{row}m"));
    }
}
