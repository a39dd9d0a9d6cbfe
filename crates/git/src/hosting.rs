//! Carrying work to a repository on a host, and back.

use std::{fs, path::Path};

use agentboard_model::Context;

use crate::{Git, Repository, Result, remote::over_network, runner::Call};

/// A repository on another machine.
pub struct Far {
    /// The command that stands for `ssh`.
    pub ssh: String,
    pub address: String,
}

impl Git {
    /// A repository that others push to, with one empty commit on `main`. Only the files of its commits ever
    /// leave it, so they need no author. Repeating it changes nothing.
    pub async fn make_guest(&self, path: &Path) -> Result<()> {
        fs::create_dir_all(path).context("make a guest repository")?;
        let run = async |line: &str| self.call(path, line.split(' ')).run("make a guest repository").await;
        run("init --quiet --template= --initial-branch=main").await?;
        if run("rev-parse --verify --quiet HEAD").await.is_err() {
            for setting in [
                "user.name agentboard",
                "user.email agentboard@localhost",
                "commit.gpgSign false",
                "core.hooksPath /dev/null",
                "core.excludesFile /dev/null",
                "receive.shallowUpdate true",
            ] {
                run(&format!("config {setting}")).await?;
            }
            run("commit --quiet --allow-empty --message=Start").await?;
        }
        Ok(())
    }
}

impl Repository {
    /// It is no publication, so the user's hooks have no say.
    pub async fn send(&self, far: &Far, commit: &str, reference: &str) -> Result<()> {
        let push = self
            .reach(far, "push --force --no-verify --no-follow-tags --no-signed")
            .arg(format!("{commit}:{reference}"));
        over_network(push, "send its files").await.map(drop)
    }

    /// Fetches `refs/agentboard/NAME` under the same name, and returns that commit.
    pub async fn bring(&self, far: &Far, name: &str) -> Result<String> {
        let reference = format!("refs/agentboard/{name}");
        let fetch = self
            .reach(far, "fetch --no-tags --no-write-fetch-head --no-auto-gc")
            .arg(format!("+{reference}:{reference}"));
        over_network(fetch, "fetch its work").await?;
        self.call(["rev-parse", "--verify", &reference]).text("find its work").await
    }

    fn reach(&self, far: &Far, command: &str) -> Call {
        let call =
            self.call(command.split(' ')).args(["--quiet", "--recurse-submodules=no", "--", &far.address]);
        call.env("GIT_SSH_COMMAND", &far.ssh).env("GIT_SSH_VARIANT", "simple")
    }
}
