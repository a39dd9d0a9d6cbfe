//! Sessions against tmux, measured in the same run, on the same machine.
//!
//! Each side is charged for its own processes only: tmux's server, or the daemon and its holders. The
//! programs inside the sessions are the same on both sides.

use std::{
    collections::{HashMap, HashSet},
    fmt::Write,
    fs,
    path::Path,
    thread::sleep,
    time::{Duration, Instant},
};

use agentboard_testkit::{PATIENCE, Terminal, World};
use anyhow::Result;

use super::figures::{all_processes, cpu_time, median, memory, number, read, stat};
use super::scale::{scaled, verdict};

const FLOOD_BYTES: usize = 100_000_000;
const FLOODS: usize = 5;
const KEYS: usize = 1000;
const SESSIONS: usize = 50;
const LINES: usize = 10_000;
const IDLE: Duration = Duration::from_secs(30);

pub fn measure(binary: &Path) -> Result<()> {
    let both = || [Peer::new(binary, false), Peer::new(binary, true)];
    println!(
        "{}, {} cores\n",
        Peer::new(binary, true).world.sh("tmux -V"),
        std::thread::available_parallelism()?
    );
    println!("{:<44}{:>12}{:>12}{:>8}  goal", "", "agentboard", "tmux", "ratio");
    let mut met = true;
    let mut row = |what: &str, [ours, theirs]: [f64; 2], goal: &str, reached: bool| {
        let ratio = if theirs > 0.0 { format!("{:.2}", ours / theirs) } else { "-".into() };
        println!(
            "{what:<44}{ours:>12.3}{theirs:>12.3}{ratio:>8}  {goal}{}",
            if reached { "" } else { "  MISSED" }
        );
        met &= reached;
    };

    let cpu = flood(&both());
    row(
        &format!("CPU for {} MB of coloured output (s)", scaled(FLOOD_BYTES) / 1_000_000),
        cpu,
        "ratio <= 0.5",
        cpu[0] <= cpu[1] / 2.0,
    );

    let echo = echo(&both());
    row("Echo of a key, median (ms)", echo, "ratio <= 1", echo[0] <= echo[1]);

    let [ours, theirs] = both().map(|peer| peer.idle());
    let (memory, cpu, forks) = ([ours[0], theirs[0]], [ours[1], theirs[1]], [ours[2], theirs[2]]);
    row(
        &format!("Memory of {} sessions (MB)", scaled(SESSIONS)),
        memory,
        "ratio <= 0.5",
        memory[0] <= memory[1] / 2.0,
    );
    row("Their CPU while idle (% of a core)", cpu, "< 0.2", cpu[0] < 0.2);
    row("Processes started while idle", forks, "0", forks[0] == 0.0);
    verdict(met)
}

struct Peer {
    world: World,
    is_tmux: bool,
}

impl Peer {
    fn new(binary: &Path, is_tmux: bool) -> Self {
        let world = World::new(binary);
        world.install("tmux");
        world.write(
            ".tmux.conf",
            &format!("set -g history-limit {LINES}\nset -g status off\nset -g exit-empty off\n"),
        );
        world.sh(if is_tmux { "tmux start-server" } else { "agentboard daemon start" });
        Self { world, is_tmux }
    }

    /// Starts a session of 120 by 40 that runs a shell line, and returns its name.
    fn start(&self, line: &str) -> String {
        if self.is_tmux {
            return self.world.sh(&format!("tmux new-session -d -P -x 120 -y 40 sh -c '{line}'"));
        }
        let name = format!("a{}", &agentboard_os::digest(line)[..8]);
        if !self.world.read(".agentboard/config.toml").contains(&name) {
            self.world.configure(&format!("[agents.{name}]\ncommand = ['sh', '-c', '{line}']"));
        }
        self.world.ok(&["session", "start", "--agent", &name]).trim().to_owned()
    }

    /// The CPU seconds for one flood, with no viewer.
    fn flood(&self) -> f64 {
        self.start("gate go; cat ~/flood; gate done; exec cat");
        let go = self.world.reached("go");
        self.cpu_seconds(|| {
            go.open();
            self.world.reached("done").open();
            // What is still in the terminal's buffer is part of the cost.
            sleep(Duration::from_millis(500));
        })
    }

    fn viewer(&self) -> Terminal {
        let session = self.start("stty raw -echo; printf ready; exec cat");
        let mut viewer = match self.is_tmux {
            true => self.world.terminal(&["tmux", "attach", "-t", &session]),
            false => self.world.attach(&session),
        };
        viewer.await_text("ready");
        viewer
    }

