//! Builds the web app, for the server to embed.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

const SOURCES: [&str; 5] = ["src", "public", "index.html", "package-lock.json", "vite.config.ts"];

fn main() -> ExitCode {
    println!("cargo::rustc-env=PROFILE={}", env::var("PROFILE").unwrap_or_default());
    println!("cargo::rerun-if-env-changed=AGENTBOARD_WEB_DIST");
    let built = match env::var_os("AGENTBOARD_WEB_DIST") {
        Some(given) => Ok(PathBuf::from(given)),
        None => build(),
    };
    match built {
        Ok(folder) => {
            println!("cargo::rustc-env=WEB_APP={}", folder.display());
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("Could not build the web app: {cause}.\nIt needs Node.js 20.19 or later, with npm.");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<PathBuf, String> {
    let variable = |name| env::var_os(name).map(PathBuf::from).ok_or(format!("{name} is not set"));
    let (web, out) = (variable("CARGO_MANIFEST_DIR")?.join("../../web"), variable("OUT_DIR")?.join("web"));
    // Cargo would take a missing one for a change, every time.
    for source in SOURCES.iter().map(|source| web.join(source)).filter(|source| source.exists()) {
        println!("cargo::rerun-if-changed={}", source.display());
    }
    let (lock, installed) =
        (fs::read(web.join("package-lock.json")).ok(), web.join("node_modules/.installed"));
    if lock.is_none() || fs::read(&installed).ok() != lock {
        npm(&web, &["ci", "--include=dev", "--no-audit", "--no-fund"])?;
        fs::write(&installed, lock.unwrap_or_default()).map_err(|cause| cause.to_string())?;
    }
    npm(&web, &["run", "build", "--", "--emptyOutDir", "--outDir", &out.to_string_lossy()]).map(|()| out)
}

fn npm(web: &Path, arguments: &[&str]) -> Result<(), String> {
    match Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(arguments)
        .current_dir(web)
        .status()
    {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("`npm {}` failed ({status})", arguments[0])),
        Err(cause) => Err(format!("npm does not run ({cause})")),
    }
}
