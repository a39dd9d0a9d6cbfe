//! How many times its usual size the benchmark has.

use anyhow::{Result, ensure};

pub fn scaled(usual: usize) -> usize {
    usual * std::env::var("BENCH_SCALE").ok().and_then(|scale| scale.parse().ok()).unwrap_or(1)
}

/// Goals are set for the usual size. At any other, a miss is only printed.
pub fn verdict(goals_are_met: bool) -> Result<()> {
    ensure!(goals_are_met || scaled(1) > 1, "a goal was missed");
    Ok(())
}

/// For gigabytes of them. It is compiled with this crate, which is optimised, and `Display` is not.
pub fn json_line(value: &serde_json::Value) -> String {
    serde_json::to_string(value).expect("any value can be written") + "\n"
}
