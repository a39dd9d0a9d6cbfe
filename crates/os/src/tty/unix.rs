//! termios, and on Linux `/proc`.

use std::{
    fs, io,
    os::fd::{AsFd, FromRawFd, OwnedFd, RawFd},
    path::{Path, PathBuf},
    time::Duration,
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{Mode, OFlags},
    termios::{
        LocalModes, OptionalActions, SpecialCodeIndex, Termios, Winsize, tcgetattr, tcsetattr, tcsetwinsize,
    },
};

pub struct Tty(PathBuf);

impl Tty {
    pub fn new(device: PathBuf) -> Self {
        Self(device)
    }

    /// In line mode the system drops what a line holds beyond about 4,000 bytes (1,000 on macOS).
    /// This is then the byte that hands over the line so far without ending it.
    pub fn line_flush_byte(&self) -> Option<u8> {
        let settings = tcgetattr(self.open().ok()?).ok()?;
        settings
            .local_modes
            .contains(LocalModes::ICANON)
            .then(|| settings.special_codes[SpecialCodeIndex::VEOF])
    }

    /// Whether there is input that the program could read and has not.
    pub fn has_unread_input(&self) -> bool {
        let Ok(tty) = self.open() else { return false };
        // Polling first makes the kernel finish handing over what was just written.
        is_readable(&tty, Duration::ZERO) && rustix::io::ioctl_fionread(&tty).is_ok_and(|bytes| bytes > 0)
    }

    /// Whether the program waits for keys: it has left line mode, or it or a descendant is reading a line.
    pub fn is_listening(&self, pid: u32) -> bool {
        self.line_flush_byte().is_none() || self.is_read_by(pid).unwrap_or(false)
    }

    /// Only Linux can tell; elsewhere this fails.
    fn is_read_by(&self, pid: u32) -> io::Result<bool> {
        for thread in fs::read_dir(format!("/proc/{pid}/task"))? {
            let thread = thread?.path();
            let reads = |file: PathBuf| file == self.0 || file == Path::new("/dev/tty");
            let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
            let mut children = children.split_whitespace().flat_map(str::parse);
            if file_being_read(&thread).is_some_and(reads)
                || children.any(|id| self.is_read_by(id).unwrap_or(false))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Never kept open: the other side sees the end of output only once every handle is closed.
    fn open(&self) -> io::Result<OwnedFd> {
        let flags = OFlags::RDONLY | OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Ok(rustix::fs::open(&self.0, flags, Mode::empty())?)
    }
}

/// Whether there is something to read, or will be within `wait`.
pub fn is_readable(file: impl AsFd, wait: Duration) -> bool {
    let wait = Timespec::try_from(wait).ok();
    poll(&mut [PollFd::new(&file, PollFlags::IN)], wait.as_ref()).is_ok_and(|ready| ready > 0)
}

/// Whether a key has been typed at this terminal, or is within `wait`.
pub fn has_keys(wait: Duration) -> bool {
    is_readable(io::stdin(), wait)
}

/// While it is kept, each key arrives at once and unchanged, with no echo.
pub struct Raw(Termios);

impl Raw {
    pub fn enter() -> io::Result<Self> {
        let before = tcgetattr(io::stdin())?;
        let mut raw = before.clone();
        raw.make_raw();
        Ok(tcsetattr(io::stdin(), OptionalActions::Now, &raw).map(|()| Self(before))?)
    }
}

impl Drop for Raw {
    fn drop(&mut self) {
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.0);
    }
}

/// That of this process's terminal.
pub fn set_size(cols: u16, rows: u16) -> io::Result<()> {
    Ok(tcsetwinsize(io::stdout(), Winsize { ws_col: cols, ws_row: rows, ws_xpixel: 0, ws_ypixel: 0 })?)
}

/// A file of our own on a descriptor that a library only gives by number.
pub fn duplicate(descriptor: RawFd) -> io::Result<fs::File> {
    // SAFETY: fcntl fails on a bad descriptor, and otherwise returns a new one that nothing else owns.
    #[expect(unsafe_code)]
    unsafe {
        match libc::fcntl(descriptor, libc::F_DUPFD_CLOEXEC, 0) {
            -1 => Err(io::Error::last_os_error()),
            copy => Ok(fs::File::from_raw_fd(copy)),
        }
    }
}

#[cfg(target_os = "linux")]
fn file_being_read(thread: &Path) -> Option<PathBuf> {
    let call = fs::read_to_string(thread.join("syscall")).ok()?;
    let mut words = call.split_whitespace();
    let (number, descriptor) =
        (words.next()?.parse::<libc::c_long>().ok()?, words.next()?.strip_prefix("0x")?);
    let descriptor = u32::from_str_radix(descriptor, 16).ok().filter(|_| number == libc::SYS_read)?;
    fs::read_link(thread.join(format!("fd/{descriptor}"))).ok()
}

#[cfg(not(target_os = "linux"))]
fn file_being_read(_: &Path) -> Option<PathBuf> {
    None
}
