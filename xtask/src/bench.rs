//! Runs a benchmark of `crates/bench` against a release build.

use std::process::Command;

use anyhow::Result;

use crate::{cargo, installing::install, installing::install_pinned, root, sealed, target};

pub fn run(part: &str, scale: usize) -> Result<()> {
    install(&[
        ("tmux", which::which("tmux").is_ok()),
        ("iproute2", sealed::ip().is_some()),
        ("time", which::which("time").is_ok()),
    ])?;
    let peers = target().join("peers");
    install_pinned(&root().join("crates/bench/peers"), &peers)?;
    crate::run(&mut cargo(&["build", "--locked", "--release"]))?;
    crate::run(&mut cargo(&["build", "--locked", "--workspace", "--bins"]))?;
    let mut bench = Command::new(target().join("debug/agentboard-bench"));
    bench.env("BENCH_SCALE", scale.to_string());
    sealed::run(bench.arg(part).arg(target().join("release/agentboard")).arg(peers))
}
