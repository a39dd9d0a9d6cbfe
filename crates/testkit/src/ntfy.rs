//! A real ntfy server, which keeps its messages across a restart.

use std::{
    io::{BufRead, BufReader},
    net::TcpListener,
    process::{Child, Command},
};

use serde_json::Value;

use crate::{PATIENCE, World, clis_dir};

pub struct Ntfy {
    pub url: String,
    command: Command,
    server: Option<Child>,
}

impl Ntfy {
    pub fn start(world: &World) -> Self {
        let program = which::which("ntfy").unwrap_or(clis_dir().join("ntfy/bin/ntfy"));
        assert!(program.exists(), "ntfy is missing; `cargo xtask test` installs it");
        // It cannot say which port it has taken. No other test uses this address, so none can take ours meanwhile.
        let address = TcpListener::bind("127.0.0.80:0").unwrap().local_addr().unwrap().to_string();
        let mut command = world.command(program);
        world.write("ntfy.yml", "");
        command
            .args(["serve", "--listen-http", &address, "--config"])
            .arg(world.path("ntfy.yml"))
            .arg("--cache-file")
            .arg(world.path("ntfy.db"));
        let mut ntfy = Self { url: format!("http://{address}"), command, server: None };
        ntfy.resume();
        ntfy
    }

    pub fn stop(&mut self) {
        self.server.take().iter_mut().for_each(|server| drop(server.kill().and_then(|()| server.wait())));
    }

    pub fn resume(&mut self) {
        let server = self.server.insert(self.command.spawn().unwrap());
        let mut log = BufReader::new(server.stderr.take().unwrap()).lines().map_while(Result::ok);
        assert!(log.any(|line| line.contains("Listening on")), "ntfy did not start");
        std::thread::spawn(move || log.count());
        // It says so just before it does.
        while std::net::TcpStream::connect(&self.url["http://".len()..]).is_err() {
            assert!(server.try_wait().unwrap().is_none(), "ntfy has ended");
            std::thread::yield_now();
        }
    }

    pub fn publish(&self, topic: &str, title: &str, text: &str) {
        http()
            .post(format!("{}/{topic}", self.url))
            .header("title", title)
            .body(text.to_owned())
            .send()
            .unwrap()
            .error_for_status()
            .unwrap();
    }

    /// The first of the topic's that has this text.
    #[track_caller]
    pub fn await_message(&self, topic: &str, text: &str) -> Value {
        let stream =
            BufReader::new(http().get(format!("{}/{topic}/json?since=all", self.url)).send().unwrap());
        let line = stream.lines().map_while(Result::ok).take(20).find(|line| line.contains(text));
        serde_json::from_str(&line.unwrap_or_else(|| panic!("{topic} never got `{text}`"))).unwrap()
    }
}

impl Drop for Ntfy {
    fn drop(&mut self) {
        self.stop();
    }
}

fn http() -> reqwest::blocking::Client {
    reqwest::blocking::Client::builder().no_proxy().timeout(PATIENCE).build().unwrap()
}
