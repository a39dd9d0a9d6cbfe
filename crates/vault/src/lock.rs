//! The vault's lock files: `NAME.lock`, made exclusively, and taken over once it is five seconds old.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use agentboard_model::{Context, Error, Result};

const RETRY: Duration = Duration::from_millis(10);
const STALE: Duration = Duration::from_secs(5);
/// Longer than `STALE`, so that a lock left by a crash delays a write and does not fail it.
pub const PATIENCE: Duration = Duration::from_secs(8);

pub struct LockFile(PathBuf);

impl LockFile {
    pub fn take(guarded: &Path) -> Result<Self> {
        Self::take_within(guarded, PATIENCE)
    }

    /// Reading takes no lock, unless it fails while another program has one and may be half way through a write.
    pub fn around_if_needed<T>(guarded: &Path, read: impl Fn() -> Result<T>) -> Result<T> {
        read().or_else(|_| {
            let _lock =
                guarded.with_added_extension("lock").exists().then(|| Self::take(guarded)).transpose()?;
            read()
        })
    }

    pub fn take_within(guarded: &Path, patience: Duration) -> Result<Self> {
        let path = guarded.with_added_extension("lock");
        let began = Instant::now();
        while began.elapsed() < patience {
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                made => return made.context(format!("create {}", path.display())).map(|_| Self(path)),
            }
            let age =
                fs::metadata(&path).and_then(|file| file.modified()).ok().and_then(|at| at.elapsed().ok());
            if age.is_some_and(|age| age > STALE) {
                let _ = fs::remove_file(&path);
            }
            thread::sleep(RETRY);
        }
        Err(Error::refused(format!("Another program keeps {} locked.", guarded.display()))
            .hint(format!("Try again, or remove {} if nothing is writing.", path.display())))
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
