//! Following what a person types, well enough to know whether they are in the middle of a line.

use std::{borrow::Cow, sync::LazyLock};

use agentboard_model::Time;
use regex::bytes::Regex;

/// What a terminal sends on its own account: focus changes and mouse movement.
static NOT_KEYS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\x1b\[(?:[IO]|<[0-9;]+[Mm])").expect("valid"));
static SEQUENCES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\x1b(?:\[[0-?]*[ -/]*[@-~]|O.|.)?").expect("valid"));

#[derive(Debug, Default)]
pub struct Keys {
    pub count: u64,
    pub last: Time,
    characters_on_line: usize,
}

impl Keys {
    /// Returns whether the input holds any key.
    pub fn note(&mut self, input: &[u8]) -> bool {
        let keys = without(&NOT_KEYS, input);
        if keys.is_empty() {
            return false;
        }
        (self.count, self.last) = (self.count + 1, Time::now());
        // The up arrow fills the line from history, with a length that we cannot know.
        if keys.ends_with(b"\x1b[A") || keys.ends_with(b"\x1bOA") {
            self.characters_on_line += 1000;
        }
        for c in String::from_utf8_lossy(&without(&SEQUENCES, &keys)).chars() {
            self.characters_on_line = match c {
                '\r' | '\n' | '\x03' | '\x15' => 0,
                '\x7f' | '\x08' => self.characters_on_line.saturating_sub(1),
                c => self.characters_on_line + usize::from(!c.is_control()),
            };
        }
        true
    }

    pub fn is_half_typed(&self) -> bool {
        self.characters_on_line > 0
    }
}

/// Most keys are no sequence, and their echo should not wait for a search.
fn without<'a>(sequences: &Regex, input: &'a [u8]) -> Cow<'a, [u8]> {
    if input.contains(&0x1b) { sequences.replace_all(input, b"") } else { input.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_half_typed_until_it_is_sent_or_cleared() {
        let cases = [
            ("ls", true),
            ("ls\r", false),
            ("語\x7f", false),
            ("ls\x15", false),
            ("\x1b[A", true),
            ("\x1b[D", false),
        ];
        for (input, half_typed) in cases {
            let mut keys = Keys::default();
            keys.note(input.as_bytes());
            assert_eq!(keys.is_half_typed(), half_typed, "{input:?}");
        }
    }

    #[test]
    fn focus_and_mouse_reports_are_not_keys() {
        let mut keys = Keys::default();
        keys.note(b"\x1b[I\x1b[<35;10;4M");
        assert_eq!(keys.count, 0);
    }
}
