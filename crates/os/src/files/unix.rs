use std::{
    ffi::OsStr,
    fs::{self, DirBuilder, File, Metadata},
    io,
    os::unix::{
        ffi::OsStrExt,
        fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, symlink},
    },
    path::{Path, PathBuf},
    time::Duration,
};

use atomic_write_file::AtomicWriteFile;

pub(super) fn replacement(path: &Path, mode: u32) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::options().mode(mode).open(path)
}

/// Opens a file to add to. A new one is for its owner only.
pub fn append_private(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).mode(0o600).open(path)
}

/// Makes a folder, with its parents, that only its owner may enter.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn make_private(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(if path.is_dir() { 0o700 } else { 0o600 }))
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}

/// The bytes that the current user may still write to the disk holding `path`.
pub fn free_bytes(path: &Path) -> io::Result<u64> {
    let disk = rustix::fs::statvfs(path)?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Makes or replaces a symbolic link in one step.
pub fn link(path: &Path, target: &Path) -> io::Result<()> {
    let new = path.with_added_extension(crate::random_hex(4));
    symlink(target, &new).and_then(|()| fs::rename(&new, path))
}

/// Removes a link, and nothing that it leads to.
pub fn unlink(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.mode() & 0o100 != 0)
}

/// A path as git prints it.
pub fn path_of(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// What tells it from a file that has taken its place, and when it last changed.
pub(super) fn last_change(file: &Metadata) -> Option<(u64, Duration)> {
    Some((file.ino(), Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?)))
}

pub(super) fn bytes_on_disk(file: &Metadata) -> u64 {
    file.blocks() * 512
}
