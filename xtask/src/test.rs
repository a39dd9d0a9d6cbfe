use std::thread;

use agentboard_testkit::{clis_dir, postgres};
use anyhow::Result;

use crate::{cargo, install, install_pinned, root, sealed, web};

/// Most tests wait on other processes, so more of them run at once than there are cores.
const THREADS_PER_CORE: usize = 2;

pub fn run(filters: &[String]) -> Result<()> {
    let has = |program| which::which(program).is_ok();
    install(&[("git", has("git")), ("npm", has("npm"))])?;
    // Installing mostly waits for the network and the disk, so the build goes on meanwhile.
    thread::scope(|scope| {
        let installing = scope.spawn(|| {
            install(&[
                ("git-lfs", has("git-lfs")),
                ("gh", has("gh")),
                ("iproute2", sealed::ip().is_some()),
                ("postgresql", postgres::programs().is_some()),
                ("chromium", web::has_chromium()),
            ])?;
            install_pinned(&root().join("crates/testkit/clis"), &clis_dir())
        });
        let built = crate::run(&mut cargo(&["build", "--locked", "--workspace", "--all-targets"]));
        installing.join().expect("installing does not panic").and(built)
    })?;
    if filters.is_empty() {
        crate::run(&mut cargo(&["fmt", "--all", "--check"]))?;
        crate::run(&mut cargo(&[
            "clippy",
            "--locked",
            "--workspace",
            "--all-targets",
            "--",
            "--deny",
            "warnings",
        ]))?;
        web::lint()?;
    }
    crate::run(&mut cargo(&["test", "--locked", "--workspace", "--no-run"]))?;
    let threads = thread::available_parallelism()?.get() * THREADS_PER_CORE;
    let mut tests = cargo(&["test", "--frozen", "--workspace", "--no-fail-fast", "--"]);
    // A failure ends the run, so that its report is the last thing in the log.
    sealed::run(tests.arg(format!("--test-threads={}", threads.min(8))).args(filters))?;
    web::test(filters)
}
