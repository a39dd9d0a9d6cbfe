//! Unix sockets, in a folder that only their owner may enter.

use std::{
    fs, io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

pub use std::os::unix::net::{UnixListener as Listener, UnixStream as Stream};
pub use tokio::net::UnixStream as AsyncStream;

/// A socket's whole path is limited to about 100 bytes, and its name needs some of them.
const MAX_FOLDER_BYTES: usize = 76;

/// `preferred`, or a folder under `/tmp` when that path is too long for sockets.
/// `XDG_RUNTIME_DIR` will not do: it is emptied at logout, while sessions live on.
pub fn private_folder(preferred: &Path) -> io::Result<PathBuf> {
    if preferred.as_os_str().len() <= MAX_FOLDER_BYTES {
        crate::files::create_private_dir(preferred)?;
        return Ok(preferred.to_owned());
    }
    let user = rustix::process::getuid().as_raw();
    let folder = PathBuf::from(format!("/tmp/agentboard-{user}"));
    crate::files::create_private_dir(&folder)?;
    let found = fs::symlink_metadata(&folder)?;
    if found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0 {
        Ok(folder)
    } else {
        Err(io::Error::other(format!("{} is not a private folder of this user", folder.display())))
    }
}

pub async fn connect(path: impl AsRef<Path>) -> io::Result<AsyncStream> {
    AsyncStream::connect(path).await
}

/// Writes what the socket takes without waiting, and returns how much that was.
pub fn send_without_waiting(stream: &Stream, bytes: &[u8]) -> usize {
    rustix::net::send(stream, bytes, rustix::net::SendFlags::DONTWAIT).unwrap_or(0)
}
