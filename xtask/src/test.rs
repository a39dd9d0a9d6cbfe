use std::{path::Path, process::Command, thread};

use anyhow::Result;

use crate::{
    cargo, desktop,
    installing::{install, install_clis, install_ntfy, install_servers},
    sealed, web,
};

/// Most tests wait on other processes, so more of them run at once than there are cores.
const THREADS_PER_CORE: usize = 2;

pub fn run(filters: &[String], every_cli: bool) -> Result<()> {
    let has = |program| which::which(program).is_ok();
    install(&[("git", has("git")), ("npm", has("npm"))])?;
    // Installing mostly waits for the network and the disk, so the build goes on meanwhile.
    thread::scope(|scope| {
        let installing = scope.spawn(|| {
            install(&[
                ("git-lfs", has("git-lfs")),
                ("gh", has("gh")),
                ("tmux", has("tmux")),
                ("iproute2", sealed::ip().is_some()),
                ("postgresql", has("initdb") || Path::new("/usr/lib/postgresql").exists()),
                ("dbus-daemon", has("dbus-daemon")),
                ("gnome-keyring", has("gnome-keyring-daemon")),
                ("bubblewrap", has("bwrap")),
            ])?;
            web::install_browser()?;
            install_clis().and_then(|()| install_ntfy()).and_then(|()| install_servers())
        });
        let built = crate::run(&mut linting(&["build", "--locked", "--workspace", "--all-targets"]));
        installing.join().expect("installing does not panic").and(built)
    })?;
    if filters.is_empty() {
        crate::run(&mut cargo(&["fmt", "--all", "--check"]))?;
        crate::run(&mut desktop::cargo(&["fmt", "--check"]))?;
        web::lint()?;
        crate::generated::check()?;
    }
    crate::run(&mut linting(&["test", "--locked", "--workspace", "--no-run"]))?;
    thread::scope(|scope| {
        let linting = filters.is_empty().then(|| scope.spawn(desktop::lint));
        tests(filters, every_cli).and(linting.map_or(Ok(()), |it| it.join().expect("linting does not panic")))
    })
}

fn tests(filters: &[String], every_cli: bool) -> Result<()> {
    let threads = thread::available_parallelism()?.get() * THREADS_PER_CORE;
    let mut tests = linting(&["test", "--frozen", "--workspace", "--tests", "--"]);
    // A failure ends the run, so that its report is the last thing in the log.
    tests.env("RUST_BACKTRACE", "0");
    if every_cli {
        tests.args(["--include-ignored", "--skip", "on_real_docker", "--skip", "packages::"]);
    }
    sealed::run(tests.arg(format!("--test-threads={}", threads.min(8))).args(filters))?;
    web::test(filters)
}

/// With clippy as the compiler of our own crates. `cargo clippy` would go through every dependency a second time.
pub fn linting(args: &[&str]) -> Command {
    let mut command = cargo(args);
    command.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").env("CLIPPY_ARGS", "-Dwarnings");
    command
}
