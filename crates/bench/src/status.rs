//! How soon a client hears of a change of state. A script stands in for Claude Code, so that only our own
//! part is timed.

use std::{
    fs::File,
    io::{BufRead, BufReader, Write},
    path::Path,
    thread::sleep,
    time::{Duration, Instant},
};

use agentboard_testkit::{PATIENCE, World};
use anyhow::Result;

use super::scale::{scaled, verdict};

const HOOKS: usize = 500;
const INTERRUPTS: usize = 20;
/// Other sessions, which are idle.
const BYSTANDERS: usize = 20;

/// For each line of `~/orders` it sends that hook, or shows its composer at rest.
const AGENT: &str = r#"draw() { printf '\033[2J\033[H%s\n────\n❯ \n────\n' "$1"; }
exec 3< ~/orders 4> ~/done
while read -r event <&3; do
  case $event in
    interrupt) draw Interrupted ;;
    *) draw 'esc to interrupt'; echo "{\"hook_event_name\": \"$event\"}" | agentboard hook ;;
  esac
  [ "$event" != Stop ] || draw Done
  echo >&4
done"#;

pub fn measure(binary: &Path) -> Result<()> {
    let world = World::new(binary);
    world.script("bin/claude", AGENT);
    (0..scaled(BYSTANDERS)).for_each(|_| drop(world.ok(&["session", "start", "--agent", "shell"])));
    world.until(&["status"], |tally| tally["idle"] == scaled(BYSTANDERS));
    world.sh("mkfifo ~/orders ~/done");
    world.ok(&["session", "start", "--agent", "claude"]);
    let mut orders = File::options().write(true).open(world.path("orders"))?;
    let (mut done, events) = (BufReader::new(File::open(world.path("done"))?).lines(), world.events());
    // Milliseconds until a client has heard of the state, and until the agent has done its part.
    let mut change = |order: &str, state: &str| -> Result<[f64; 2]> {
        sleep(Duration::from_millis(20));
        events.try_iter().for_each(drop);
        let began = Instant::now();
        writeln!(orders, "{order}")?;
        done.next().transpose()?;
        let own_part = began.elapsed();
        while !events.recv_timeout(PATIENCE)?.contains(&format!(r#""state":"{state}""#)) {}
        Ok([began.elapsed(), own_part].map(|time| time.as_secs_f64() * 1000.0))
    };

    let (mut hooks, mut interrupts) = (Vec::new(), Vec::new());
    for _ in 0..HOOKS / 2 {
        hooks.extend([change("UserPromptSubmit", "working")?, change("Stop", "idle")?]);
    }
    for _ in 0..INTERRUPTS {
        change("UserPromptSubmit", "working")?;
        interrupts.push(change("interrupt", "idle")?[0]);
    }
    let [heard, baseline] = [0, 1].map(|side| p99(hooks.iter().map(|times| times[side]).collect()));
    let seen = p99(interrupts);
    println!("{:<44}{:>12}{:>12}{:>8}  goal", "", "agentboard", "baseline", "ratio");
    for (what, ours, baseline, most) in [
        ("A hook reaches a client, p99 (ms)", heard, baseline, 50.0),
        ("A change on the screen alone, worst (ms)", seen, heard, 2000.0),
    ] {
        let missed = if ours > most { "  MISSED" } else { "" };
        println!("{what:<44}{ours:>12.1}{baseline:>12.1}{:>8.1}  <= {most}{missed}", ours / baseline);
    }
    verdict(heard <= 50.0 && seen <= 2000.0)
}

fn p99(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() * 99).div_ceil(100) - 1]
}
