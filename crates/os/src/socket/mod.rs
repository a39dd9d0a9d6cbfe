//! Local sockets that only their owner can reach, each named by a path. On Windows they are named pipes.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::*;

#[cfg(test)]
mod tests {
    use std::{
        io::{ErrorKind, Read, Write},
        net::Shutdown,
        thread,
        time::Duration,
    };

    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    #[test]
    fn a_read_that_waits_holds_up_no_write_and_is_ended_by_its_limit_or_a_shutdown() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("socket");
        let listener = Listener::bind(&path).unwrap();
        let mut client = Stream::connect(&path).unwrap();
        let mut server = listener.incoming().next().unwrap().unwrap();
        server.set_read_timeout(Some(Duration::from_millis(1))).unwrap();
        assert_eq!(server.read(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);

        let mut copy = client.try_clone().unwrap();
        let reader = thread::spawn(move || copy.read(&mut [0]).unwrap());
        client.write_all(b"hello").unwrap();
        let mut heard = [0; 5];
        server.set_read_timeout(None).and_then(|()| server.read_exact(&mut heard)).unwrap();
        client.shutdown(Shutdown::Both).unwrap();
        assert_eq!((&heard, reader.join().unwrap()), (b"hello", 0));
    }

    #[tokio::test]
    async fn a_long_answer_arrives_whole_though_its_writer_hangs_up_at_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("socket");
        let listener = Listener::bind(&path).unwrap();
        thread::spawn(move || {
            let mut stream = listener.incoming().next().unwrap().unwrap();
            stream.read_exact(&mut [0]).and_then(|()| stream.write_all(&vec![7; 3 << 20])).unwrap();
        });
        let (mut stream, mut answer) = (connect(&path).await.unwrap(), Vec::new());
        stream.write_all(b"?").await.unwrap();
        assert_eq!(stream.read_to_end(&mut answer).await.unwrap(), 3 << 20);
    }
}
