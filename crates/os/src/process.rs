//! Finding and ending processes.

use std::{
    collections::HashMap,
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, WaitOptions, kill_process};
use sysinfo::{Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

/// How long a process gets to end by itself before it is killed.
const GRACE: Duration = Duration::from_secs(3);
/// A process that survives SIGKILL this long belongs to another user or is stuck in the kernel.
const GIVE_UP: Duration = Duration::from_secs(10);

pub fn parent_id() -> u32 {
    std::os::unix::process::parent_id()
}

pub fn is_alive(id: u32) -> bool {
    Pid::from_raw(id.cast_signed()).is_some_and(|pid| rustix::process::test_kill_process(pid).is_ok())
}

/// Makes this process the parent of every descendant that loses its own, so that none can slip away.
pub fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    Ok(())
}

#[derive(Debug, Clone, Copy)]
pub enum Ended {
    Code(u32),
    Signal(i32),
}

/// Waits for one child, and meanwhile collects any adopted ones that end.
pub fn wait_for_child(id: u32) -> io::Result<Ended> {
    loop {
        let ended = rustix::io::retry_on_intr(|| rustix::process::wait(WaitOptions::empty()))?;
        if let Some((_, status)) = ended.filter(|(pid, _)| pid.as_raw_pid().cast_unsigned() == id) {
            let code = || Ended::Code(status.exit_status().unwrap_or(1).cast_unsigned());
            return Ok(status.terminating_signal().map_or_else(code, Ended::Signal));
        }
    }
}

/// Replaces this process with another program. It returns only if that fails.
pub fn become_program(command: &[String]) -> io::Error {
    match command.split_first() {
        Some((program, args)) => become_command(std::process::Command::new(program).args(args)),
        None => io::ErrorKind::InvalidInput.into(),
    }
}

pub fn become_command(command: &mut std::process::Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

/// Keeps this process and its descendants to so many processors, and each of them to so much memory.
pub fn limit(cpus: Option<u32>, bytes: Option<u64>) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if let Some(count) = cpus {
        use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
        let (present, mut wanted) = (sched_getaffinity(None)?, CpuSet::new());
        let mut all = Vec::from_iter((0..CpuSet::MAX_CPU).filter(|cpu| present.is_set(*cpu)));
        // Others that are limited should not all get the same ones.
        let first = crate::short_digest(crate::random_hex(4)) as usize % all.len();
        all.rotate_left(first);
        all.into_iter().take(count as usize).for_each(|cpu| wanted.set(cpu));
        sched_setaffinity(None, &wanted)?;
    }
    let limit = rustix::process::Rlimit { current: bytes, maximum: bytes };
    Ok(bytes.map_or(Ok(()), |_| rustix::process::setrlimit(rustix::process::Resource::Data, limit))?)
}

/// Ends every descendant of this process, except programs under `spared` and their descendants. The child
/// `program` is never spared.
pub fn end_descendants(program: u32, spared: &Path) {
    let is_spared =
        |it: &Process| it.pid().as_u32() != program && it.exe().is_some_and(|exe| exe.starts_with(spared));
    end(|| {
        let system = look(ProcessRefreshKind::nothing().with_exe(UpdateKind::Always));
        let mut children: HashMap<u32, Vec<&Process>> = HashMap::new();
        for process in living(&system).filter(|it| !is_spared(it)) {
            children.entry(process.parent().map_or(0, sysinfo::Pid::as_u32)).or_default().push(process);
        }
        let (mut found, mut parents) = (Vec::new(), vec![std::process::id()]);
        while let Some(parent) = parents.pop() {
            let ids =
                children.remove(&parent).unwrap_or_default().into_iter().map(|child| child.pid().as_u32());
            parents.extend(ids.inspect(|id| found.push(*id)));
        }
        found
    });
}

/// Ends every process whose environment has this `NAME=VALUE`.
pub fn end_marked(mark: &OsStr) {
    end(|| {
        let system = look(ProcessRefreshKind::nothing().with_environ(UpdateKind::Always));
        let marked = living(&system).filter(|process| process.environ().iter().any(|entry| entry == mark));
        marked.map(|process| process.pid().as_u32()).collect()
    });
}

