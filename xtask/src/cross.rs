//! Clippy for macOS and Windows, from Linux. Nothing is linked, so what dependencies write in C is not compiled.

use std::{env, fs, process::Command};

use anyhow::Result;

use crate::{installing::install_from_conda_forge, root, target};

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
/// The program, the tests that the workflow runs on those systems, and the desktop app.
const CHECKS: [(&str, &str); 3] = [
    (".", ""),
    (".", "--tests -p agentboard-os -p agentboard-model -p agentboard-terminal"),
    ("desktop", ""),
];
/// conda-forge has no standard library of 1.95 for macOS.
const RUST: &str = "1.96";

pub fn run() -> Result<()> {
    let (folder, nothing) = (target().join("cross"), root().join("xtask/no-compiler"));
    let (toolchain, web) = (folder.join("rust"), folder.join("no-web-app"));
    if !toolchain.join("bin/cargo-clippy").exists() {
        let libraries = TARGETS.map(|target| format!("rust-std-{target}={RUST}")).join(" ");
        install_from_conda_forge(&format!("rust={RUST} {libraries}"), &toolchain)?;
    }
    fs::create_dir_all(&web)?;
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([toolchain.join("bin")].into_iter().chain(env::split_paths(&path)))?;
    for target in TARGETS {
        for (workspace, parts) in CHECKS {
            let mut clippy = Command::new(toolchain.join("bin/cargo-clippy"));
            clippy.args(["clippy", "--locked", "--keep-going", "--target", target]);
            clippy.args(parts.split_whitespace()).args(["--", "-Dwarnings"]);
            clippy
                .current_dir(root().join(workspace))
                .env("PATH", &path)
                .env("CARGO", toolchain.join("bin/cargo"));
            clippy.env("CARGO_TARGET_DIR", folder.join("build")).env("AGENTBOARD_WEB_DIST", &web);
            let tools =
                ["CC", "AR", "RC"].map(|tool| (format!("{tool}_{}", target.replace('-', "_")), &nothing));
            crate::run(clippy.envs(tools).env("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc"))?;
        }
    }
    Ok(())
}
