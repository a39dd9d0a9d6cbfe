//! Signals, process groups and subreapers.

use std::{io, os::unix::process::CommandExt, process::Command};

use rustix::process::{Pid, Signal, WaitOptions, kill_process};
use sysinfo::{Process, System};

use super::{Ended, Force, living};

pub fn parent_id() -> u32 {
    std::os::unix::process::parent_id()
}

pub fn is_alive(id: u32) -> bool {
    Pid::from_raw(id.cast_signed()).is_some_and(|pid| rustix::process::test_kill_process(pid).is_ok())
}

/// Our standard streams reach only the children that are given them. Here that is so already.
pub fn keep_streams() {}

/// Makes this process the parent of every descendant that loses its own, so that none can slip away.
pub fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    Ok(())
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
pub fn become_command(command: &mut Command) -> io::Error {
    command.exec()
}

/// What it signals to its group, such as a script's `kill 0`, does not reach us.
pub fn in_own_group(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// It has no terminal, and outlives us.
pub(crate) fn detach(command: &mut Command) {
    // SAFETY: setsid is async-signal-safe, and the closure touches no memory.
    #[expect(unsafe_code)]
    unsafe {
        command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?));
    }
}

/// Keeps this process and its descendants to so many processors, and each of them to so much memory.
#[cfg(target_os = "linux")]
pub fn limit(cpus: Option<u32>, bytes: Option<u64>) -> io::Result<()> {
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
        let listed = Command::new("/bin/ps").args(["-o", "pgid=,tpgid=", "-p", &id.to_string()]).output();
        let listed = String::from_utf8(listed.ok()?.stdout).ok()?;
        listed.trim().split_once(' ').map(|(own, terminals)| own == terminals.trim())
    };
    groups() == Some(true)
}

/// Those of this process, without any that is spared and its own.
pub(super) fn descendants(system: &System, is_spared: impl Fn(&Process) -> bool) -> Vec<u32> {
    let mut children = std::collections::HashMap::<u32, Vec<u32>>::new();
    for process in living(system).filter(|it| !is_spared(it)) {
        let parent = process.parent().map_or(0, sysinfo::Pid::as_u32);
        children.entry(parent).or_default().push(process.pid().as_u32());
    }
    let (mut found, mut parents) = (Vec::new(), vec![std::process::id()]);
    while let Some(parent) = parents.pop() {
        parents.extend(children.remove(&parent).into_iter().flatten().inspect(|id| found.push(*id)));
    }
    found
}

pub(super) fn end_one(id: u32, force: Force) {
    let signals: &[Signal] = match force {
        Force::Ask => &[Signal::TERM, Signal::HUP, Signal::CONT],
        Force::Kill => &[Signal::KILL],
    };
    for (pid, signal) in Pid::from_raw(id.cast_signed()).into_iter().cycle().zip(signals) {
        // It may have ended since we looked.
        let _ = kill_process(pid, *signal);
    }
}

/// A child that was detached or has its own group, with what it has started.
pub(crate) fn end_group(id: u32, force: Force) {
    let signal = if force == Force::Ask { Signal::TERM } else { Signal::KILL };
    let _ = Pid::from_raw(id.cast_signed()).map(|group| rustix::process::kill_process_group(group, signal));
}
