//! The benchmarks that need no browser. Each runs against a release build, with no network.

pub mod sessions;
pub mod status;
pub mod vault;

use std::process::Command;

use anyhow::Result;

use crate::{cargo, install, sealed, target};

pub fn run(part: &str) -> Result<()> {
    install(&[("tmux", which::which("tmux").is_ok()), ("iproute2", sealed::ip().is_some())])?;
    crate::run(&mut cargo(&["build", "--locked", "--release"]))?;
    let binary = target().join("release/agentboard");
    sealed::run(Command::new(std::env::current_exe()?).args(["measure", part]).arg(binary))
}
