//! The web app's chores. Building the binary has already installed its packages.

use std::process::Command;

use anyhow::Result;

use crate::{cargo, installing::install, root, sealed, target};

fn has_browser(program: &str) -> bool {
    std::env::var_os("CHROMIUM").is_some() || which::which(program).is_ok()
}

/// The journeys take a quarter less time in Chromium without its own interface, which not every system has.
pub fn install_browser() -> Result<()> {
    let one = |program| install(&[(program, has_browser(program))]);
    one("chromium-headless-shell").or_else(|_| one("chromium"))
}

pub fn lint() -> Result<()> {
    ["lint", "types"].into_iter().try_for_each(|script| crate::run(&mut npm(script)))
}

/// With a filter, only the journeys whose file or name it matches.
pub fn test(filters: &[String]) -> Result<()> {
    let mut journeys = npm("journeys");
    if filters.is_empty() {
        crate::run(&mut npm("unit"))?;
    } else {
        journeys.args(["--pass-with-no-tests", "--grep", &filters.join("|")]);
    }
    in_browser(&mut journeys, "debug")
}

pub fn measure(name: &str, scale: usize) -> Result<()> {
    in_browser(tool(name, "release")?.env("BENCH_SCALE", scale.to_string()), "release")
}

pub fn screenshot() -> Result<()> {
    in_browser(&mut tool("screenshot", "debug")?, "debug")
}

/// The command for `web/tools/NAME.spec.ts`, once there is a build of this profile.
fn tool(name: &str, profile: &str) -> Result<Command> {
    install(&[("chromium", has_browser("chromium")), ("iproute2", sealed::ip().is_some())])?;
    crate::run(cargo(&["build", "--locked"]).args((profile == "release").then_some("--release")))?;
    crate::run(&mut cargo(&["build", "--locked", "--workspace", "--bins"]))?;
    let mut playwright = npm("journeys");
    playwright.args(["--config", "tools", name]);
    Ok(playwright)
}

fn in_browser(playwright: &mut Command, profile: &str) -> Result<()> {
    playwright.env("AGENTBOARD_BINARY", target().join(profile).join("agentboard"));
    sealed::run(playwright.env("AGENTBOARD_WORLD", target().join("debug/world")))
}

fn npm(script: &str) -> Command {
    let mut npm = Command::new("npm");
    npm.arg("--prefix").arg(root().join("web")).args(["run", "--silent", script, "--"]);
    npm
}