/// The id and name of a process whose current folder is inside `dir`, if there is one.
pub fn working_in(dir: &Path) -> Option<(u32, String)> {
    let system = look(ProcessRefreshKind::nothing().with_cwd(UpdateKind::Always));
    let process = living(&system).find(|process| process.cwd().is_some_and(|cwd| cwd.starts_with(dir)))?;
    Some((process.pid().as_u32(), process.name().to_string_lossy().into_owned()))
}

pub fn user_id() -> u32 {
    rustix::process::getuid().as_raw()
}

pub fn group_id() -> u32 {
    rustix::process::getgid().as_raw()
}

/// Whether it is what reads its terminal now.
pub fn is_in_foreground(id: u32) -> bool {
    let groups = || {
        if cfg!(target_os = "linux") {
            let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
            let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
            // An editor's helper is in its group too, but reads a pipe.
            let input = std::fs::read_link(format!("/proc/{id}/fd/0")).ok()?;
            let reads_keys = input.starts_with("/dev/pts") || input.starts_with("/dev/tty");
            return Some(reads_keys && *fields.first()? != "Z" && fields.get(2)? == fields.get(5)?);
        }
        let listed = std::process::Command::new("/bin/ps")
            .args(["-o", "pgid=,tpgid=", "-p", &id.to_string()])
            .output();
        let listed = String::from_utf8(listed.ok()?.stdout).ok()?;
        listed.trim().split_once(' ').map(|(own, terminals)| own == terminals.trim())
    };
    groups() == Some(true)
}

/// A running process.
pub struct Running {
    pub id: u32,
    pub command: Vec<String>,
    pub dir: Option<PathBuf>,
}

/// For each of these processes: itself and its descendants, the nearest first.
pub fn families(ids: &[u32]) -> Vec<Vec<Running>> {
    let system =
        look(ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always).with_cwd(UpdateKind::Always));
    let family = |id: &u32| {
        let (mut family, mut next) = (Vec::from_iter(system.process(sysinfo::Pid::from_u32(*id))), 0);
        while let Some(parent) = family.get(next).map(|it| it.pid()) {
            family.extend(living(&system).filter(|it| it.parent() == Some(parent)));
            next += 1;
        }
        let words = |it: &Process| it.cmd().iter().map(|word| word.to_string_lossy().into()).collect();
        let running = |it: &Process| Running {
            id: it.pid().as_u32(),
            command: words(it),
            dir: it.cwd().map(Into::into),
        };
        family.into_iter().map(running).collect()
    };
    ids.iter().map(family).collect()
}

/// One variable that a process of this user was started with.
pub fn variable_of(id: u32, name: &str) -> Option<String> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::Pid::from_u32(id));
    let details = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, details);
    let mut entries = system.process(pid)?.environ().iter();
    entries.find_map(|entry| Some(entry.to_str()?.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
}

/// The programs that running processes were started from.
pub fn programs() -> Vec<PathBuf> {
    let system = look(ProcessRefreshKind::nothing().with_exe(UpdateKind::Always));
    living(&system).filter_map(Process::exe).map(Path::to_owned).collect()
}

/// Asks what `find` finds to end, then kills what is left. It looks again each time, as more may be born.
fn end(find: impl Fn() -> Vec<u32>) {
    let began = Instant::now();
    let mut signals: &[Signal] = &[Signal::TERM, Signal::HUP, Signal::CONT];
    loop {
        let found = find();
        if found.is_empty() || began.elapsed() > GIVE_UP {
            return;
        }
        for pid in found.into_iter().filter_map(|id| Pid::from_raw(id.cast_signed())) {
            for signal in signals {
                // It may have ended since we looked.
                let _ = kill_process(pid, *signal);
            }
        }
        thread::sleep(Duration::from_millis(25));
        signals = if began.elapsed() > GRACE { &[Signal::KILL] } else { &[] };
    }
}

fn look(details: ProcessRefreshKind) -> System {
    let mut system = System::new().expect("this system's processes can be listed");
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details.without_tasks());
    system
}

fn living(system: &System) -> impl Iterator<Item = &Process> {
    system.processes().values().filter(|process| process.status() != ProcessStatus::Zombie)
}
