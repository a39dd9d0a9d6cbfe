//! What must hold at the end of the day. It is read from git, the files and the system, and not from the board alone.

use std::{collections::HashSet, fs, path::Path, time::Duration};

use agentboard_model::{Phase, Task};
use agentboard_testkit::World;

use crate::{
    day::Day,
    person::{has_ended, phase},
    plan::{PROJECTS, SQUASHING},
    processes::{self, Role},
};

/// How much the daemon may grow in the calm: by a share, and by megabytes.
const FLAT: (f64, f64) = (1.25, 5.0);
/// The calm of a day with fewer tasks is over before a daemon that has just started is warm.
const MEMORY_COUNTS_FROM: usize = 50;

/// Returns the faults.
pub fn run(day: &Day, memory: &[f64]) -> Vec<String> {
    let Some(board) = day.board() else { return vec!["The board cannot be read.".into()] };
    let mut faults = Vec::from_iter(board.iter().filter_map(|task| outcome(day, task)));
    for project in PROJECTS {
        let tasks = Vec::from_iter(board.iter().filter(|task| task.project == project));
        faults.extend([moves(&day.world, project, &tasks), losses(day, project, &tasks)].concat());
    }
    if day.tasks.len() >= MEMORY_COUNTS_FROM {
        faults.extend(growth(memory));
    }
    // Tidying up would hide what has gone wrong.
    if faults.is_empty() { leaks(day, &board) } else { faults }
}

fn growth(memory: &[f64]) -> Option<String> {
    match trend(memory) {
        Some((early, late)) => (late > early * FLAT.0 + FLAT.1).then(|| "The daemon has grown.".into()),
        None => Some("The calm was too short to watch the daemon's memory.".into()),
    }
}

/// The medians of the first and the last third.
pub fn trend(samples: &[f64]) -> Option<(f64, f64)> {
    let median = |part: &[f64]| {
        let mut part = part.to_vec();
        part.sort_by(f64::total_cmp);
        part.get(part.len() / 2).copied()
    };
    median(&samples[..samples.len() / 3]).zip(median(&samples[samples.len() - samples.len() / 3..]))
}

fn outcome(day: &Day, task: &Task) -> Option<String> {
    let (id, run) = (&task.fields.id, task.run.as_ref());
    if !has_ended(day, task) {
        return Some(format!("{id} is {:?}: {}", phase(task), task.reason));
    } else if phase(task) == Some(Phase::Landed) {
        let file = day.world.read(format!(".agentboard/vault/projects/{}/tasks/{id}.md", task.project));
        let times = file.matches("Merged into main").count();
        return (times != 1 || !file.contains("status: done"))
            .then(|| format!("{id} has landed, and its file says so {times} times."));
    }
    let is_broken = run.and_then(|run| run.worktree.as_ref()).is_some_and(|it| it.join("broken").exists());
    (!is_broken || !task.reason.contains("check"))
        .then(|| format!("{id} does not say truly why: {}", task.reason))
}

/// The target has moved once for each task that landed, and always to what passes the check.
fn moves(world: &World, project: &str, tasks: &[&Task]) -> Vec<String> {
    let log = world.sh(&format!("cd ~/{project}; git fsck --no-dangling; git log -g --format='%H %gs' main | grep -v ' commit' | cut -c1-40"));
    let (mut moves, mut faults) = (Vec::from_iter(log.lines()), Vec::new());
    let mut landed = Vec::from_iter(tasks.iter().filter_map(|task| task.run.as_ref()?.landed.as_deref()));
    world.sh(&format!("git clone -q ~/{project} ~/audit-{project}"));
    for commit in &moves {
        let check = format!(
            "cd ~/audit-{project}; git checkout -q {commit}; sh check && git merge-base --is-ancestor HEAD main || echo no"
        );
        faults.extend(
            (!world.sh(&check).is_empty())
                .then(|| format!("{project} was moved to {commit}, which fails or is gone.")),
        );
    }
    moves.sort_unstable();
    landed.sort_unstable();
    faults.extend(
        (moves != landed)
            .then(|| format!("{project} moved {} times for {} tasks.", moves.len(), landed.len())),
    );
    let changes = world.sh(&format!("cd ~/{project}; git status --short"));
    faults
        .into_iter()
        .chain((!changes.is_empty()).then(|| format!("The checkout of {project} has changes: {changes}")))
        .collect()
}

