//! Writing files so that a crash or a full disk leaves the old content whole.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::{
    fs,
    io::{self, Write},
    path::Path,
    time::UNIX_EPOCH,
};

/// The standard one gives a form of path on Windows that git and most programs do not take.
pub use dunce::canonicalize;
pub use system::*;

/// Replaces a file in one step. A symbolic link stays one, and an existing file keeps its permissions.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    replace(path, content.as_ref(), 0o666)
}

/// The same, for a new file that only its owner may read.
pub fn write_private(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    replace(path, content.as_ref(), 0o600)
}

fn replace(path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
    let real = canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut file = replacement(&real, mode)?;
    file.write_all(content)?;
    file.commit()
}

/// Text of at most `most` bytes, a whole number of MiB. A pipe or a device is refused, since it may never end.
pub fn read_within(path: &Path, most: usize) -> io::Result<String> {
    let file = fs::metadata(path)?;
    if !file.is_file() || file.len() > most as u64 {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is no file of at most {} MiB", most >> 20),
        ));
    }
    fs::read_to_string(path)
}

/// None when the file does not exist.
pub fn read_if_present(path: &Path) -> io::Result<Option<String>> {
    match read_within(path, 64 << 20) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// Tells one version of a file from the next without reading it.
pub fn fingerprint(path: &Path) -> io::Result<String> {
    let file = fs::metadata(path)?;
    let written = file.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let mark = format!("{}-{}-{}", file.len(), written.as_secs(), written.subsec_nanos());
    Ok(crate::digest(mark)[..12].to_owned())
}

/// Changes with every write to a file, even one that keeps its size and sets its time back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    inode: u64,
    size: u64,
    changed: u128,
}

impl Stamp {
    /// None while the file is so new that a further write could leave the same stamp, as its clock is coarse.
    pub fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        let (inode, changed) = last_change(&file)?;
        let tick = if changed.subsec_nanos() == 0 { 2000 } else { 20 };
        let is_settled = UNIX_EPOCH.elapsed().ok()?.saturating_sub(changed).as_millis() > tick;
        is_settled.then_some(Self { inode, size: file.len(), changed: changed.as_millis() })
    }
}

/// What a folder takes on the disk, as far as it can be read.
pub fn size_of(dir: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(dir).into_iter().flatten().flat_map(|entry| entry.metadata());
    entries.map(|entry| bytes_on_disk(&entry)).sum()
}

/// Whether the disk that holds this folder is. Git gives some room back as it fails, so a little counts as none.
pub fn is_full(folder: &Path) -> bool {
    free_bytes(folder).is_ok_and(|free| free < 4 << 20)
}
