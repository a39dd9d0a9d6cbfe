//! Locks on files. The system drops a lock when its last holder ends, so none is ever stale.

use std::{fs::File, io, path::Path};

/// An exclusive lock, held until this and every file made by [`Lock::share`] are closed.
#[derive(Debug)]
pub struct Lock(File);

impl Lock {
    /// None when someone else holds it.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        Ok(system::try_lock(path)?.map(Self))
    }

    /// Waits for its turn.
    pub async fn take(path: &Path) -> io::Result<Self> {
        system::lock(path).await.map(Self)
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
pub use system::is_held;

fn options() -> std::fs::OpenOptions {
    File::options().read(true).write(true).create(true).truncate(false).clone()
}

#[cfg(unix)]
mod system {
    use std::fs::TryLockError;

    use super::*;

    pub fn try_lock(path: &Path) -> io::Result<Option<File>> {
        let file = options().open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub async fn lock(path: &Path) -> io::Result<File> {
        let file = options().open(path)?;
        tokio::task::spawn_blocking(|| file.lock().map(|()| file)).await?
    }

    pub fn is_held(file: &File) -> bool {
        let held = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        let _ = file.unlock();
        held
    }
}

/// To hold one is to be the file's only writer. The system's own locks would keep readers out, and pass to no child.
#[cfg(windows)]
mod system {
    use std::os::windows::{
        fs::OpenOptionsExt,
        io::{AsRawHandle, HandleOrInvalid, OwnedHandle},
    };

    use windows_sys::Win32::{
        Foundation::{ERROR_SHARING_VIOLATION, GENERIC_READ},
        Storage::FileSystem::{FILE_SHARE_DELETE, FILE_SHARE_READ, ReOpenFile},
    };

    use super::*;

    const NO_WRITERS: u32 = FILE_SHARE_READ | FILE_SHARE_DELETE;

    pub fn try_lock(path: &Path) -> io::Result<Option<File>> {
        match options().share_mode(NO_WRITERS).open(path) {
            Err(cause) if is_refusal(&cause) => Ok(None),
            opened => opened.map(Some),
        }
    }

    pub async fn lock(path: &Path) -> io::Result<File> {
        loop {
            match try_lock(path)? {
                Some(file) => return Ok(file),
                None => tokio::time::sleep(std::time::Duration::from_millis(10)).await,
            }
        }
    }

    #[expect(unsafe_code)]
    pub fn is_held(file: &File) -> bool {
        // SAFETY: the file is open, and nothing else owns the new handle.
        let again = unsafe {
            HandleOrInvalid::from_raw_handle(ReOpenFile(file.as_raw_handle(), GENERIC_READ, NO_WRITERS, 0))
        };
        OwnedHandle::try_from(again).is_err() && is_refusal(&io::Error::last_os_error())
    }

    fn is_refusal(cause: &io::Error) -> bool {
        cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locked_file_can_be_read_and_is_held_until_its_last_handle_is_closed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        std::fs::write(&path, "text").unwrap();
        let shared = Lock::try_take(&path).unwrap().unwrap().share().unwrap();
        assert!(Lock::try_take(&path).unwrap().is_none() && is_held(&File::open(&path).unwrap()));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "text");
        drop(shared);
        // A child that another test is starting may have it for a moment.
        while is_held(&File::open(&path).unwrap()) {}
    }
}
