//! State that the emulator library hides or ignores, and that a late viewer needs.

use alacritty_terminal::vte::{Params, Perform};

#[derive(Debug, Default, PartialEq)]
pub struct Tracker {
    /// The first and last row of the scroll region, from 1. A last row of 0 means the bottom.
    pub region: Option<(u16, u16)>,
    /// The kitty keyboard protocol's stack of flags.
    pub key_flags: Vec<u16>,
    /// xterm's modifyOtherKeys level.
    pub other_keys: u16,
}

impl Perform for Tracker {
    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _ignore: bool, action: char) {
        let param = |index| params.iter().nth(index).map_or(0, |param| param[0]);
        match (intermediates, action) {
            (b"", 'r') if param(1) == 0 || param(0).max(1) < param(1) => {
                self.region = Some((param(0).max(1), param(1))).filter(|region| *region != (1, 0));
            }
            (b">", 'u') if self.key_flags.len() < 16 => self.key_flags.push(param(0)),
            (b"<", 'u') => {
                self.key_flags.truncate(self.key_flags.len().saturating_sub(param(0).max(1).into()))
            }
            (b">", 'm') if param(0) == 4 => self.other_keys = param(1),
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _ignore: bool, byte: u8) {
        if intermediates.is_empty() && byte == b'c' {
            *self = Self::default();
        }
    }
}
