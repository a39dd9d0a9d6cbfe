//! The holder: a small detached process that owns one program's terminal, so that the daemon can die or
//! be upgraded and the program never notices. [`Holder`] is the daemon's handle on one.

mod emulator;
mod folder;
mod handle;
pub mod holder;
pub mod hook;
pub mod protocol;
pub mod tmux;

pub use emulator::{Emulator, RESET_MODES};
pub use handle::{Holder, Keyboard, Pings, Presence};
pub use protocol::{Guard, HOOK_SOCKET_VARIABLE, Look, Ping, Screen, Signal, SignalKind, Spec, ViewerInput};
