//! State that the emulator library hides or ignores, and that a late viewer needs.

use std::sync::LazyLock;

use regex::bytes::Regex;

static TRACKED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\x1b(?:c|\[[0-9;]*r|\[[<>][0-9;]*[um])").expect("valid"));

#[derive(Debug, Default, PartialEq)]
pub struct Tracker {
    /// The first and last row of the scroll region, from 1. A last row of 0 means the bottom.
    pub region: Option<(u16, u16)>,
    /// The kitty keyboard protocol's stack of flags.
    pub key_flags: Vec<u16>,
    /// xterm's modifyOtherKeys level.
    pub other_keys: u16,
}

impl Tracker {
    /// `output` holds only whole sequences.
    pub fn follow(&mut self, output: &[u8]) {
        for sequence in TRACKED.find_iter(output).map(|found| String::from_utf8_lossy(found.as_bytes())) {
            let numbers = sequence.trim_matches(|c: char| !c.is_ascii_digit() && c != ';');
            let param =
                |index| numbers.split(';').nth(index).and_then(|it| it.parse::<u16>().ok()).unwrap_or(0);
            match sequence.as_bytes() {
                [_, b'c'] => *self = Self::default(),
                [.., b'r'] if param(1) == 0 || param(0).max(1) < param(1) => {
                    self.region = Some((param(0).max(1), param(1))).filter(|region| *region != (1, 0));
                }
                [_, _, b'>', .., b'u'] if self.key_flags.len() < 16 => self.key_flags.push(param(0)),
                [_, _, b'<', .., b'u'] => {
                    self.key_flags.truncate(self.key_flags.len().saturating_sub(param(0).max(1).into()));
                }
                [_, _, b'>', .., b'm'] if param(0) == 4 => self.other_keys = param(1),
                _ => {}
            }
        }
    }
}
