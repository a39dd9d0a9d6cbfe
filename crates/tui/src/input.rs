//! From keys and clicks to commands.

use std::time::{Duration, Instant};

use crossterm::event::{Event, MouseButton, MouseEvent, MouseEventKind};

use crate::{
    actions::{self, moving},
    app::App,
    canvas::Click,
    commands::Command,
    keymap,
    list::Step,
};

/// How long `g` waits to see whether it is `gg`.
const SECOND_KEY: Duration = Duration::from_millis(350);

impl App {
    pub fn input(&mut self, event: Event) {
        let key = event.as_key_press_event().map(keymap::name);
        let is_release = event.as_mouse_event().is_some_and(|it| matches!(it.kind, MouseEventKind::Up(_)));
        if is_release || !(key.is_some() || event.is_mouse() || event.is_paste()) {
            return;
        }
        if key.as_deref() == Some("ctrl+c") && self.held.take().is_some() {
            self.close_dialog();
            return self.say("No longer waiting for the daemon. What it has begun carries on.");
        }
        if self.is_too_small {
            // Nothing is done blind.
            self.is_done = key.as_deref() == Some("ctrl+c");
            return;
        }
        if let Some((first, _)) = &self.first_key {
            match key.as_ref().and_then(|key| self.keymap.find(self.screen(), &format!("{first}{key}"))) {
                Some((command, _)) => {
                    self.first_key = None;
                    return self.run(command, 0);
                }
                None => self.press_first_key(),
            }
        }
        if self.holds(&event) {
            return;
        }
        self.notice = None;
        match (event, key) {
            (event, key) if self.dialog.is_some() => self.input_to_dialog(&event, key.as_deref()),
            (_, Some(key)) if self.keymap.begins_pair(self.screen(), &key) => {
                self.first_key = Some((key, Instant::now() + SECOND_KEY));
            }
            (_, Some(key)) => self.press(&key),
            (Event::Mouse(mouse), _) => self.click(mouse),
            (Event::Paste(text), _) => actions::composing::compose(self, &text),
            _ => {}
        }
    }

    pub fn press_first_key(&mut self) {
        if let Some((key, _)) = self.first_key.take() {
            self.press(&key);
        }
    }

    fn press(&mut self, key: &str) {
        if let Some((command, number)) = self.keymap.find(self.screen(), key) {
            self.run(command, number);
        }
    }

    pub fn run(&mut self, command: Command, number: usize) {
        match actions::plan(self, command, number) {
            Some(deed) => deed(self),
            None if command.is_motion() => {}
            None => self.say(actions::why_not(self, command)),
        }
    }

    pub fn clicked(&self, mouse: MouseEvent) -> Option<Click> {
        self.clicks
            .iter()
            .rev()
            .find(|(area, _)| area.contains((mouse.column, mouse.row).into()))
            .map(|it| it.1)
    }

    /// A click selects, and one on what is selected opens it.
    fn click(&mut self, mouse: MouseEvent) {
        let button = match mouse.kind {
            MouseEventKind::ScrollDown => return moving::step(self, Step::By(1)),
            MouseEventKind::ScrollUp => return moving::step(self, Step::By(-1)),
            MouseEventKind::Down(button) => button,
            _ => return,
        };
        let before = moving::position(self);
        match self.clicked(mouse) {
            Some(Click::Run(command)) => return self.run(command, 0),
            Some(Click::Row(row)) => moving::step(self, Step::To(row)),
            Some(Click::Card { column, row }) => self.board.go_to(column, row),
            None => return,
        }
        if button == MouseButton::Right {
            self.run(Command::Menu, 0);
        } else if moving::position(self) == before {
            self.run(Command::Open, 0);
        }
    }
}
