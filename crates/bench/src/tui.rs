//! The terminal app with 200 running sessions, beside tmux's own tree of as many.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use agentboard_testkit::{Terminal, World};
use anyhow::Result;

use super::figures::{cpu_time, median, milliseconds, timed_row};
use super::scale::{scaled, verdict};

const SESSIONS: usize = 200;
const ROUNDS: usize = 9;
/// Longer than the daemon's heartbeat.
const IDLE: Duration = Duration::from_secs(20);

pub fn measure(binary: &Path) -> Result<()> {
    let world = World::new(binary);
    world.install("tmux");
    for number in 0..scaled(SESSIONS) {
        let (title, group) = (title(number), format!("group {:03}", number / 20));
        world.ok(&["session", "start", "--agent", "shell", "--title", &title, "--group", &group]);
        world.sh(&format!("tmux -L peer new -d -s {title} sh"));
    }
    world.until(&["status"], |tally| tally["idle"] == scaled(SESSIONS));

    let ours = || opened(&world, &["agentboard", "tui"]);
    let theirs = || {
        opened(
            &world,
            &["tmux", "-L", "peer", "attach", "-t", &title(0), ";", "choose-tree", "-s", "-O", "name"],
        )
    };
    let close = || world.sh(&format!("tmux -L peer copy-mode -q -t {}", title(0)));
    let first_frames: Vec<_> =
        (0..ROUNDS).map(|_| (milliseconds(ours), milliseconds(theirs), close())).collect();

    let mut tui = ours();
    let our_keys =
        keys(&mut tui, |screen, title| screen.lines().any(|row| row.starts_with('▌') && row.contains(title)));
    let their_keys = keys(&mut theirs(), |screen, title| screen.contains(&format!("{title} (sort")));
    world.sh("tmux -L peer kill-server");

    println!("{:<44}{:>12}{:>12}{:>8}  goal", "", "agentboard", "tmux", "ratio");
    let (ours, theirs) =
        (median(first_frames.iter().map(|it| it.0)), median(first_frames.iter().map(|it| it.1)));
    let met = [
        timed_row("First frame (ms)", ours, theirs, 100.0),
        timed_row("A key, median (ms)", our_keys[our_keys.len() / 2], their_keys[their_keys.len() / 2], 16.0),
        timed_row(
            "A key, 99th percentile (ms)",
            our_keys[our_keys.len() * 99 / 100],
            their_keys[their_keys.len() * 99 / 100],
            16.0,
        ),
    ];

    while tui.take_output(Instant::now() + Duration::from_secs(1)) {}
    let (cpu, until) = (cpu_time(tui.pid()), Instant::now() + IDLE);
    tui.written.clear();
    while tui.take_output(until) {}
    println!(
        "In {IDLE:?} at rest: {} bytes written, {:.2} s of CPU.",
        tui.written.len(),
        cpu_time(tui.pid()) - cpu
    );
    verdict(met == [true; 3] && tui.written.is_empty())
}

fn title(number: usize) -> String {
    format!("session-{number:04}")
}

/// Once it lists the sessions.
fn opened(world: &World, command: &[&str]) -> Terminal {
    let mut terminal = world.terminal(command);
    terminal.await_text(&title(15));
    terminal
}

/// The time of each press of `j` until the cursor is on the next session, the quickest first.
fn keys(terminal: &mut Terminal, is_on: impl Fn(&str, &str) -> bool) -> Vec<f64> {
    let (mut times, has_groups) = (Vec::new(), terminal.screen().contains("group 0"));
    for number in 0..scaled(SESSIONS) {
        let over_group = has_groups && number % 20 == 0;
        if number > 0 || has_groups {
            times.push(milliseconds(|| {
                terminal.press(if over_group && number > 0 { "jj" } else { "j" });
                terminal.await_screen(|screen| is_on(screen, &title(number)));
            }));
        }
    }
    times.sort_by(f64::total_cmp);
    times
}
