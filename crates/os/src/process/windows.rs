//! A job object stands for a subreaper. A console program cannot be asked to end, so it is killed at once.

#![expect(unsafe_code)]

use std::{
    io,
    os::windows::{
        io::{AsRawHandle, FromRawHandle, OwnedHandle},
        process::CommandExt,
    },
    process::Command,
    ptr,
    sync::OnceLock,
};

use sysinfo::{Process, ProcessRefreshKind, System};
use windows_sys::Win32::{
    Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation, WAIT_TIMEOUT},
    System::{
        Console::SetConsoleCtrlHandler,
        JobObjects::{
            AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_BREAKAWAY_OK,
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
            JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
        },
        Threading::{
            CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, GetCurrentProcess,
            GetExitCodeProcess, INFINITE, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
            PROCESS_SYNCHRONIZE, PROCESS_TERMINATE, TerminateProcess, WaitForSingleObject,
        },
    },
};

use super::{Ended, Force, families, living, look};

/// It stays open until this process ends, however that is, and then ends all that is in it.
static JOB: OnceLock<OwnedHandle> = OnceLock::new();

type Limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION;
const LIMITS_SIZE: u32 = size_of::<Limits>() as u32;

/// Past any shell, since none can give way to the program that it runs.
pub fn parent_id() -> u32 {
    const SHELLS: [&str; 5] = ["bash.exe", "cmd.exe", "powershell.exe", "pwsh.exe", "sh.exe"];
    let (system, own) = (look(ProcessRefreshKind::nothing()), sysinfo::Pid::from_u32(std::process::id()));
    let ancestors = std::iter::successors(system.process(own), |it| system.process(it.parent()?));
    let is_shell = |it: &&Process| SHELLS.iter().any(|shell| it.name().eq_ignore_ascii_case(shell));
    ancestors.skip(1).take(8).find(|it| !is_shell(it)).map_or(0, |it| it.pid().as_u32())
}

pub fn is_alive(id: u32) -> bool {
    // SAFETY: the handle is open.
    open(id, 0)
        .is_ok_and(|process| unsafe { WaitForSingleObject(process.as_raw_handle(), 0) } == WAIT_TIMEOUT)
}

/// Our standard streams reach only the children that are given them. A daemon would otherwise keep its starter's pipe
/// open, and a program its holder's lock.
pub fn keep_streams() {
    for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: it fails on a handle that is not valid.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// Puts this process in a job, and so every descendant but those that are detached.
pub fn adopt_orphans() -> io::Result<()> {
    let mut limits = Limits::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
    // SAFETY: the job's handle is open, and the limits are of the type and size that are named.
    unsafe {
        let job = owned(CreateJobObjectW(ptr::null(), ptr::null()))?;
        let (raw, limits) = (job.as_raw_handle(), (&raw const limits).cast());
        check(SetInformationJobObject(raw, JobObjectExtendedLimitInformation, limits, LIMITS_SIZE))?;
        check(AssignProcessToJobObject(raw, GetCurrentProcess()))?;
        JOB.get_or_init(|| job);
        // A detached process ignores Ctrl+C, and its children would inherit that.
        check(SetConsoleCtrlHandler(None, 0))
    }
}

/// Its starter must have kept a handle on it, without which its exit code is gone.
pub fn wait_for_child(id: u32) -> io::Result<Ended> {
    let (process, mut code) = (open(id, 0)?, 0);
    // SAFETY: the handle is open.
    unsafe {
        WaitForSingleObject(process.as_raw_handle(), INFINITE);
        check(GetExitCodeProcess(process.as_raw_handle(), &mut code)).map(|()| Ended::Code(code))
    }
}

/// No process can be replaced here, so this one waits, and exits as the other does. It returns only if that cannot start.
pub fn become_command(command: &mut Command) -> io::Error {
    match adopt_orphans().and_then(|()| command.spawn()).and_then(|mut child| {
        // SAFETY: no handler is given. Ctrl+C is now for the child alone.
        unsafe { SetConsoleCtrlHandler(None, 1) };
        child.wait()
    }) {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(cause) => cause,
    }
}

pub fn in_own_group(command: &mut Command) -> &mut Command {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW)
}

/// It has a hidden console of its own, and leaves our job if that allows it.
pub(crate) fn detach(command: &mut Command) {
    let mut limits = Limits::default();
    // SAFETY: the limits are of the type and size that are named. Outside a job they stay empty.
    unsafe {
        let (own, limits) = (ptr::null_mut(), (&raw mut limits).cast());
        QueryInformationJobObject(
            own,
            JobObjectExtendedLimitInformation,
            limits,
            LIMITS_SIZE,
            ptr::null_mut(),
        );
    }
    let may_leave = limits.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0;
    let leave = if may_leave { CREATE_BREAKAWAY_FROM_JOB } else { 0 };
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW | leave);
}

/// Only tmux and containers ask for these three, and neither runs here.
pub fn user_id() -> u32 {
    0
}

pub fn group_id() -> u32 {
    0
}

pub fn is_in_foreground(_: u32) -> bool {
    false
}

/// All others in our job. A console's host is left, since it still has output to pass on.
pub(super) fn descendants(system: &System, is_spared: impl Fn(&Process) -> bool) -> Vec<u32> {
    let is_in_job = |id: &u32| {
        let (Some(job), Ok(process)) = (JOB.get(), open(*id, 0)) else { return false };
        let mut is_in = 0;
        // SAFETY: both handles are open.
        unsafe { IsProcessInJob(process.as_raw_handle(), job.as_raw_handle(), &mut is_in) };
        is_in != 0 && is_alive(*id)
    };
    let others = living(system).filter(|it| !is_spared(it) && !it.name().eq_ignore_ascii_case("conhost.exe"));
    others.map(|it| it.pid().as_u32()).filter(|id| *id != std::process::id()).filter(is_in_job).collect()
}

pub(super) fn end_one(id: u32, _: Force) {
    // SAFETY: the handle is open.
    let _ =
        open(id, PROCESS_TERMINATE).map(|process| unsafe { TerminateProcess(process.as_raw_handle(), 1) });
}

/// A child, with what it has started.
pub(crate) fn end_group(id: u32, force: Force) {
    families(&[id]).into_iter().flatten().for_each(|process| end_one(process.id, force));
}

fn open(id: u32, more_access: u32) -> io::Result<OwnedHandle> {
    // SAFETY: it returns a new handle, or null.
    unsafe {
        owned(OpenProcess(PROCESS_SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION | more_access, 0, id))
    }
}

/// # Safety
/// The handle is null, or nothing else owns it.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: as the caller says.
    check((!handle.is_null()).into()).map(|()| unsafe { OwnedHandle::from_raw_handle(handle) })
}

pub(crate) fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
