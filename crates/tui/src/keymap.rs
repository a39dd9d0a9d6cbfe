//! Which keys run which command: the usual ones, and the user's from `[tui.keys]`.

use std::collections::BTreeMap;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::{
    commands::{Command, SECTIONS, sections_of},
    screens::Screen,
};

const NAMED: [(KeyCode, &str); 15] = [
    (KeyCode::Char(' '), "space"),
    (KeyCode::Enter, "enter"),
    (KeyCode::Tab, "tab"),
    (KeyCode::BackTab, "tab"),
    (KeyCode::Esc, "esc"),
    (KeyCode::Backspace, "backspace"),
    (KeyCode::Delete, "delete"),
    (KeyCode::Up, "up"),
    (KeyCode::Down, "down"),
    (KeyCode::Left, "left"),
    (KeyCode::Right, "right"),
    (KeyCode::Home, "home"),
    (KeyCode::End, "end"),
    (KeyCode::PageUp, "pageup"),
    (KeyCode::PageDown, "pagedown"),
];
const MODIFIERS: [(KeyModifiers, &str); 3] =
    [(KeyModifiers::CONTROL, "ctrl+"), (KeyModifiers::ALT, "alt+"), (KeyModifiers::SHIFT, "shift+")];

#[derive(Default)]
pub struct Keymap {
    chosen: Vec<(Command, Vec<String>)>,
    pub mistakes: Vec<String>,
}

/// As the settings write it, such as `K` or `ctrl+z`.
pub fn name(key: KeyEvent) -> String {
    let (mut modifiers, named) = (key.modifiers, NAMED.iter().find(|(code, _)| *code == key.code));
    let own = match (named, key.code) {
        (Some((_, name)), _) => (*name).to_owned(),
        (_, KeyCode::F(number)) => format!("f{number}"),
        (_, KeyCode::Char(c)) if modifiers.contains(KeyModifiers::SHIFT) => {
            modifiers.remove(KeyModifiers::SHIFT);
            c.to_uppercase().collect()
        }
        (_, KeyCode::Char(c)) => c.into(),
        _ => "unknown".into(),
    };
    MODIFIERS.iter().filter(|(it, _)| modifiers.contains(*it)).map(|(_, name)| *name).chain([&*own]).collect()
}

/// The name of a key as a person wrote it, or of two characters that are typed one after the other.
fn parse(written: &str) -> Option<String> {
    let (mut rest, mut modifiers) = (written, KeyModifiers::NONE);
    while let Some((modifier, name)) = MODIFIERS
        .iter()
        .find(|(_, name)| rest.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name)))
    {
        (rest, modifiers) = (&rest[name.len()..], modifiers | *modifier);
    }
    let named = NAMED.iter().find(|(_, name)| name.eq_ignore_ascii_case(rest)).map(|(code, _)| *code);
    let function =
        rest.strip_prefix(['f', 'F']).and_then(|it| it.parse().ok()).filter(|it| (1..=12).contains(it));
    let code = match (named.or(function.map(KeyCode::F)), &rest.chars().collect::<Vec<_>>()[..]) {
        (Some(code), _) => code,
        // A terminal sends the same for Ctrl+z and Ctrl+Z.
        (_, [c]) if modifiers.contains(KeyModifiers::CONTROL) => KeyCode::Char(c.to_ascii_lowercase()),
        (_, [c]) => KeyCode::Char(*c),
        (_, [_, _]) if modifiers.is_empty() => return Some(rest.into()),
        _ => return None,
    };
    Some(name(KeyEvent::new(code, modifiers)))
}

fn is_pair(key: &str) -> bool {
    key.chars().count() == 2 && key != "up" && !matches!(key.as_bytes(), [b'f', b'1'..=b'9'])
}

/// For people, such as `Ctrl+Z`.
pub fn label(key: &str) -> String {
    if key.chars().count() == 1 || is_pair(key) {
        return key.into();
    }
    let capital = |part: &str| {
        let keeps_case = part.len() == 1 && key.starts_with("alt+");
        part.chars()
            .enumerate()
            .map(|(at, c)| if at == 0 && !keeps_case { c.to_ascii_uppercase() } else { c })
            .collect()
    };
    key.split('+').map(capital).collect::<Vec<String>>().join("+")
}

impl Keymap {
    /// What is wrong is left out, and named in `mistakes`.
    pub fn new(settings: &BTreeMap<String, String>) -> Self {
        let mut keymap = Self::default();
        for (command, keys) in settings {
            if let Err(mistake) = keymap.bind(command, keys) {
                keymap.mistakes.push(format!("In [tui.keys], {mistake}"));
            }
        }
        keymap
    }

