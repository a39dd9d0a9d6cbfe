//! The screens: each keeps its cursor, and draws itself from the store.

pub mod board;
pub mod details;
pub mod diff;
pub mod frame;
pub mod inbox;
pub mod preview;
pub mod review;
pub mod tree;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Screen {
    Sessions,
    Inbox,
    Board,
    Review,
}

pub const TABS: [Screen; 3] = [Screen::Sessions, Screen::Inbox, Screen::Board];
