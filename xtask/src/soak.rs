//! Runs the days of `crates/soak` against a release build.

use std::process::Command;

use anyhow::Result;

use crate::{cargo, installing::install, installing::install_clis, run_each, sealed, target};

pub fn run(seeds: &[u64], tasks: usize) -> Result<()> {
    install(&[("iproute2", sealed::ip().is_some())])?;
    install_clis()?;
    crate::run(&mut cargo(&["build", "--locked", "--release"]))?;
    crate::run(&mut cargo(&["build", "--locked", "--workspace", "--bins"]))?;
    run_each(seeds, |seed| {
        let mut day = Command::new(target().join("debug/agentboard-soak"));
        day.arg(target().join("release/agentboard"))
            .args([format!("--seed={seed}"), format!("--tasks={tasks}")]);
        sealed::run(&day)
    })
}
