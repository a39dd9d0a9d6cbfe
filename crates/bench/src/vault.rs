//! A large vault, as an agent meets it through `agentboard mcp`. The baseline is reading each task's file once,
//! which is the least that a board without an index does.

use std::{fs, path::Path, time::Instant};

use agentboard_testkit::{PATIENCE, World};
use anyhow::Result;
use serde_json::{Value, json};

use super::figures::{daemon, memory, peak_memory};
use super::scale::{scaled, verdict};

const CALLS: usize = 200;
const CHANGED: usize = 200;
const TASKS: &str = ".agentboard/vault/projects/big/tasks";

pub fn measure(binary: &Path) -> Result<()> {
    println!("{:<44}{:>12}{:>12}{:>8}  goal", "", "agentboard", "baseline", "ratio");
    let mut met = true;
    for count in [1_000, 10_000].map(scaled) {
        println!("{count} tasks");
        for (what, ours, baseline, most) in figures(binary, count)? {
            let missed = if ours > most { "  MISSED" } else { "" };
            println!("  {what:<42}{ours:>12.1}{baseline:>12.1}{:>8.2}  <= {most}{missed}", ours / baseline);
            met &= ours <= most;
        }
    }
    verdict(met)
}

/// What was measured, ours, the baseline, and the goal.
fn figures(binary: &Path, count: usize) -> Result<[(&'static str, f64, f64, f64); 6]> {
    let world = World::new(binary);
    world.write(".agentboard/vault/projects/big/project.md", "---\nname: Big\nkey: BIG\n---\n");
    let write = |number, title: &str| world.write(format!("{TASKS}/BIG-{number}.md"), &task(number, title));
    (1..=count).for_each(|number| write(number, "Speed up the export for large accounts"));
    world.sh("/bin/sync");
    let mut megabytes = 0.0;
    let read_all = median(5, |_| {
        let files = fs::read_dir(world.path(TASKS)).into_iter().flatten().flatten();
        megabytes = files.flat_map(|file| fs::read(file.path())).map(|bytes| bytes.len() as f64 / 1e6).sum();
    });

    // The first start also copies the binary and makes the journal.
    world.ok(&["daemon", "start"]);
    let mut loads = Vec::new();
    for _ in 0..5 {
        world.ok(&["daemon", "stop"]);
        loads.push(median(1, |_| drop(world.ok(&["task", "next"]))));
    }
    loads.sort_by(f64::total_cmp);

    let mut agent = world.mcp();
    let mut calls = |tool: &str, more: &dyn Fn(usize) -> Value| {
        median(CALLS, |at| {
            let mut arguments = more(at);
            arguments["project"] = "big".into();
            assert!(agent.call(tool, arguments)["id"].is_string());
        })
    };
    let get = calls("get_task", &|at| json!({"id": format!("BIG-{}", 1 + at * count / CALLS)}));
    let next = calls("get_next_task", &|_| json!({}));
    let create = calls("create_task", &|_| json!({"title": "New", "description": "A line or two."}));
    let peak = peak_memory(daemon(&world));
    let mapped = memory(daemon(&world), "status", "RssFile:");
    println!("  Of the daemon's memory, {mapped:.1} MB are mapped from its program and libraries.");

    let (events, began) = (world.events(), Instant::now());
    (1..=CHANGED).for_each(|number| write(number * (count / CHANGED), "Pulled"));
    let writing = began.elapsed();
    loop {
        while !events.recv_timeout(PATIENCE)?.starts_with("data:") {}
        events.try_iter().for_each(drop);
        if world.unparsed("/live").matches(r#""title":"Pulled""#).count() == CHANGED {
            break;
        }
    }
    let shown = (began.elapsed() - writing).as_secs_f64() * 1000.0;
    Ok([
        ("get_task, median (ms)", get, read_all, 10.0),
        ("get_next_task, median (ms)", next, read_all, 10.0),
        ("create_task, median (ms)", create, read_all, 10.0),
        ("From no daemon to the next task (ms)", loads[2], read_all, 1000.0),
        ("The daemon's peak memory (MB)", peak, megabytes, 60.0),
        ("200 changed files reach a client (ms)", shown, read_all, 1000.0),
    ])
}

/// In milliseconds.
fn median(times: usize, mut work: impl FnMut(usize)) -> f64 {
    let timed = |at| {
        let began = Instant::now();
        work(at);
        began.elapsed().as_secs_f64() * 1000.0
    };
    super::figures::median((0..times).map(timed))
}

/// Half are finished, a third are subtasks, and some wait for another, are flagged, or link to a note.
fn task(number: usize, title: &str) -> String {
    let status = ["done", "backlog", "done", "todo", "done", "in_progress", "done", "backlog"][number % 8];
    let parent = if number % 3 == 2 { format!("BIG-{}", number - 1) } else { "null".into() };
    let waits = if number % 7 == 6 { format!("\n  - BIG-{}", number - 2) } else { " []".into() };
    let link = if number.is_multiple_of(5) { "See [[exports]]. " } else { "" };
    let text = format!(
        "{link}{}\n\n```text\nerror: timed out\n```",
        "The café's export pauses, and then comes back empty. ".repeat(7)
    );
    let (time, order, blocked) = ("2026-01-05T09:00:00.000Z", number * 10, number % 20 == 1);
    let comments = format!("### {time} — agent\n{text}\n\n").repeat(number % 4);
    format!(
        "---\nid: BIG-{number}\ntitle: {title}\nstatus: {status}\npriority: medium\nassignee: agent\nparent: {parent}\n\
         order: {order}\nblockedBy:{waits}\nlabels:\n  - api\ncreated: '{time}'\nupdated: '{time}'\nversion: 1\n\
         blocked: {blocked}\n---\n## Description\n{text}\n\n## Updates\n### v1 — {time} — human\nSummary: Task created.\n\n\
         Task text at this point:\n{text}\n\n## Comments\n{comments}## Activity\n### {time} — agent\n\
         Status changed: backlog → {status}\n\n## Subtasks\n"
    )
}
