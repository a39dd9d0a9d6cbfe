//! The benchmarks that need no browser. `cargo xtask bench` runs each, with no network.

mod figures;
mod forecast;
mod scale;
mod search;
mod sessions;
mod status;
mod tui;
mod usage;
mod vault;

use std::path::Path;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [part, binary, peers] = &arguments[..] else { bail!("run this through `cargo xtask bench`") };
    let binary = Path::new(binary);
    match part.as_str() {
        "forecast" => forecast::measure(binary),
        "search" => search::measure(binary),
        "sessions" => sessions::measure(binary),
        "status" => status::measure(binary),
        "tui" => tui::measure(binary),
        "usage" => usage::measure(binary, Path::new(peers)),
        "vault" => vault::measure(binary),
        _ => bail!("there is no benchmark {part}"),
    }
}
