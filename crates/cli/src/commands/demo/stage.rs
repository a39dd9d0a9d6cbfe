//! The demo's throwaway home and repository, and running commands there.

use std::{
    env,
    ffi::{OsStr, OsString},
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use agentboard_model::{Context, Error, Result};
use agentboard_os::files::canonicalize;
use agentboard_os::{environment::Environment, process};

pub struct Stage {
    pub binary: PathBuf,
    root: PathBuf,
    daemon: Option<Child>,
}

impl Stage {
    /// Returns once its daemon listens.
    pub fn build(root: &Path) -> Result<Self> {
        let binary = env::current_exe().context("find the agentboard binary")?;
        let root = canonicalize(root).context("find the demo's folder")?;
        let mut stage = Self { binary, root, daemon: None };
        let command = serde_json::json!([stage.binary, "demo-agent", "{prompt}"]);
        let config = format!(
            "port = 0\n\n[queue]\nagent = \"scripted\"\n\n[sessions]\ntmux = false\n\n\
             [agents.scripted]\nlabel = \"Scripted demo agent\"\ncommand = {command}\n"
        );
        let files = [
            (stage.home().join("config.toml"), config.as_str()),
            (stage.root.join("gitconfig"), "[user]\nname = agentboard demo\nemail = demo@example.com\n"),
            (stage.shop().join("refund.sh"), include_str!("shop/refund.sh")),
            (stage.shop().join("coupons.sh"), include_str!("shop/coupons.sh")),
            (stage.shop().join("test.sh"), include_str!("shop/test.sh")),
        ];
        for (path, text) in files {
            let written =
                path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text));
            written.context(format!("write {}", path.display()))?;
        }
        stage.show("git", &["init", "--quiet", "--initial-branch=main"])?;
        stage.show("git", &["add", "."])?;
        stage.show("git", &["commit", "--quiet", "--message", "Start the shop"])?;

        let daemon = stage.command(&stage.binary).args(["daemon", "run"]).stdout(Stdio::piped()).spawn();
        let daemon = stage.daemon.insert(daemon.context("start the demo's daemon")?);
        let listening = daemon.stdout.take().and_then(|output| BufReader::new(output).lines().next());
        listening.map(|_| stage).ok_or_else(|| Error::failed("The demo's daemon did not start."))
    }

    /// Runs a program, whose output the user sees.
    pub fn show(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Result<()> {
        let name = program.as_ref().display().to_string();
        let status = self.command(program).args(arguments).status().context(format!("run {name}"));
        match status.map_err(|error| error.hint("The demo needs git."))?.success() {
            true => Ok(()),
            false => Err(stopped(arguments, "")),
        }
    }

    /// Runs an agentboard command that must exit with this code, and returns its output.
    pub fn ask(&self, code: i32, arguments: &[&str]) -> Result<String> {
        let output = self.command(&self.binary).args(arguments).output().context("run agentboard")?;
        match output.status.code() == Some(code) {
            true => Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned()),
            false => Err(stopped(arguments, &String::from_utf8_lossy(&output.stderr))),
        }
    }

    pub fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    fn shop(&self) -> PathBuf {
        self.root.join("shop")
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let theirs = |name: &str| name.starts_with("AGENTBOARD_") || name.starts_with("GIT_");
        command.env_clear().envs(Environment::current().without(theirs).iter());
        command.env("AGENTBOARD_HOME", self.home()).env("HOME", &self.root).env("SHELL", "/bin/sh");
        command.env("GIT_CONFIG_GLOBAL", self.root.join("gitconfig")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.current_dir(self.shop()).stdin(Stdio::null());
        command
    }
}

impl Drop for Stage {
    /// Sessions outlive a daemon, but not the demo. Only its own processes have its home.
    fn drop(&mut self) {
        self.daemon.iter_mut().for_each(|daemon| drop((daemon.kill(), daemon.wait())));
        let mut mark = OsString::from("AGENTBOARD_HOME=");
        mark.push(self.home());
        process::end_marked(&mark);
    }
}

fn stopped(arguments: &[&str], complaint: &str) -> Error {
    Error::failed(format!("The demo stopped at `{}`. {complaint}", arguments.join(" ")).trim_end())
        .hint("`agentboard doctor` may say why.")
}
