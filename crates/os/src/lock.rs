//! Locks on files. The system drops a lock when its last holder ends, so none is ever stale.

use std::{
    fs::{File, TryLockError},
    io,
    path::Path,
};

/// An exclusive lock, held until this and every file made by [`Lock::share`] are closed.
#[derive(Debug)]
pub struct Lock(File);

impl Lock {
    /// None when someone else holds it.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Waits for its turn.
    pub async fn take(path: &Path) -> io::Result<Self> {
        let file = open(path)?;
        tokio::task::spawn_blocking(|| file.lock().map(|()| Self(file))).await?
    }

    /// A second handle on the same lock, to hand to a child.
    pub fn share(&self) -> io::Result<File> {
        self.0.try_clone()
    }

    /// Lets go even if a child, or something it left running, still has its handle.
    pub fn release(&self) {
        // Closing the file is the fallback, and follows anyway.
        let _ = self.0.unlock();
    }
}

/// Whether someone holds an exclusive lock on this open file.
pub fn is_held(file: &File) -> bool {
    let held = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    let _ = file.unlock();
    held
}

fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}
