//! The benchmarks that need no browser. Each runs against a release build, with no network.

mod figures;
pub mod forecast;
pub mod search;
pub mod sessions;
pub mod status;
pub mod tui;
pub mod usage;
pub mod vault;

use std::process::Command;

use anyhow::Result;

use crate::{cargo, install, install_pinned, root, sealed, target};

pub fn run(part: &str) -> Result<()> {
    install(&[
        ("tmux", which::which("tmux").is_ok()),
        ("iproute2", sealed::ip().is_some()),
        ("time", which::which("time").is_ok()),
    ])?;
    install_pinned(&root().join("xtask/peers"), &target().join("peers"))?;
    crate::run(&mut cargo(&["build", "--locked", "--release"]))?;
    let binary = target().join("release/agentboard");
    sealed::run(Command::new(std::env::current_exe()?).args(["measure", part]).arg(binary))
}
