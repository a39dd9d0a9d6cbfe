//! What tests are built from: a throwaway home, a scripted model for the real CLIs, and a real terminal.
//!
//! Nothing here sleeps. A test waits for an event of the daemon, for output, or at a gate, and fails after
//! [`PATIENCE`].

mod agents;
mod chats;
mod desktop;
mod gate;
mod github;
mod mcp;
pub mod model;
mod ntfy;
pub mod postgres;
mod recording;
mod releases;
mod screen;
mod ssh;
mod terminal;
mod world;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

pub use agents::RealAgent;
pub use chats::{CHAT, CHAT_TOKEN, Chats};
pub use desktop::Desktop;
pub use gate::Gate;
pub use github::GitHub;
pub use mcp::Mcp;
pub use ntfy::Ntfy;
pub use releases::ReleaseServer;
pub use screen::Screen;
use sqlx::{AssertSqlSafe, ConnectOptions, sqlite::SqliteConnectOptions};
pub use ssh::Sshd;
pub use terminal::Terminal;
pub use world::{Outcome, World};

pub const PATIENCE: Duration = Duration::from_secs(120);

/// Where `cargo xtask test` installs the pinned agent CLIs.
pub fn clis_dir() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join("target/clis")
}

/// Makes another program's SQLite database.
pub fn sqlite(path: &Path, sql: &str) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let options = SqliteConnectOptions::new().filename(path).create_if_missing(true);
    let write = async { sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut options.connect().await?).await };
    tokio::runtime::Runtime::new().unwrap().block_on(write).unwrap();
}

/// Runs blocking work. None if it takes too long.
pub fn patiently<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, result) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(work()));
    result.recv_timeout(PATIENCE).ok()
}

/// For the few things that nothing announces, such as another program's port.
#[track_caller]
pub fn spin(mut is_done: impl FnMut() -> bool) {
    let began = std::time::Instant::now();
    while !is_done() {
        assert!(began.elapsed() < PATIENCE, "it never happened");
        std::thread::yield_now();
    }
}
