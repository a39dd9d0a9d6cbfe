//! A PostgreSQL server of the test's own, reachable only through a socket in its folder.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

const NOBODY: u32 = 65534;

pub struct Postgres {
    pub url: String,
    command: Command,
    server: Option<Child>,
    _dir: TempDir,
}

/// The folder with `initdb` and `postgres`. Debian keeps them off PATH.
fn programs() -> Option<PathBuf> {
    let debian = fs::read_dir("/usr/lib/postgresql")
        .into_iter()
        .flatten()
        .flatten()
        .map(|version| version.path().join("bin/initdb"));
    let initdb = which::which("initdb").into_iter().chain(debian).find(|path| path.exists())?;
    Some(fs::canonicalize(initdb).ok()?.parent()?.to_owned())
}

impl Postgres {
    pub fn start() -> Self {
        let programs = programs().expect("PostgreSQL is missing; `cargo xtask test` installs it");
        let dir = tempfile::tempdir().unwrap();
        // It refuses to run as root.
        let as_root = fs::metadata(dir.path()).unwrap().uid() == 0;
        if as_root {
            std::os::unix::fs::chown(dir.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let command = |program| {
            let mut command = Command::new(programs.join(program));
            command.env_clear().current_dir(dir.path()).args(["-D", "data"]);
            if as_root {
                command.uid(NOBODY).gid(NOBODY);
            }
            command
        };
        let made = command("initdb")
            .args(["--username=test", "--auth=trust", "--encoding=UTF8", "--no-sync"])
            .output()
            .unwrap();
        assert!(made.status.success(), "{made:?}");
        let mut command = command("postgres");
        command.args(["-F", "-h", "", "-k"]).arg(dir.path()).stderr(Stdio::piped());
        let url = format!("postgres://localhost/postgres?user=test&host={}", dir.path().display());
        let mut postgres = Self { url, command, server: None, _dir: dir };
        postgres.resume();
        postgres
    }

    /// As in a crash.
    pub fn stop(&mut self) {
        if let Some(mut server) = self.server.take() {
            // SIGQUIT has it end its own children too.
            let _ = Command::new("/bin/sh").args(["-c", &format!("kill -QUIT {}", server.id())]).status();
            let _ = server.wait();
        }
    }

    pub fn resume(&mut self) {
        let server = self.server.insert(self.command.spawn().unwrap());
        let mut log = BufReader::new(server.stderr.take().unwrap()).lines().map_while(Result::ok);
        assert!(log.any(|line| line.contains("ready to accept connections")), "PostgreSQL did not start");
        std::thread::spawn(move || log.count());
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.stop();
    }
}
