//! A release address on loopback: a folder, served as it is.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    path::PathBuf,
    sync::Arc,
    thread,
};

use parking_lot::Mutex;

pub struct ReleaseServer {
    pub url: String,
    /// The head of each request.
    pub requests: Arc<Mutex<Vec<String>>>,
}

impl ReleaseServer {
    pub fn start(folder: PathBuf) -> Self {
        let (listener, requests) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<_>>>::default());
        let server =
            Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: requests.clone() };
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty());
                let head = Vec::from_iter(lines).join("\n");
                let file = fs::read(folder.join(head.split([' ', '/']).nth(2).unwrap_or_default()));
                requests.lock().push(head);
                let (status, body) = file.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
                let head = format!(
                    "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                    body.len()
                );
                let _ = stream.write_all(head.as_bytes()).and_then(|()| stream.write_all(&body));
            }
        });
        server
    }
}
