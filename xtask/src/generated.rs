//! The files that are written from the code.

use std::{fs, process::Command};

use anyhow::{Result, ensure};

use crate::{cargo, root, target};

pub fn write() -> Result<()> {
    crate::run(&mut cargo(&["build"]))?;
    all()?.into_iter().try_for_each(|(file, content)| Ok(fs::write(root().join(file), content)?))
}

pub fn check() -> Result<()> {
    for (file, content) in all()? {
        ensure!(
            content == fs::read(root().join(file))?,
            "{file} is behind the code. `cargo xtask schema` writes it again"
        );
    }
    Ok(())
}

fn all() -> Result<[(&'static str, Vec<u8>); 5]> {
    Ok([
        ("docs/mcp-tools.md", printed(&["mcp", "--reference"])?),
        ("docs/settings.md", printed(&["config", "reference"])?),
        ("docs/config.schema.json", printed(&["config", "schema"])?),
        ("web/src/api/channel-services.json", printed(&["channel", "services", "--json"])?),
        ("web/src/api/schema.d.ts", api_types()?),
    ])
}

fn printed(args: &[&str]) -> Result<Vec<u8>> {
    crate::output(Command::new(target().join("debug/agentboard")).env_clear().args(args))
        .map(String::into_bytes)
}

fn api_types() -> Result<Vec<u8>> {
    let [schema, types] = ["openapi.json", "schema.d.ts"].map(|name| target().join(name));
    fs::write(&schema, printed(&["daemon", "schema"])?)?;
    let mut generate = Command::new(root().join("web/node_modules/.bin/openapi-typescript"));
    crate::run(generate.arg(schema).args(["--default-non-nullable=false", "--output"]).arg(&types))?;
    Ok(fs::read(types)?)
}
