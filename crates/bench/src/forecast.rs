//! The conflict forecast, over twenty worktrees of a large repository, each with uncommitted changes. The baseline
//! is `git status` in each and one `git merge-tree` for each pair of their branches.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use agentboard_testkit::{PATIENCE, World};
use anyhow::Result;
use serde_json::Value;

use super::figures::{daemon, median, stat};
use super::scale::{scaled, verdict};

const FILES: usize = 10_000;
const BRANCHES: usize = 20;
const GOAL_SECONDS: f64 = 2.0;
const IDLE: Duration = Duration::from_secs(20);

pub fn measure(binary: &Path) -> Result<()> {
    let world = World::new(binary);
    (0..scaled(FILES)).for_each(|at| {
        world.write(format!("shop/src/{}/{at}.txt", at % 400), &format!("{at}\n").repeat(200))
    });
    world.sh("git add . && git commit -qm Files");
    world.ok(&["project", "add", "."]);
    world.ok(&["add", &(1..=BRANCHES).map(|at| format!("echo {at} > README\n")).collect::<String>()]);
    (1..=BRANCHES).for_each(|at| drop(world.ok(&["task", "wait", &format!("SHOP-{at}")])));
    world.sh("/bin/sync");

    let edit = |round: usize, branches: usize| {
        for at in 1..=branches {
            world.write(
                format!(".agentboard/worktrees/shop/SHOP-{at}/src/{round}/{round}.txt"),
                &at.to_string(),
            );
        }
        await_files(&world, branches, &format!("src/{round}/{round}.txt"));
    };
    let all = timed(|round| edit(round, BRANCHES));
    let two = timed(|round| edit(round + 10, 2));
    let cold = median((0..5).map(|_| {
        world.ok(&["daemon", "stop"]);
        let began = Instant::now();
        await_files(&world, BRANCHES, "README");
        began.elapsed().as_secs_f64()
    }));
    let pairs = "for a in ~/.agentboard/worktrees/shop/*; do GIT_OPTIONAL_LOCKS=0 git -C $a status -s; for b in $seen; do \
                 git merge-tree agentboard/${a##*/} agentboard/$b || true; done; seen=\"$seen ${a##*/}\"; done";
    let baseline = timed(|_| drop(world.sh(pairs)));

    // The page faults of a process's children rise with each one that ends.
    let pid = daemon(&world);
    let before = stat(pid)[8].clone();
    std::thread::sleep(IDLE);
    let is_still = stat(pid)[8] == before;

    println!("{:<44}{:>12}{:>12}{:>8}  goal", "", "agentboard", "baseline", "ratio");
    let figures =
        [("All 20 worktrees change (s)", all), ("Two change (s)", two), ("From no daemon (s)", cold)];
    for (what, ours) in figures {
        let missed = if ours > GOAL_SECONDS { "  MISSED" } else { "" };
        println!("{what:<44}{ours:>12.2}{baseline:>12.2}{:>8.2}  <= {GOAL_SECONDS}{missed}", ours / baseline);
    }
    println!(
        "Processes in {} idle seconds: {}",
        IDLE.as_secs(),
        if is_still { "none" } else { "some  MISSED" }
    );
    verdict(is_still && figures.iter().all(|it| it.1 <= GOAL_SECONDS))
}

/// The median of five, in seconds. Each starts once the forecast has rested, which takes longer in a larger repository.
fn timed(mut work: impl FnMut(usize)) -> f64 {
    median((0..5).map(|round| {
        std::thread::sleep(Duration::from_secs(8 + scaled(2) as u64));
        let began = Instant::now();
        work(round);
        began.elapsed().as_secs_f64()
    }))
}

/// Until so many tasks all conflict with each other in this file.
fn await_files(world: &World, tasks: usize, file: &str) {
    let events = world.events();
    let count = || {
        world.call("GET", "/live", Value::Null)["tasks"].to_string().matches(&format!("\"{file}\"")).count()
    };
    while count() < tasks * (tasks - 1) {
        events.recv_timeout(PATIENCE).expect("the forecast comes");
        events.try_iter().for_each(drop);
    }
}
