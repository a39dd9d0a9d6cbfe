//! What is private here is so by being inside the user's profile, whose permissions it inherits.

use std::{
    fs::{self, File, Metadata},
    io,
    os::windows::{
        ffi::OsStrExt,
        fs::{MetadataExt, symlink_file},
    },
    path::{Path, PathBuf},
    ptr,
    time::{Duration, UNIX_EPOCH},
};

use atomic_write_file::AtomicWriteFile;
use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;

pub(super) fn replacement(path: &Path, _mode: u32) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::open(path)
}

pub fn append_private(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(path)
}

pub fn create_private_dir(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn make_private(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

#[expect(unsafe_code)]
pub fn free_bytes(path: &Path) -> io::Result<u64> {
    let (path, mut free) = (Vec::from_iter(path.as_os_str().encode_wide().chain([0])), 0);
    // SAFETY: the path ends in a null.
    let asked = unsafe { GetDiskFreeSpaceExW(path.as_ptr(), &mut free, ptr::null_mut(), ptr::null_mut()) };
    crate::process::check(asked).map(|()| free)
}

/// A link to a folder is a junction, which needs no privilege. One to a file needs Developer Mode.
pub fn link(path: &Path, target: &Path) -> io::Result<()> {
    let (_, whole) = (unlink(path), path.with_file_name("").join(target));
    if whole.is_dir() { junction::create(whole, path) } else { symlink_file(target, path) }
}

pub fn unlink(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|cause| if path.is_symlink() { fs::remove_dir(path) } else { Err(cause) })
}

/// Git's `sh` goes by a script's first line.
pub fn is_executable(path: &Path) -> bool {
    fs::read(path).is_ok_and(|script| script.starts_with(b"#!"))
}

pub fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

pub(super) fn last_change(file: &Metadata) -> Option<(u64, Duration)> {
    Some((file.creation_time(), file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?))
}

pub(super) fn bytes_on_disk(file: &Metadata) -> u64 {
    file.len()
}
