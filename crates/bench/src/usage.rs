//! Reading a gigabyte of Claude Code's logs, beside ccusage on the same files.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
};

use agentboard_testkit::World;
use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::figures::{cpu_time, daemon, median, megabytes, peak_memory};
use super::scale::{json_line, scaled, verdict};

const BYTES: usize = 1_000_000_000;
const RESPONSES_PER_LOG: usize = 150;
const ROUNDS: usize = 5;

/// What one side took, and the four kinds of token that it found.
struct Scan {
    cpu: f64,
    memory: f64,
    tokens: [Value; 4],
}

pub fn measure(binary: &Path, peers: &Path) -> Result<()> {
    let world = World::new(binary);
    world.install("time");
    world.sh(&format!(
        "cp {}/node_modules/@ccusage/*/bin/ccusage ~/bin; chmod +x ~/bin/ccusage",
        peers.display()
    ));
    let responses = write_logs(&world);
    world.sh("/bin/sync");
    println!("{}, {responses} responses\n", world.sh("ccusage --version"));

    let rounds = (0..ROUNDS).map(|_| Ok([ours(&world), theirs(&world)?])).collect::<Result<Vec<_>>>()?;
    let [our_tokens, their_tokens] = rounds[0].each_ref().map(|scan| &scan.tokens);
    ensure!(our_tokens == their_tokens, "the totals differ: {our_tokens:?} and {their_tokens:?}");

    println!("{:<44}{:>12}{:>12}{:>8}  goal", "", "agentboard", "ccusage", "ratio");
    let mut met = true;
    let mut row = |what: &str, [ours, theirs]: [f64; 2], most: f64| {
        let missed = if ours > theirs * most { "  MISSED" } else { "" };
        println!("{what:<44}{ours:>12.2}{theirs:>12.2}{:>8.2}  ratio <= {most:.2}{missed}", ours / theirs);
        met &= missed.is_empty();
    };
    let both =
        |figure: fn(&Scan) -> f64| [0, 1].map(|side| median(rounds.iter().map(|it| figure(&it[side]))));
    row("CPU of the first scan (s)", both(|scan| scan.cpu), 0.5);
    row("Peak memory (MB)", both(|scan| scan.memory), 1.0 / 3.0);

    world.ok(&["daemon", "stop"]);
    let more = exchange(0, responses);
    File::options().append(true).open(world.path(log(0)))?.write_all(more.as_bytes())?;
    let read = world.json(&["usage"])["bytesRead"].take();
    println!("After a restart, {read} bytes were read for {} appended.", more.len());
    row("CPU of that restart and report (s)", [cpu_time(daemon(&world)), both(|scan| scan.cpu)[1]], 0.5);
    verdict(met && read == more.len())
}

/// The daemon's whole life, from an empty journal.
fn ours(world: &World) -> Scan {
    world.ok(&["daemon", "stop"]);
    world.sh("rm -f ~/.agentboard/journal.db*");
    let (total, pid) = (world.json(&["usage"])["total"].take(), daemon(world));
    let tokens =
        ["inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens"].map(|it| total[it].clone());
    Scan { cpu: cpu_time(pid), memory: peak_memory(pid), tokens }
}

fn theirs(world: &World) -> Result<Scan> {
    let report = world.sh("env time -o ~/taken -f '[%U, %S, %M]' ccusage claude daily --json --offline");
    let total = serde_json::from_str::<Value>(&report)?["totals"].take();
    let [user, system, kibibytes]: [f64; 3] = serde_json::from_slice(&fs::read(world.path("taken"))?)?;
    let tokens =
        ["inputTokens", "cacheReadTokens", "cacheCreationTokens", "outputTokens"].map(|it| total[it].clone());
    Ok(Scan { cpu: user + system, memory: megabytes(kibibytes), tokens })
}

/// Returns how many responses they hold.
fn write_logs(world: &World) -> usize {
    let (mut bytes, mut session) = (0, 0);
    while bytes < scaled(BYTES) {
        let numbers = session * RESPONSES_PER_LOG..(session + 1) * RESPONSES_PER_LOG;
        let text: String = numbers.map(|number| exchange(session, number)).collect();
        world.write(log(session), &text);
        (bytes, session) = (bytes + text.len(), session + 1);
    }
    session * RESPONSES_PER_LOG
}

fn log(session: usize) -> String {
    format!(".claude/projects/-code-app{}/{session:08}-0000-4000-8000-000000000000.jsonl", session % 20)
}

/// One response, in a line for each of its one to three blocks, and its tool's result of up to 4 KB.
fn exchange(session: usize, number: usize) -> String {
    let code = |lines| "    let total = format!(\"{} é\", items.len());\n".repeat(lines);
    let line = |kind, message, more: (&str, Value)| {
        let time =
            format!("2026-{:02}-{:02}T10:{:02}:00.000Z", 1 + session % 12, 1 + session % 28, number % 60);
        let entry = json!({
            "parentUuid": format!("{number:036}"), "isSidechain": false, "type": kind, "message": message,
            "timestamp": time, "cwd": format!("/code/app{}", session % 20), "version": "2.1.0", "gitBranch": "main",
            "sessionId": format!("{session:08}-0000-4000-8000-000000000000"), more.0: more.1,
        });
        json_line(&entry)
    };
    let usage = json!({
        "input_tokens": 3 + number % 50, "cache_read_input_tokens": 20_000 + number % 90_000,
        "cache_creation_input_tokens": number % 3000, "output_tokens": 50 + number % 700, "service_tier": "standard",
    });
    let response = json!({
        "id": format!("msg_{number:024}"), "type": "message", "role": "assistant", "model": "claude-sonnet-4-5",
        "content": [{"type": "text", "text": code(1 + number % 17)}], "stop_reason": "tool_use", "usage": usage,
    });
    let output = code(1 + number * 7 % 83);
    let result = json!({"role": "user", "content": [{"type": "tool_result", "content": output}]});
    line("assistant", response, ("requestId", format!("req_{number:024}").into())).repeat(1 + number % 3)
        + &line("user", result, ("toolUseResult", json!({"stdout": output})))
}
