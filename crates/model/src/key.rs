//! The keys of a program's menus, by name.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyPresses {
    pub keys: Vec<Key>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Up,
    Down,
    Left,
    Right,
    Enter,
    Escape,
    Tab,
    ShiftTab,
    Space,
    Backspace,
    CtrlC,
    Y,
    N,
    #[serde(rename = "1")]
    One,
    #[serde(rename = "2")]
    Two,
    #[serde(rename = "3")]
    Three,
    #[serde(rename = "4")]
    Four,
    #[serde(rename = "5")]
    Five,
    #[serde(rename = "6")]
    Six,
    #[serde(rename = "7")]
    Seven,
    #[serde(rename = "8")]
    Eight,
    #[serde(rename = "9")]
    Nine,
}

impl Key {
    /// What a terminal sends for it. A program in application cursor mode expects other arrows.
    pub fn sequence(self, application_cursor: bool) -> String {
        let arrow = |letter| format!("\x1b{}{letter}", if application_cursor { 'O' } else { '[' });
        match self {
            Self::Up => arrow('A'),
            Self::Down => arrow('B'),
            Self::Right => arrow('C'),
            Self::Left => arrow('D'),
            Self::Enter => "\r".into(),
            Self::Escape => "\x1b".into(),
            Self::Tab => "\t".into(),
            Self::ShiftTab => "\x1b[Z".into(),
            Self::Space => " ".into(),
            Self::Backspace => "\x7f".into(),
            Self::CtrlC => "\x03".into(),
            Self::Y => "y".into(),
            Self::N => "n".into(),
            digit => (digit as u8 - Self::One as u8 + 1).to_string(),
        }
    }
}
