//! Runs libFuzzer on the subjects of `crates/fuzz`. What it has learnt stays in `target/fuzz` for the next time.

use std::{fs, process::Command};

use anyhow::Result;

use crate::{cargo, output, run_each, sealed, target};

pub const SUBJECTS: [&str; 8] =
    ["commands", "flows", "holder", "hooks", "notes", "tasks", "terminal", "todos"];

/// What cargo-fuzz passes, less the sanitizer, which needs a nightly compiler and finds nothing in safe code.
const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

pub fn run(subjects: &[String], seconds: u32) -> Result<()> {
    // With a target named, build scripts are not instrumented.
    let host = output(Command::new("rustc").args(["--print", "host-tuple"]))?.trim().to_owned();
    let mut build =
        cargo(&["build", "--locked", "--profile=fuzz", "--package=agentboard-fuzz", "--features=engine"]);
    crate::run(build.args(["--target", &host]).env("RUSTFLAGS", COVERAGE))?;

    let is_wanted = |subject: &&str| subjects.is_empty() || subjects.iter().any(|wanted| wanted == subject);
    run_each(SUBJECTS.into_iter().filter(is_wanted), |subject| {
        let corpus = target().join("fuzz/corpus").join(subject);
        fs::create_dir_all(&corpus)?;
        let mut fuzzer = Command::new(target().join(&host).join("fuzz/agentboard-fuzz"));
        fuzzer
            .env("SUBJECT", subject)
            .env("CORPUS", &corpus)
            .env("TMPDIR", "/dev/shm")
            .env("RUST_BACKTRACE", "0");
        fuzzer
            .args([format!("-max_total_time={seconds}"), format!("-artifact_prefix={}-", corpus.display())]);
        fuzzer.args(["-max_len=8192", "-timeout=5", "-verbosity=0", "-print_final_stats=1"]);
        sealed::run(fuzzer.arg(corpus))
    })
}
