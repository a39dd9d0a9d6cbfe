//! A socket's path is a file with the name of a pipe. The name is random, so nobody can take it first.
//!
//! A pipe that blocks cannot be read and written at once, so each is tokio's, and a thread of their own drives them all.

use std::{
    fs, io,
    net::Shutdown,
    path::{Path, PathBuf},
    ptr,
    sync::{Arc, LazyLock, Mutex},
    time::Duration,
};

pub use tokio::net::windows::named_pipe::NamedPipeClient as AsyncStream;
use tokio::{
    io::Interest,
    net::windows::named_pipe::{ClientOptions, NamedPipeServer, ServerOptions},
    runtime::{Builder, Runtime},
    sync::watch,
    time::{sleep, timeout},
};
use windows_sys::{
    Win32::{
        Foundation::{ERROR_PIPE_BUSY, LocalFree},
        Security::{
            Authorization::{ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1},
            SECURITY_ATTRIBUTES,
        },
    },
    core::w,
};

use crate::{files, process::check};

static DRIVER: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread().worker_threads(1).enable_all().build().expect("a thread can be started")
});

pub fn private_folder(preferred: &Path) -> io::Result<PathBuf> {
    files::create_private_dir(preferred).map(|()| preferred.to_owned())
}

pub async fn connect(path: impl AsRef<Path>) -> io::Result<AsyncStream> {
    let name = fs::read_to_string(path)?;
    loop {
        match ClientOptions::new().open(&name) {
            // The listener is between one client and the next.
            Err(cause) if cause.raw_os_error() == Some(ERROR_PIPE_BUSY as i32) => {
                sleep(Duration::from_millis(5)).await;
            }
            opened => return opened,
        }
    }
}

pub struct Listener {
    name: String,
    next: Mutex<NamedPipeServer>,
}

impl Listener {
    pub fn bind(path: impl AsRef<Path>) -> io::Result<Self> {
        let name = format!(r"\\.\pipe\agentboard-{}", crate::random_hex(16));
        let next = Mutex::new(instance(&name, true)?);
        files::write_private(path.as_ref(), &name).map(|()| Self { name, next })
    }

    pub fn incoming(&self) -> impl Iterator<Item = io::Result<Stream>> {
        std::iter::repeat_with(|| {
            let mut next = self.next.lock().expect("nothing here panics");
            let connected = DRIVER.block_on(next.connect());
            let pipe = std::mem::replace(&mut *next, instance(&self.name, false)?);
            connected.map(|()| Stream::of(End::Server(pipe)))
        })
    }
}

/// By default every user may read a pipe. This one is for its owner alone.
#[expect(unsafe_code)]
fn instance(name: &str, is_first: bool) -> io::Result<NamedPipeServer> {
    let (_driver, mut access) = (DRIVER.enter(), SECURITY_ATTRIBUTES::default());
    access.nLength = size_of_val(&access) as u32;
    // SAFETY: the descriptor is freed only after the pipe has been made with it.
    unsafe {
        let (rule, descriptor) = (w!("D:P(A;;GA;;;OW)"), &raw mut access.lpSecurityDescriptor);
        check(ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rule,
            SDDL_REVISION_1,
            descriptor,
            ptr::null_mut(),
        ))?;
        let pipe = ServerOptions::new()
            .first_pipe_instance(is_first)
            .create_with_security_attributes_raw(name, (&raw mut access).cast());
        LocalFree(access.lpSecurityDescriptor);
        pipe
    }
}

/// It behaves as a Unix stream does, but the other side sees its end only once every clone is dropped.
pub struct Stream(Arc<Pipe>);

struct Pipe {
    end: End,
    is_shut: watch::Sender<bool>,
    /// How long a read may wait, and how long a write.
    patience: Mutex<[Option<Duration>; 2]>,
}

enum End {
    Server(NamedPipeServer),
    Client(AsyncStream),
}

/// The two have the same methods, and no trait for them.
macro_rules! on_end {
    ($stream:expr, $pipe:ident => $call:expr) => {
        match &$stream.0.end {
            End::Server($pipe) => $call,
            End::Client($pipe) => $call,
        }
    };
}

impl Stream {
    fn of(end: End) -> Self {
        Self(Arc::new(Pipe { end, is_shut: watch::Sender::new(false), patience: Mutex::default() }))
    }

    pub fn connect(path: impl AsRef<Path>) -> io::Result<Self> {
        DRIVER.block_on(connect(path)).map(|pipe| Self::of(End::Client(pipe)))
    }

    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self(self.0.clone()))
    }

    pub fn set_read_timeout(&self, limit: Option<Duration>) -> io::Result<()> {
        self.patience()[0] = limit;
        Ok(())
    }

    pub fn set_nonblocking(&self, is_on: bool) -> io::Result<()> {
        // A pipe takes one write at a time, however short, so the one before gets a moment to finish.
        *self.patience() = [is_on.then_some(Duration::from_millis(10)); 2];
        Ok(())
    }

    pub fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        self.0.is_shut.send_replace(true);
        Ok(())
    }

    fn patience(&self) -> std::sync::MutexGuard<'_, [Option<Duration>; 2]> {
        self.0.patience.lock().expect("nothing here panics")
    }

    fn when(&self, interest: Interest, mut attempt: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
        let patience = self.patience()[usize::from(interest.is_writable())].unwrap_or(Duration::MAX);
        let mut is_shut = self.0.is_shut.subscribe();
        let transfer = async {
            loop {
                on_end!(self, pipe => pipe.ready(interest).await)?;
                match attempt() {
                    Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
                    done => return done,
                }
            }
        };
        DRIVER.block_on(async {
            tokio::select! {
                biased;
                _ = is_shut.wait_for(|is_shut| *is_shut) => Ok(0),
                done = timeout(patience, transfer) => done.unwrap_or(Err(io::ErrorKind::WouldBlock.into())),
            }
        })
    }
}

impl io::Read for &Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.when(Interest::READABLE, || on_end!(self, pipe => pipe.try_read(buffer)))
    }
}

impl io::Write for &Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.when(Interest::WRITABLE, || on_end!(self, pipe => pipe.try_write(bytes)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl io::Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self).read(buffer)
    }
}

impl io::Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes what the pipe takes without waiting, and returns how much that was.
pub fn send_without_waiting(stream: &Stream, bytes: &[u8]) -> usize {
    on_end!(stream, pipe => pipe.try_write(bytes)).unwrap_or(0)
}
