//! The desktop app, which is a workspace of its own.

use std::{
    env::consts::{EXE_SUFFIX, OS},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

use crate::{dist::copy, installing::install, installing::install_pinned, output, root, target};

pub fn cargo(args: &[&str]) -> Command {
    let mut command = crate::cargo(args);
    command.current_dir(root().join("desktop")).env("CARGO_TARGET_DIR", target().join("desktop"));
    command
}

fn install_library(name: &str, package: &str) -> Result<()> {
    let has = |library| Command::new("pkg-config").arg(library).status().is_ok_and(|it| it.success());
    install(&[("pkg-config", OS != "linux" || has("--version")), (package, OS != "linux" || has(name))])
}

fn install_libraries() -> Result<()> {
    install_library("webkit2gtk-4.1", "libwebkit2gtk-4.1-dev")
}

/// Nothing is linked, so WebKit need not be installed: `DOCS_RS` stops its bindings looking for it.
pub fn lint() -> Result<()> {
    install_library("dbus-1", "libdbus-1-dev")?;
    let mut clippy = cargo(&["clippy", "--locked", "--quiet", "--", "-Dwarnings"]);
    crate::run(clippy.env("DOCS_RS", "1").env("CARGO_TARGET_DIR", target().join("desktop-lint")))
}

/// A debug build, beside that of agentboard.
pub fn build() -> Result<()> {
    install_libraries()?;
    let mut build = cargo(&["build", "--locked"]);
    crate::run(build.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").env("CLIPPY_ARGS", "-Dwarnings"))?;
    let program = format!("debug/agentboard-desktop{EXE_SUFFIX}");
    copy(&target().join("desktop").join(&program), &target().join(program))
}

/// Returns the installer for this system, which carries `agentboard`.
pub fn bundle(agentboard: &Path) -> Result<PathBuf> {
    let (kind, ending) = match OS {
        "macos" => ("dmg", "dmg"),
        "windows" => ("nsis", "exe"),
        _ => ("appimage", "AppImage"),
    };
    let (tools, bundles) = (target().join("bundler"), target().join("desktop/release/bundle").join(kind));
    install_libraries().and_then(|()| install_pinned(&root().join("desktop/bundler"), &tools))?;
    let _ = fs::remove_dir_all(&bundles);
    let host = output(Command::new("rustc").args(["--print", "host-tuple"]))?;
    copy(agentboard, &root().join(format!("desktop/carried/agentboard-{}{EXE_SUFFIX}", host.trim())))?;
    // It is not in tauri.conf.json, since every build would then need that file.
    let carried = r#"{"bundle": {"externalBin": ["carried/agentboard"]}}"#;
    let mut bundler = Command::new("node");
    bundler.arg(tools.join("node_modules/@tauri-apps/cli/tauri.js"));
    bundler.args(["build", "--ci", "--bundles", kind, "--config", carried, "--", "--locked"]);
    crate::run(
        bundler.current_dir(root().join("desktop")).env("CARGO_TARGET_DIR", target().join("desktop")),
    )?;
    let mut made = fs::read_dir(bundles)?.flatten().map(|entry| entry.path());
    made.find(|file| file.extension().is_some_and(|it| it == ending)).context("the bundler has made nothing")
}
