//! A person's ways to a task's files: its folder, a shell or an editor there, and their own checkout.

use std::{path::PathBuf, process::Stdio};

use agentboard_journal::WorkspaceState;
use agentboard_model::{Change, Context, Error, NewSession, Result, SHELL, Session};
use agentboard_os::command::detached;

use super::{Runs, workspace::byproducts};
use crate::TaskAddress;

const EDITORS: [&str; 5] = ["code", "cursor", "zed", "subl", "idea"];

impl Runs {
    /// Where its agent works. A worktree that has been removed comes back.
    pub async fn path(&self, address: &TaskAddress) -> Result<PathBuf> {
        let (_turn, mut run) = self.take_run(address).await?;
        self.unshelve(&mut run).await?;
        let worktree =
            run.workspace.as_ref().filter(|it| it.state >= WorkspaceState::Made).map(|it| &it.path);
        let checkout = worktree.or(run.checkout.as_ref().map(|_| &run.repository));
        checkout.map(|checkout| run.dir_in(checkout)).ok_or_else(|| {
            Error::refused(format!("{} has no worktree while its run {}.", address.id, run.phase.as_verb()))
                .hint(run.hint.clone().unwrap_or(run.reason.clone()))
        })
    }

    pub async fn open_shell(&self, address: &TaskAddress) -> Result<Session> {
        let (dir, agent) = (self.path(address).await?, Some(SHELL.into()));
        self.sessions.start(NewSession { agent, dir: Some(dir), ..NewSession::default() }).await
    }

    /// On the daemon's machine.
    pub async fn open_editor(&self, address: &TaskAddress) -> Result<()> {
        let environment = &self.machine.surroundings().await.environment;
        let find = |name: &str| environment.find(name);
        let hint = "Name one in config.toml, such as `editor = \"code -n\"`; or use `agentboard task path`.";
        let line = match &self.machine.settings().editor {
            Some(editor) => agentboard_model::text::words(editor).unwrap_or_default(),
            None => {
                EDITORS.into_iter().filter(|name| find(name).is_some()).take(1).map(str::to_owned).collect()
            }
        };
        let (name, args) =
            line.split_first().ok_or_else(|| Error::refused("No editor was found.").hint(hint))?;
        let program = find(name)
            .ok_or_else(|| Error::refused(format!("The editor `{name}` is not on PATH.")).hint(hint))?;
        let mut editor = detached(program, environment);
        editor.args(args).arg(self.path(address).await?).stdout(Stdio::null()).stderr(Stdio::null());
        tokio::process::Command::from(editor).spawn().map(drop).context(format!("start {name}"))
    }

    /// Shows its work, committed or not, in the user's checkout.
    pub async fn try_out(&self, address: &TaskAddress) -> Result<()> {
        let (_turn, run) = self.take_run(address).await?;
        let repository = self.repository(&run).await?;
        self.require_vacant(repository.root()).await?;
        let commit = match (&run.workspace, &run.commit) {
            (Some(workspace), _) if workspace.state >= WorkspaceState::Made => {
                repository.worktree(&workspace.path, &workspace.branch)?.as_commit(&byproducts(&run)).await?
            }
            (Some(_), Some(commit)) => commit.clone(),
            _ => return Err(Error::refused(format!("{} has no branch to try.", address.id)).hint(run.reason)),
        };
        repository.checkout().await?.try_out(&run.task.id, &commit).await?;
        self.events.announce(Change::Project { project: run.task.project }).await;
        Ok(())
    }
}
