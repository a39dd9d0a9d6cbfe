//! Finding and ending processes.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::{
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use sysinfo::{Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};
pub use system::*;

/// How long a process gets to end by itself before it is killed.
const GRACE: Duration = Duration::from_secs(3);
/// A process that survives SIGKILL this long belongs to another user or is stuck in the kernel.
const GIVE_UP: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy)]
pub enum Ended {
    Code(u32),
    Signal(i32),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Force {
    Ask,
    Kill,
}

/// Replaces this process with another program. It returns only if that fails.
pub fn become_program(command: &[String]) -> io::Error {
    match command.split_first() {
        Some((program, args)) => become_command(std::process::Command::new(program).args(args)),
        None => io::ErrorKind::InvalidInput.into(),
    }
}

/// glibc keeps what has been freed until it is asked.
pub fn return_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    // SAFETY: it touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Sandboxes are for Linux.
#[cfg(not(target_os = "linux"))]
pub fn limit(_cpus: Option<u32>, _bytes: Option<u64>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Ends every descendant of this process, except programs under `spared` and their descendants. The child
/// `program` is never spared. macOS lets nobody adopt an orphan, so there one is known by having our value of `mark`.
pub fn end_descendants(program: u32, spared: &Path, mark: &str) {
    let is_spared =
        |it: &Process| it.pid().as_u32() != program && it.exe().is_some_and(|exe| exe.starts_with(spared));
    let mark =
        std::env::var(mark).ok().filter(|_| cfg!(target_os = "macos")).map(|value| format!("{mark}={value}"));
    let environment = if mark.is_some() { UpdateKind::Always } else { UpdateKind::Never };
    end(|| {
        let system =
            look(ProcessRefreshKind::nothing().with_exe(UpdateKind::Always).with_environ(environment));
        let is_marked = |it: &&Process| {
            mark.as_ref().is_some_and(|mark| it.environ().iter().any(|entry| **entry == **mark))
        };
        let orphans =
            living(&system).filter(is_marked).filter(|it| !is_spared(it)).map(|it| it.pid().as_u32());
        orphans.filter(|id| *id != std::process::id()).chain(descendants(&system, is_spared)).collect()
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
        while let Some(parent) = family.get(next).copied() {
            // Windows goes on naming a parent that has ended, whose id a newer process may have.
            let is_child = |it: &&Process| {
                it.parent() == Some(parent.pid()) && (cfg!(unix) || it.start_time() >= parent.start_time())
            };
            let children = Vec::from_iter(living(&system).filter(is_child));
            family.extend(children);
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
    let mut force = Some(Force::Ask);
    loop {
        let found = find();
        if found.is_empty() || began.elapsed() > GIVE_UP {
            return;
        }
        if let Some(force) = force {
            found.into_iter().for_each(|id| end_one(id, force));
        }
        thread::sleep(Duration::from_millis(25));
        force = (began.elapsed() > GRACE).then_some(Force::Kill);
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
