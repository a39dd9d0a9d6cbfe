//! A user's machine in a folder: a home, a PATH of chosen tools, a repository, and nothing else.

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    fs::{self, File},
    io::{BufRead, BufReader, Write},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Instant,
};

use agentboard_config::Home;
use serde_json::Value;
use tempfile::TempDir;

use crate::{PATIENCE, patiently};

/// All that is on PATH, so that no agent CLI of the machine's own can be found.
const TOOLS: &str = "basename bash cat chmod cp cut dd dirname env git grep head id ln ls mkdir mkfifo mv readlink rm \
                     sed seq setsid sh sleep sort stty tail touch tr uname wc yes";

/// The agent `script` runs its prompt's first line as a shell command, with the whole prompt in `$PROMPT`.
const CONFIG: &str = r#"[agents.script]
command = ["sh", "-c", 'export PROMPT="$1"; eval "$(printf "%s\n" "$1" | head -n 1)"', "script", "{prompt}"]
"#;

pub struct World {
    dir: TempDir,
    pub env: BTreeMap<OsString, OsString>,
    binary: PathBuf,
}

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl World {
    /// `shop` is a repository with one commit on `main`, and not yet a project.
    pub fn new(binary: impl Into<PathBuf>) -> Self {
        // Not under /tmp, where Codex's sandbox may write anyway.
        Self::within(Path::new("/var/tmp"), binary)
    }

    pub fn within(folder: &Path, binary: impl Into<PathBuf>) -> Self {
        let dir = TempDir::with_prefix_in("ab-", fs::canonicalize(folder).unwrap()).unwrap();
        let mut world = Self { dir, env: BTreeMap::new(), binary: binary.into() };
        let bin = world.path("bin");
        for folder in ["bin", "gates", "tmp", "run"] {
            fs::create_dir(world.path(folder)).unwrap();
        }
        TOOLS.split_whitespace().for_each(|tool| world.install(tool));
        symlink(&world.binary, bin.join("agentboard")).unwrap();
        world.script("bin/gate", crate::gate::SCRIPT);
        world.script("bin/acp-agent", include_str!("acp-agent.sh"));
        world.script("bin/mcp-server", include_str!("mcp-server.sh"));
        for (name, path) in [
            ("HOME", ""),
            ("PATH", "bin"),
            ("SHELL", "bin/bash"),
            ("TMPDIR", "tmp"),
            ("TMUX_TMPDIR", "tmp"),
            ("XDG_RUNTIME_DIR", "run"),
        ] {
            world.set_env(name, world.path(path));
        }
        for (name, value) in [
            ("LANG", "C.UTF-8"),
            ("TERM", "xterm-256color"),
            ("AGENTBOARD_PORT", "0"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
        ] {
            world.set_env(name, value);
        }
        // The system's profile would put the machine's own folders on a login shell's PATH.
        for profile in [".bash_profile", ".bashrc", ".profile"] {
            world.write(profile, &format!("PATH={}\nPS1='$ '\n", bin.display()));
        }
        world.write(
            ".gitconfig",
            "[user]\nname = Test User\nemail = user@example.com\n[init]\ndefaultBranch = main\n",
        );
        world.write(".agentboard/config.toml", CONFIG);
        // On the same disk, this spares the daemon its copy of a large binary.
        let build = Home::at(world.path(".agentboard")).build_of(&world.binary).unwrap();
        let _ =
            fs::create_dir_all(&build).and_then(|()| fs::hard_link(&world.binary, build.join("agentboard")));
        world.write("shop/README", "A shop.\n");
        world.sh("git init -q && git add . && git commit -qm Start");
        world
    }

    /// Inside the user's home, unless it is absolute.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.dir.path().join(path).components().collect()
    }

    /// Has the world run this program as its agentboard from now on.
    pub fn use_program(&mut self, program: impl AsRef<Path>) {
        self.binary = self.path(program);
        agentboard_os::files::link(&self.path("bin/agentboard"), &self.binary).unwrap();
    }

    pub fn set_env(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.into(), value.into());
    }

    /// Puts one of the machine's tools on PATH.
    pub fn install(&self, tool: &str) {
        let found = which::which(tool).unwrap_or_else(|_| panic!("the tests need `{tool}` on PATH"));
        symlink(found, self.path("bin").join(tool)).unwrap();
    }

    /// The same for one that `cargo xtask test` may have installed for the tests alone.
    pub fn install_server(&self, program: &str) {
        let own = ["sbin", "bin"].map(|folder| crate::clis_dir().join("servers").join(folder).join(program));
        let found = own.into_iter().find(|own| own.exists()).or(which::which(program).ok());
        let found = found.unwrap_or_else(|| panic!("{program} is missing; `cargo xtask test` installs it"));
        symlink(found, self.path("bin").join(program)).unwrap();
    }

    pub fn install_docker_stand_in(&self) {
        self.script("bin/docker", &format!("exec bash {} \"$@\"", self.path("docker.sh").display()));
        self.write("docker.sh", include_str!("docker.sh"));
    }

    pub fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.path(path);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    pub fn script(&self, path: impl AsRef<Path>, body: &str) {
        self.write(&path, &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Adds to `config.toml`.
    pub fn configure(&self, toml: &str) {
        let mut config = File::options().append(true).open(self.path(".agentboard/config.toml")).unwrap();
        config.write_all(format!("\n{toml}\n").as_bytes()).unwrap();
    }

    /// A program with this world's environment and no other, in `shop`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(self.path("shop"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn agentboard(&self, args: &[&str]) -> Command {
        let mut command = self.command(&self.binary);
        command.args(args);
        command
    }

    /// Runs a shell line that must succeed, and returns its output.
    #[track_caller]
    pub fn sh(&self, line: &str) -> String {
        let outcome = self.finish(self.command("/bin/sh").args(["-ec", line]).spawn().unwrap());
        assert_eq!(outcome.code, 0, "`{line}` failed: {outcome:?}");
        outcome.stdout.trim_end().to_owned()
    }

    pub fn spawn(&self, args: &[&str]) -> Child {
        self.agentboard(args).spawn().unwrap()
    }

    #[track_caller]
    pub fn finish(&self, child: Child) -> Outcome {
        let output = patiently(|| child.wait_with_output().unwrap()).expect("the command did not end");
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Outcome {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn run(&self, args: &[&str]) -> Outcome {
        self.finish(self.spawn(args))
    }

    /// Runs an agentboard command that must succeed, and returns its output.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let outcome = self.run(args);
        assert_eq!(outcome.code, 0, "{args:?} failed: {}", outcome.stderr);
        outcome.stdout
    }

    /// Runs an agentboard command that must exit with this code, and returns what it complained of.
    #[track_caller]
    pub fn fails(&self, code: i32, args: &[&str]) -> String {
        let outcome = self.run(args);
        assert_eq!(outcome.code, code, "{args:?}: {outcome:?}");
        outcome.stderr
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[&["--json"], args].concat())).unwrap()
    }

    /// The daemon's address and the owner's token. It is started if need be.
    pub fn api(&self) -> (String, String) {
        let home = self.env.get(OsStr::new("AGENTBOARD_HOME")).map_or(self.path(".agentboard"), Into::into);
        let url = Home::at(home).running_daemon().map_or_else(
            || self.json(&["daemon", "start"])["url"].as_str().unwrap().to_owned(),
            |running| running.url,
        );
        (
            url,
            self.env
                .get(OsStr::new("AGENTBOARD_TOKEN"))
                .map_or_else(|| self.read(".agentboard/token"), |it| it.to_string_lossy().into()),
        )
    }

    /// Makes a request under `/api` that must succeed.
    #[track_caller]
    pub fn call(&self, method: &str, path: &str, body: Value) -> Value {
        self.request(method, path, &body).unwrap_or_else(|error| panic!("{method} {path}: {error}"))
    }

    /// Makes a request that must fail, and returns the error with its hint.
    #[track_caller]
    pub fn refused(&self, method: &str, path: &str, body: Value) -> String {
        self.request(method, path, &body).expect_err("it should be refused").to_string()
    }

    /// The answer to a GET, for where parsing it would take longer than making it did.
    pub fn unparsed(&self, path: &str) -> String {
        self.send("GET", path, &Value::Null).error_for_status().unwrap().text().unwrap()
    }

    fn send(&self, method: &str, path: &str, body: &Value) -> reqwest::blocking::Response {
        let (url, token) = self.api();
        let http = reqwest::blocking::Client::builder().no_proxy().timeout(PATIENCE).build().unwrap();
        let request = http.request(method.parse().unwrap(), format!("{url}/api{path}"));
        request.bearer_auth(token).json(body).send().unwrap()
    }

    fn request(&self, method: &str, path: &str, body: &Value) -> agentboard_model::Result<Value> {
        let response = self.send(method, path, body);
        if response.status().is_success() {
            Ok(response.json().unwrap())
        } else {
            Err(response.json().unwrap())
        }
    }

    /// The lines of the daemon's event stream, from now on.
    pub fn events(&self) -> mpsc::Receiver<String> {
        let (url, token) = self.api();
        let http = reqwest::blocking::Client::builder().no_proxy().timeout(None).build().unwrap();
        let stream = BufReader::new(http.get(format!("{url}/api/events")).bearer_auth(token).send().unwrap());
        let (sender, events) = mpsc::channel();
        thread::spawn(move || stream.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        events
    }

    /// Repeats a command at each of the daemon's events until its JSON satisfies `wanted`.
    #[track_caller]
    pub fn until(&self, args: &[&str], wanted: impl Fn(&Value) -> bool) -> Value {
        let events = self.events();
        let deadline = Instant::now() + PATIENCE;
        loop {
            let value = self.json(args);
            if wanted(&value) {
                return value;
            }
            let next = events.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            assert!(
                next.is_ok() && Instant::now() < deadline,
                "gave up waiting on {args:?}, which says {value:#}"
            );
            events.try_iter().for_each(drop);
        }
    }

    /// `kill -9`, returning once it is gone.
    pub fn kill_daemon(&self) {
        self.sh(&format!("kill -9 {}", self.json(&["daemon", "status"])["pid"]));
        self.await_unlocked(".agentboard/daemon.lock");
    }

    /// Kills every process of this world at once, as a restart of the machine does.
    pub fn reboot(&self) {
        let mark = format!("HOME={}", self.dir.path().display());
        let is_ours = |id: &String| {
            fs::read(format!("/proc/{id}/environ"))
                .is_ok_and(|it| it.split(|byte| *byte == 0).any(|it| it == mark.as_bytes()))
        };
        let all =
            fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| entry.file_name().into_string().ok());
        let ours = all.filter(is_ours).collect::<Vec<_>>().join(" ");
        // Stopped first, so that none sees another go. One may have ended by itself.
        self.sh(&format!("kill -STOP {ours} || true; kill -9 {ours} || true"));
        agentboard_os::process::end_marked(OsStr::new(&mark));
        self.await_unlocked(".agentboard/daemon.lock");
    }

    /// Returns once whoever holds this lock file has ended.
    pub fn await_unlocked(&self, path: impl AsRef<Path>) {
        let lock = File::open(self.path(path)).unwrap();
        patiently(move || lock.lock_shared().and_then(|()| lock.unlock()).unwrap())
            .expect("the lock stayed held");
    }

    /// What a failing test leaves for its reader: the daemon's log and every terminal.
    fn report(&self) {
        let screens = "for id in $(ls ~/.agentboard/sessions); do agentboard session show $id; agentboard session read $id; done";
        let report = self
            .command("/bin/sh")
            .args(["-c", &format!("tail -n 40 ~/.agentboard/daemon.log; {screens}")])
            .spawn();
        if let Some(Ok(output)) = patiently(|| report?.wait_with_output()) {
            eprintln!("{}", String::from_utf8_lossy(&output.stdout));
        }
    }
}

impl Drop for World {
    /// Ends exactly the processes that were started in this world: only they have its home.
    fn drop(&mut self) {
        if thread::panicking() {
            self.report();
        }
        agentboard_os::process::end_marked(OsStr::new(&format!("HOME={}", self.dir.path().display())));
    }
}
