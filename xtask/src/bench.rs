//! Runs the benchmarks of `crates/bench` and `web/tools` against a release build.

use std::process::Command;

use anyhow::Result;

use crate::{cargo, installing::install, installing::install_pinned, root, run_each, sealed, target, web};

pub const PARTS: [&str; 9] =
    ["canvas", "forecast", "search", "sessions", "status", "tui", "usage", "vault", "web"];

pub fn run(only: Option<&str>, scale: usize) -> Result<()> {
    let wanted = PARTS.into_iter().filter(|part| only.is_none_or(|only| only == *part));
    run_each(wanted, |part| match *part {
        "web" => web::measure("bench", scale),
        "canvas" => web::measure("canvas", scale),
        _ => measure(part, scale),
    })
}

fn measure(part: &str, scale: usize) -> Result<()> {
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
