//! The whole pipeline on a throwaway repository and home. Every step is the real command; only the agent
//! is a script.

pub mod agent;

use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Command, Stdio},
};

use agentboard_model::{Context, Error, Result};
use anstream::println;
use clap::Args;

use crate::output::{self, BOLD, DIM, styled};

#[derive(Args)]
pub struct Demo {
    /// Keep the repository and the home, to look around in
    #[arg(long)]
    keep: bool,
}

struct Stage {
    binary: PathBuf,
    root: PathBuf,
}

impl Demo {
    pub fn run(self) -> Result<()> {
        let folder = tempfile::Builder::new().prefix("agentboard-demo-").disable_cleanup(self.keep).tempdir();
        let folder = folder.context("make a folder for the demo")?;
        let binary = env::current_exe().context("find the agentboard binary")?;
        let stage = Stage { binary, root: folder.path().to_owned() };
        stage.build()?;

        // In the foreground, so that Ctrl+C ends it with us.
        let daemon = stage.command(&stage.binary).args(["daemon", "run"]).stdout(Stdio::piped()).spawn();
        let mut daemon = daemon.context("start the demo's daemon")?;
        let listening = daemon.stdout.take().and_then(|output| BufReader::new(output).lines().next());
        let played = listening
            .ok_or_else(|| Error::failed("The demo's daemon did not start."))
            .and_then(|_| stage.play());
        let _ = (daemon.kill(), daemon.wait());
        played?;

        if self.keep {
            output::say(format!(
                "\nKept. Look around with AGENTBOARD_HOME={} agentboard task list",
                stage.home().display()
            ));
        }
        output::say("\nNow in a repository of your own, with a real agent:");
        output::say(
            "  agentboard doctor\n  agentboard project add . --check \"npm test\"\n  agentboard add \"what to do\"",
        );
        Ok(())
    }
}

impl Stage {
    fn build(&self) -> Result<()> {
        let command = serde_json::json!([self.binary, "demo-agent", "{prompt}"]);
        let config =
            format!("port = 0\n\n[agents.scripted]\nlabel = \"Scripted demo agent\"\ncommand = {command}\n");
        let files = [
            (self.home().join("config.toml"), config.as_str()),
            (self.root.join("gitconfig"), "[user]\nname = agentboard demo\nemail = demo@example.com\n"),
            (self.shop().join(agent::FILE), include_str!("refund.sh")),
            (self.shop().join("test.sh"), include_str!("test.sh")),
        ];
        for (path, text) in files {
            let written =
                path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text));
            written.context(format!("write {}", path.display()))?;
        }
        self.run("git", &["init", "--quiet", "--initial-branch=main"])?;
        self.run("git", &["add", "."])?;
        self.run("git", &["commit", "--quiet", "--message", "Start the shop"])
    }

    fn play(&self) -> Result<()> {
        output::say("This demo uses a throwaway repository and a scripted agent. No AI model is involved,");
        output::say("and nothing of yours is read or changed. The commands are the real ones.");
        let steps: [(&str, &[&str]); 6] = [
            (
                "Add a repository, and say how its work is checked.",
                &["project", "add", ".", "--check", "sh test.sh"],
            ),
            (
                "Write a to-do. It gets a worktree and an agent of its own.",
                &["add", "fix the rounding of refunds @scripted"],
            ),
            (
                "The script's first try fails the check, so the failure goes back to it.",
                &["task", "wait", "SHOP-1"],
            ),
            ("The task's file tells what happened.", &["task", "show", "SHOP-1"]),
            ("Review the work.", &["task", "diff", "SHOP-1"]),
            ("Land it.", &["task", "merge", "SHOP-1"]),
        ];
        for (why, arguments) in steps {
            announce(why, "agentboard", arguments);
            self.run(&self.binary, arguments)?;
        }
        let log = ["--no-pager", "log", "--oneline"];
        announce("It is on main, in your checkout.", "git", &log[1..]);
        self.run("git", &log)
    }

    fn run(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Result<()> {
        let name = program.as_ref().display().to_string();
        let status = self.command(program).args(arguments).status().context(format!("run {name}"));
        match status.map_err(|error| error.hint("The demo needs git."))?.success() {
            true => Ok(()),
            false => Err(Error::failed(format!("The demo stopped at `{}`.", arguments.join(" ")))
                .hint("`agentboard doctor` may say why.")),
        }
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        let theirs = |name: &str| name.starts_with("AGENTBOARD_") || name.starts_with("GIT_");
        command.env_clear().envs(agentboard_os::environment::Environment::current().without(theirs).iter());
        command.env("AGENTBOARD_HOME", self.home()).env("HOME", &self.root).env("SHELL", "/bin/sh");
        command.env("GIT_CONFIG_GLOBAL", self.root.join("gitconfig")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.current_dir(self.shop()).stdin(Stdio::null());
        command
    }

    fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    fn shop(&self) -> PathBuf {
        self.root.join("shop")
    }
}

fn announce(why: &str, program: &str, arguments: &[&str]) {
    let quoted = |word: &&str| if word.contains(' ') { format!(" \"{word}\"") } else { format!(" {word}") };
    let line = format!("$ {program}{}", arguments.iter().map(quoted).collect::<String>());
    println!("\n{}\n{}", styled(DIM, format!("# {why}")), styled(BOLD, line));
}
