//! Reaching the daemon of another machine. All of it goes through the user's own `ssh`, so their keys, their
//! known hosts and their `~/.ssh/config` count, and the host opens no port.

mod api;
mod ssh;

pub use api::{Api, Socket};
pub use reqwest::Method;
pub use ssh::{Ssh, Tunnel};
pub use tokio_tungstenite::tungstenite::Message;