    /// Megabytes (PSS), percent of a core, and processes started.
    fn idle(&self) -> [f64; 3] {
        self.world.write("lines", &coloured_lines(usize::MAX, LINES));
        for _ in 0..scaled(SESSIONS) {
            self.start("cat ~/lines; gate printed; exec cat");
            self.world.reached("printed").open();
        }
        sleep(Duration::from_secs(5));
        let children = self.children();
        let cpu = self.cpu_seconds(|| sleep(IDLE)) / IDLE.as_secs_f64() * 100.0;
        let started = self.children().difference(&children).count();
        let pss = |pid: &u32| memory(*pid, "smaps_rollup", "Pss:");
        [self.processes().iter().map(pss).sum(), cpu, started as f64]
    }

    /// The CPU seconds that its processes use while `work` runs.
    fn cpu_seconds(&self, work: impl FnOnce()) -> f64 {
        let threads = |pid: u32| fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        let sample = || {
            let nanoseconds = |thread: fs::DirEntry| {
                (
                    thread.path(),
                    number(&fs::read_to_string(thread.path().join("schedstat")).unwrap_or_default(), ""),
                )
            };
            let own = self.processes().into_iter();
            (
                own.clone().flat_map(threads).map(nanoseconds).collect::<HashMap<_, _>>(),
                own.map(cpu_time).sum::<f64>(),
            )
        };
        let before = sample();
        work();
        let after = sample();
        let exact: f64 =
            after.0.iter().map(|(thread, spent)| spent - before.0.get(thread).unwrap_or(&0.0)).sum();
        // Threads that have ended are only in the coarser count.
        (exact / 1e9).max(after.1 - before.1)
    }

    /// Differs after any child was started: a living one is listed, and an ended one adds its page faults.
    fn children(&self) -> HashSet<String> {
        let own = self.processes();
        let living = all_processes().filter(|pid| {
            stat(*pid).get(1).is_some_and(|parent| own.iter().any(|it| it.to_string() == *parent))
        });
        living
            .map(|pid| pid.to_string())
            .chain(own.iter().map(|pid| format!("{pid}: {}", stat(*pid)[8])))
            .collect()
    }

    fn processes(&self) -> Vec<u32> {
        let home = format!("HOME={}", self.world.path("").display());
        let name = if self.is_tmux { "tmux" } else { "agentboard" };
        let is_ours = |pid: &u32| {
            read(*pid, "comm").starts_with(name) && read(*pid, "environ").split('\0').any(|it| it == home)
        };
        all_processes().filter(is_ours).collect()
    }
}

/// The median of several floods. The sides take turns, so that both meet the same machine.
fn flood(peers: &[Peer; 2]) -> [f64; 2] {
    peers.iter().for_each(|peer| peer.world.write("flood", &coloured_lines(scaled(FLOOD_BYTES), usize::MAX)));
    let rounds: Vec<[f64; 2]> = (0..FLOODS).map(|_| peers.each_ref().map(Peer::flood)).collect();
    [0, 1].map(|side| median(rounds.iter().map(|round| round[side])))
}

/// The median milliseconds from a key to its echo in an attached terminal. The sides take turns, at a
/// typist's pace, so that both meet the same machine.
fn echo(peers: &[Peer; 2]) -> [f64; 2] {
    let mut viewers = peers.each_ref().map(|peer| (peer.viewer(), Vec::new()));
    for key in ('a'..='z').cycle().take(KEYS) {
        for (viewer, times) in &mut viewers {
            while viewer.take_output(Instant::now() + Duration::from_millis(10)) {}
            let pressed = Instant::now();
            viewer.press(key.encode_utf8(&mut [0; 4]));
            assert!(viewer.take_output(pressed + PATIENCE), "no echo came");
            times.push(pressed.elapsed().as_secs_f64() * 1000.0);
        }
    }
    viewers.map(|(_, times)| median(times.into_iter()))
}

/// Lines of about 70 visible characters in three colours, up to either limit.
fn coloured_lines(bytes: usize, lines: usize) -> String {
    let mut text = String::new();
    for n in 0..lines {
        let (colour, shade) = (31 + n % 6, n % 256);
        let _ = writeln!(
            text,
            "\x1b[1;{colour}m{n:08}\x1b[0m compiling \x1b[38;5;{shade}msrc/module/file.rs\x1b[0m with the usual flags, and no warnings"
        );
        if text.len() >= bytes {
            break;
        }
    }
    text
}