    fn bind(&mut self, name: &str, keys: &str) -> Result<(), String> {
        let command: Command = name
            .parse()
            .map_err(|_| format!("`{name}` is no command. The terminal app's help names them all."))?;
        let key = |written| {
            parse(written).ok_or(format!("`{written}` is no key. Write one as x, X, ctrl+x or f2."))
        };
        let keys = keys.split_whitespace().map(key).collect::<Result<Vec<_>, _>>()?;
        for (other, taken) in self.chosen.iter().filter(|(other, _)| meet(command, *other)) {
            if let Some(key) = keys.iter().find(|key| taken.contains(key)) {
                return Err(format!("`{other}` and `{command}` both have {key}. Give one another key."));
            }
        }
        self.chosen.push((command, keys));
        Ok(())
    }

    /// Each of a screen's commands with its keys. A key that the user gave to one is no longer another's.
    fn bindings(&self, screen: Screen) -> impl Iterator<Item = (Command, Vec<&str>)> {
        let all = move || sections_of(screen).flat_map(|section| section.commands);
        let is_taken = move |key: &str| {
            self.chosen
                .iter()
                .any(|(other, keys)| keys.iter().any(|it| it == key) && all().any(|it| it.0 == *other))
        };
        all().map(move |(command, usual, _)| match self.chosen.iter().find(|(other, _)| other == command) {
            Some((_, keys)) => (*command, keys.iter().map(String::as_str).collect()),
            None => (*command, usual.split_whitespace().filter(|key| !is_taken(key)).collect()),
        })
    }

    /// With the key's place among that command's, which is the number for one that takes a number.
    pub fn find(&self, screen: Screen, key: &str) -> Option<(Command, usize)> {
        self.bindings(screen)
            .find_map(|(command, keys)| Some((command, keys.iter().position(|it| *it == key)?)))
    }

    pub fn begins_pair(&self, screen: Screen, key: &str) -> bool {
        self.bindings(screen)
            .flat_map(|(_, keys)| keys)
            .any(|it| it != key && it.starts_with(key) && is_pair(it))
    }

    pub fn labels(&self, screen: Screen, command: Command) -> Vec<String> {
        let keys = self.bindings(screen).find(|(other, _)| *other == command).map(|(_, keys)| keys);
        keys.unwrap_or_default().into_iter().map(label).collect()
    }

    pub fn label(&self, screen: Screen, command: Command) -> Option<String> {
        self.labels(screen, command).into_iter().next()
    }
}

/// Refuses a line for `[tui.keys]` that names no command, or no key.
pub fn require_binding(command: &str, keys: &str) -> agentboard_model::Result<()> {
    Keymap::default().bind(command, keys).map_err(agentboard_model::Error::usage)
}

/// Whether some screen has both.
fn meet(one: Command, other: Command) -> bool {
    let screens = |command| {
        SECTIONS
            .iter()
            .filter(move |it| it.commands.iter().any(|it| it.0 == command))
            .flat_map(|it| it.screens)
    };
    screens(one).any(|screen| screens(other).any(|it| it == screen))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_usual_key_has_two_commands_on_one_screen_and_each_is_one_that_a_terminal_sends() {
        let keymap = Keymap::default();
        for screen in [Screen::Sessions, Screen::Inbox, Screen::Board, Screen::Review] {
            for (command, keys) in keymap.bindings(screen) {
                for key in keys {
                    assert_eq!(keymap.find(screen, key).unwrap().0, command, "{key}");
                    assert_eq!(parse(key).as_deref(), Some(key));
                }
            }
        }
    }

    #[test]
    fn keys_are_read_in_any_spelling_and_mistakes_are_named() {
        let settings =
            [("delete", "Ctrl+X F2 shift+z ff"), ("fork", "hyper+x"), ("quit", "f2"), ("renam", "x")];
        let keymap = Keymap::new(&settings.map(|(command, keys)| (command.into(), keys.into())).into());
        assert_eq!(keymap.labels(Screen::Sessions, Command::Delete), ["Ctrl+X", "F2", "Z", "ff"]);
        assert_eq!(keymap.labels(Screen::Sessions, Command::Interrupt), [""; 0]);
        assert_eq!(keymap.find(Screen::Sessions, "d"), None);
        assert_eq!(keymap.labels(Screen::Sessions, Command::Fork), ["f"]);
        assert!(keymap.begins_pair(Screen::Sessions, "f") && !keymap.begins_pair(Screen::Sessions, "u"));
        let wanted = ["`hyper+x` is no key", "`delete` and `quit` both have f2", "`renam` is no command"];
        assert_eq!(keymap.mistakes.len(), 3);
        assert!(keymap.mistakes.iter().zip(wanted).all(|(said, wanted)| said.contains(wanted)));
    }
}
