//! The web app's chores. Building the binary has already installed its packages.

use std::{fs, process::Command};

use anyhow::{Result, ensure};

use crate::{cargo, install, root, sealed, target};

const TOOLS: &str = "docs/mcp-tools.md";
const TYPES: &str = "web/src/api/schema.d.ts";

pub fn has_chromium() -> bool {
    std::env::var_os("CHROMIUM").is_some() || which::which("chromium").is_ok()
}

pub fn lint() -> Result<()> {
    ["lint", "types"].into_iter().try_for_each(|script| crate::run(&mut npm(script)))?;
    ensure!(
        api_types()? == fs::read(root().join(TYPES))?,
        "{TYPES} is behind the API. `cargo xtask schema` writes it again"
    );
    ensure!(
        tool_reference()? == fs::read(root().join(TOOLS))?,
        "{TOOLS} is behind the server. `cargo xtask schema` writes it again"
    );
    Ok(())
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

pub fn write_api_types() -> Result<()> {
    crate::run(&mut cargo(&["build"]))?;
    fs::write(root().join(TOOLS), tool_reference()?)?;
    Ok(fs::write(root().join(TYPES), api_types()?)?)
}

/// Runs `web/tools/NAME.spec.ts` against a build of this profile.
pub fn tool(name: &str, profile: &str) -> Result<()> {
    install(&[("chromium", has_chromium()), ("iproute2", sealed::ip().is_some())])?;
    crate::run(cargo(&["build", "--locked"]).args((profile == "release").then_some("--release")))?;
    crate::run(&mut cargo(&["build", "--locked", "--workspace", "--bins"]))?;
    in_browser(npm("journeys").args(["--config", "tools", name]), profile)
}

fn in_browser(playwright: &mut Command, profile: &str) -> Result<()> {
    playwright.env("AGENTBOARD_BINARY", target().join(profile).join("agentboard"));
    sealed::run(playwright.env("AGENTBOARD_WORLD", target().join("debug/world")))
}

fn tool_reference() -> Result<Vec<u8>> {
    Ok(Command::new(target().join("debug/agentboard"))
        .env_clear()
        .args(["mcp", "--reference"])
        .output()?
        .stdout)
}

fn api_types() -> Result<Vec<u8>> {
    let [schema, types] = ["openapi.json", "schema.d.ts"].map(|name| target().join(name));
    let mut print = Command::new(target().join("debug/agentboard"));
    crate::run(print.env_clear().args(["daemon", "schema"]).stdout(fs::File::create(&schema)?))?;
    let mut generate = Command::new(root().join("web/node_modules/.bin/openapi-typescript"));
    crate::run(generate.arg(schema).args(["--default-non-nullable=false", "--output"]).arg(&types))?;
    Ok(fs::read(types)?)
}

fn npm(script: &str) -> Command {
    let mut npm = Command::new("npm");
    npm.arg("--prefix").arg(root().join("web")).args(["run", "--silent", script, "--"]);
    npm
}
