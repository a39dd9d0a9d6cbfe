//! Searching a gigabyte of Claude Code's conversations, beside grep on the same files.

use std::path::Path;

use agentboard_testkit::World;
use anyhow::{Result, ensure};
use serde_json::json;

use super::figures::{daemon, median, milliseconds, peak_memory, timed_row};
use super::scale::{json_line, scaled, verdict};

const BYTES: usize = 1_000_000_000;
const EXCHANGES_PER_LOG: usize = 150;
const VOCABULARY: f64 = 200_000.0;
const ROUNDS: usize = 5;

/// Made-up words that are as unevenly common as real ones: the nth comes a nth as often as the first.
struct Prose(u64);

impl Prose {
    fn words(&mut self, count: usize) -> String {
        let mut next = || {
            self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            word(VOCABULARY.powf((self.0 >> 11) as f64 / (1_u64 << 53) as f64) as usize)
        };
        (0..count).map(|_| next()).collect::<Vec<_>>().join(" ")
    }
}

fn word(rank: usize) -> String {
    let syllable = |at: usize| [b"bdfgklmnprstvz"[at % 14] as char, b"aeiou"[at / 14 % 5] as char];
    std::iter::successors(Some(rank), |rest| Some(rest / 70).filter(|rest| *rest > 0))
        .flat_map(syllable)
        .collect()
}

pub fn measure(binary: &Path) -> Result<()> {
    let world = World::new(binary);
    let (logs, said) = write_logs(&world);
    world.sh("/bin/sync");
    let indexing =
        milliseconds(|| while world.call("GET", "/conversations?text=x", json!(null))["unread"] != 0 {});
    let size = world.sh("cat ~/.agentboard/index/* | wc -c").parse::<usize>()? / 1_000_000;
    println!("{logs} conversations, with {} MB of messages.", said / 1_000_000);
    println!(
        "Indexing took {:.0} s and {:.0} MB of memory; the index has {size} MB.\n",
        indexing / 1000.0,
        peak_memory(daemon(&world))
    );

    println!("{:<44}{:>12}{:>12}{:>8}  goal", "", "agentboard", "grep", "ratio");
    let mut met = true;
    for (what, text, is_there) in [
        ("A rare word", word(150_000), true),
        ("A word that is nowhere", "xylophone".into(), false),
        ("The commonest word", word(1), true),
        ("Two common words and a rare one", format!("{} {} {}", word(1), word(2), word(20_000)), true),
        ("A phrase of common words", format!("\"{} {} {}\"", word(3), word(1), word(2)), true),
        ("The first three letters of a word", word(5000)[..3].into(), true),
    ] {
        ensure!(
            (world.json(&["conversation", "search", &text]) != json!([])) == is_there,
            "wrong hits for {text}"
        );
        let ours = median((0..ROUNDS).map(|_| milliseconds(|| world.ok(&["conversation", "search", &text]))));
        let last = text.trim_matches('"').rsplit(' ').next().unwrap_or_default();
        let theirs = median(
            (0..ROUNDS).map(|_| milliseconds(|| world.sh(&format!("grep -rcF {last} ~/.claude | wc -l")))),
        );
        met &= timed_row(&format!("{what} (ms)"), ours, theirs, 100.0);
    }
    verdict(met)
}

/// Returns how many there are, and how many of their bytes are messages. The rest is tools' results and framing.
fn write_logs(world: &World) -> (usize, usize) {
    let (mut prose, mut bytes, mut said, mut session) = (Prose(1), 0, 0, 0);
    let output = prose.words(900);
    while bytes < scaled(BYTES) {
        let (id, mut log) = (format!("{session:08}-0000-4000-8000-000000000000"), String::new());
        for number in 0..EXCHANGES_PER_LOG {
            let (asked, answered) = (prose.words(5 + number % 60), prose.words(20 + number * 7 % 300));
            said += asked.len() + answered.len();
            let time = format!(
                "2026-{:02}-{:02}T10:{:02}:00.000Z",
                1 + session % 12,
                1 + session % 28,
                number * 60 / EXCHANGES_PER_LOG
            );
            let result =
                json!([{"type": "tool_result", "content": output[..output.len() * (1 + number % 10) / 10]}]);
            for (kind, content) in [
                ("user", json!(asked)),
                ("assistant", json!([{"type": "text", "text": answered}])),
                ("user", result),
            ] {
                let message = json!({"role": kind, "content": content});
                log += &json_line(
                    &json!({"type": kind, "message": message, "timestamp": time, "cwd": "/code/app", "sessionId": id}),
                );
            }
        }
        world.write(format!(".claude/projects/-code-app{}/{id}.jsonl", session % 20), &log);
        (bytes, session) = (bytes + log.len(), session + 1);
    }
    (session, said)
}