/// What a task's agent made is on the target if the task has landed, and otherwise in its worktree.
fn losses(day: &Day, project: &str, tasks: &[&Task]) -> Vec<String> {
    let (checkout, mut faults) = (day.world.path(project), Vec::new());
    let place = |id: &str| -> Option<&Path> {
        let run = tasks.iter().find(|task| task.fields.id.as_str() == id)?.run.as_ref()?;
        Some(run.worktree.as_deref().filter(|_| run.phase != Phase::Landed).unwrap_or(&checkout))
    };
    for (task, name) in day.noted("files") {
        let holds = |place: &Path| {
            fs::read_to_string(place.join("made").join(&name)).is_ok_and(|it| it.trim() == name)
        };
        faults.extend(
            place(&task).filter(|it| !holds(it)).map(|it| format!("made/{name} is not in {}.", it.display())),
        );
    }
    let history = day.world.sh(&format!("git -C ~/{project} rev-list --all"));
    let history = HashSet::<&str>::from_iter(history.lines());
    let lost = day
        .noted("commits")
        .into_iter()
        .filter(|(task, commit)| place(task).is_some() && !history.contains(&**commit));
    faults.extend(
        lost.filter(|_| project != SQUASHING).map(|(task, commit)| format!("{task} has lost {commit}.")),
    );
    faults
}

/// Once what cannot pass is discarded, nothing is left but the daemon.
fn leaks(day: &Day, board: &[Task]) -> Vec<String> {
    let world = &day.world;
    for task in board.iter().filter(|task| phase(task) != Some(Phase::Landed)) {
        world.ok(&["task", "discard", task.fields.id.as_str()]);
    }
    let ports = [&world.api().0, &day.model.url]
        .map(|url| url.rsplit(':').next().and_then(|it| it.parse::<u16>().ok()));
    let left = || {
        let strays = processes::of(world).into_iter().filter(|it| it.role != Role::Daemon);
        let mut left = Vec::from_iter(strays.map(|it| format!("A process is left: {}", it.command)));
        let things = format!(
            "ls -d ~/.agentboard/worktrees/*/* ~/.agentboard/sockets/* 2>/dev/null || true; for it in {}; do git -C ~/$it worktree list | tail -n +2; done",
            PROJECTS.join(" ")
        );
        left.extend(world.sh(&things).lines().map(|thing| format!("This is left: {thing}")));
        let taken = listeners()
            .into_iter()
            .filter(|port| (20000..32000).contains(port) && !ports.contains(&Some(*port)));
        left.into_iter()
            .chain(taken.map(|port| format!("The port {port} is still open.")))
            .collect::<Vec<_>>()
    };
    // Removing a worktree goes on after its task has landed.
    let events = world.events();
    while !left().is_empty() && events.recv_timeout(Duration::from_secs(15)).is_ok() {}
    let left = left();
    // A landed task's branch stays until then.
    world.ok(&["clean", "--yes"]);
    let branches =
        PROJECTS.map(|it| world.sh(&format!("git -C ~/{it} branch --list 'agentboard/*'"))).concat();
    left.into_iter().chain(branches.split_whitespace().map(|it| format!("`clean` has left {it}."))).collect()
}

fn listeners() -> Vec<u16> {
    const LISTENING: &str = "0A";
    let port = |line: &str| {
        let fields = Vec::from_iter(line.split_whitespace());
        u16::from_str_radix(fields.get(1)?.rsplit(':').next()?, 16)
            .ok()
            .filter(|_| fields.get(3) == Some(&LISTENING))
    };
    fs::read_to_string("/proc/net/tcp").unwrap_or_default().lines().filter_map(port).collect()
}
