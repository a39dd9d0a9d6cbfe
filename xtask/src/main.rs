//! Repository chores: testing, measuring, packaging, and writing the files that are generated.

mod bench;
mod cross;
mod desktop;
mod dist;
mod fuzz;
mod generated;
mod installing;
mod packages;
mod sealed;
mod soak;
mod test;
mod web;

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Install what the tests need, then run the linters and the tests
    Test {
        /// Run only the tests whose names hold one of these, and no linters
        filters: Vec<String>,
        /// Try each behaviour on every agent CLI that has it, which takes some minutes more
        #[arg(long)]
        every_cli: bool,
    },
    /// Build the packages and the desktop app, install each in a clean home and use it; and lint the workflows
    TestPackages {
        /// Run only the journeys whose names hold one of these
        filters: Vec<String>,
    },
    /// Run a day of tasks with crashes and a full disk, and audit what is left
    Soak {
        /// One day for each
        #[arg(default_value = "1")]
        seeds: Vec<u64>,
        #[arg(long, default_value_t = 100)]
        tasks: usize,
    },
    /// Look for input that breaks a parser
    Fuzz {
        /// Only these
        #[arg(value_parser = fuzz::SUBJECTS)]
        subjects: Vec<String>,
        /// For each
        #[arg(long, default_value_t = 60)]
        seconds: u32,
    },
    /// Run clippy for macOS and for Windows
    Cross,
    /// Build this system's packages into target/dist
    Dist {
        /// The desktop app's installer too
        #[arg(long)]
        desktop: bool,
    },
    /// Build the desktop app and agentboard for debugging, into target/debug
    Desktop,
    /// Measure sessions against tmux, usage against ccusage, and states, the forecast, the vault, the web app and the canvas against baselines, in the same run
    Bench {
        /// Only this part
        #[arg(value_parser = bench::PARTS)]
        part: Option<String>,
        /// So many times the usual sessions, tasks, files and logs. Goals hold only for the usual size
        #[arg(long, default_value_t = 1)]
        scale: usize,
    },
    /// Write the web app's API types, the references of MCP tools and settings, and the settings' schema again
    Schema,
    /// Take the README's picture of the demo's board
    Screenshot,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test { filters, every_cli } => test::run(&filters, every_cli),
        Task::Bench { part, scale } => bench::run(part.as_deref(), scale),
        Task::TestPackages { filters } => packages::test(&filters),
        Task::Soak { seeds, tasks } => soak::run(&seeds, tasks),
        Task::Fuzz { subjects, seconds } => fuzz::run(&subjects, seconds),
        Task::Cross => cross::run(),
        Task::Dist { desktop } => dist::run(desktop),
        Task::Desktop => run(&mut cargo(&["build", "--locked"])).and_then(|()| desktop::build()),
        Task::Schema => generated::write(),
        Task::Screenshot => web::screenshot(),
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

fn cargo(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(args).current_dir(root());
    // Cargo's variables for xtask itself would make build scripts think that something has changed.
    for (name, _) in std::env::vars_os().filter(|(name, _)| {
        name.to_str().is_some_and(|it| it.starts_with("CARGO_PKG_") || it.starts_with("CARGO_MANIFEST_"))
    }) {
        command.env_remove(name);
    }
    command
}

fn run(command: &mut Command) -> Result<()> {
    let status =
        command.status().with_context(|| format!("could not run {}", command.get_program().display()))?;
    ensure!(status.success(), "{} failed ({status})", command.get_program().display());
    Ok(())
}

/// One that fails does not keep the others from running.
fn run_each<T: Display>(all: impl IntoIterator<Item = T>, run: impl Fn(&T) -> Result<()>) -> Result<()> {
    let failure = |one: T| run(&one).err().map(|error| format!("{one}: {error:#}"));
    let failures = Vec::from_iter(all.into_iter().filter_map(failure));
    ensure!(failures.is_empty(), "these failed:\n{}", failures.join("\n"));
    Ok(())
}

fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("could not run {name}"))?;
    ensure!(output.status.success(), "{name} failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
