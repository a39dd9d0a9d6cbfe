//! Writing files so that a crash or a full disk leaves the old content whole.

use std::{
    fs::{self, DirBuilder},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

/// Replaces a file in one step. A symbolic link stays one, and an existing file keeps its permissions.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    replace(path, content.as_ref(), 0o666)
}

/// The same, for a new file that only its owner may read.
pub fn write_private(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    replace(path, content.as_ref(), 0o600)
}

fn replace(path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut file = AtomicWriteFile::options().mode(mode).open(real)?;
    file.write_all(content)?;
    file.commit()
}

/// Opens a file to add to. A new one is for its owner only.
pub fn append_private(path: &Path) -> io::Result<fs::File> {
    fs::File::options().append(true).create(true).mode(0o600).open(path)
}

/// Makes a folder, with its parents, that only its owner may enter.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// None when the file does not exist.
pub fn read_if_present(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// Tells one version of a file from the next without reading it.
pub fn fingerprint(path: &Path) -> io::Result<String> {
    let file = fs::metadata(path)?;
    Ok(crate::digest(format!("{}-{}-{}", file.size(), file.mtime(), file.mtime_nsec()))[..12].to_owned())
}

/// The bytes that the current user may still write to the disk holding `path`.
pub fn free_bytes(path: &Path) -> io::Result<u64> {
    let disk = rustix::fs::statvfs(path)?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Changes with every write to a file, even one that keeps its size and sets its time back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    inode: u64,
    size: u64,
    changed: i64,
}

impl Stamp {
    /// None while the file is so new that a further write could leave the same stamp, as its clock is coarse.
    pub fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        let changed = file.ctime() * 1000 + file.ctime_nsec() / 1_000_000;
        let now = std::time::UNIX_EPOCH.elapsed().ok()?.as_millis() as i64;
        let tick = if file.ctime_nsec() == 0 { 2000 } else { 20 };
        (now - changed > tick).then_some(Self { inode: file.ino(), size: file.size(), changed })
    }
}

/// Makes or replaces a symbolic link in one step.
pub fn link(path: &Path, target: &Path) -> io::Result<()> {
    let new = path.with_added_extension(crate::random_hex(4));
    std::os::unix::fs::symlink(target, &new).and_then(|()| fs::rename(&new, path))
}

/// What a folder takes on the disk, as far as it can be read.
pub fn size_of(dir: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(dir).into_iter().flatten().flat_map(|entry| entry.metadata());
    entries.map(|entry| std::os::unix::fs::MetadataExt::blocks(&entry) * 512).sum()
}
