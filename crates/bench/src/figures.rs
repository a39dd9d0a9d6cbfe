//! Reading figures out of `/proc`, and summing them up.

use std::fs;

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn all_processes() -> impl Iterator<Item = u32> {
    fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

pub fn read(pid: u32, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default()).into_owned()
}

/// The fields of `/proc/PID/stat` after the name.
pub fn stat(pid: u32) -> Vec<String> {
    read(pid, "stat").rsplit(')').next().unwrap_or_default().split_whitespace().map(str::to_owned).collect()
}

/// The first number after `label`.
pub fn number(text: &str, label: &str) -> f64 {
    text.split_once(label).and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok()).unwrap_or(0.0)
}

pub fn megabytes(kibibytes: f64) -> f64 {
    kibibytes * 1024.0 / 1e6
}

/// In megabytes.
pub fn memory(pid: u32, file: &str, label: &str) -> f64 {
    megabytes(number(&read(pid, file), label))
}

pub fn peak_memory(pid: u32) -> f64 {
    memory(pid, "status", "VmHWM:")
}

/// In seconds, to a hundredth.
pub fn cpu_time(pid: u32) -> f64 {
    stat(pid)[11..13].iter().flat_map(|ticks| ticks.parse::<f64>()).sum::<f64>() / 100.0
}

pub fn daemon(world: &agentboard_testkit::World) -> u32 {
    world.json(&["daemon", "status"])["pid"].as_u64().expect("the daemon runs") as u32
}

pub fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let began = std::time::Instant::now();
    let _done = work();
    began.elapsed().as_secs_f64() * 1000.0
}

/// Prints a time beside its peer's, and says whether it is within its goal.
pub fn timed_row(what: &str, ours: f64, theirs: f64, most: f64) -> bool {
    let missed = if ours > most { "  MISSED" } else { "" };
    println!("{what:<44}{ours:>12.1}{theirs:>12.1}{:>8.2}  <= {most} ms{missed}", ours / theirs);
    ours <= most
}
