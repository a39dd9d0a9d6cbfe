//! Committing what an agent left, with the user's identity, signing and hooks.

use std::path::{Component, Path};

use agentboard_model::{Error, text::listed};

use crate::{Byproduct, Result, Worktree, runner::Call};

impl Worktree {
    /// Commits the work, if any is uncommitted, and returns the branch's tip.
    pub async fn commit(
        &self,
        message: &str,
        byproducts: &[Byproduct<'_>],
        fork_point: &str,
    ) -> Result<String> {
        self.repository.git.await_writers(&self.path, &self.admin).await?;
        self.refuse_unresolved_conflicts().await?;
        self.return_to_branch().await?;
        let (head, work) = (self.head().await?, self.work(byproducts).await?);
        self.refuse_nested_repositories(fork_point, &work).await?;
        if work == self.repository.tree_of(&head).await? && self.merging().is_none() {
            return Ok(head);
        }
        self.repository.identity().await?;
        let commit = self.with_hooks(fork_point, &work).await?;
        self.write(["read-tree", "--reset", &work]).run("stage the work").await?;
        commit
            .args(["commit", "--quiet", "--cleanup=whitespace", "--message", message])
            .run("commit the work")
            .await?;
        self.head().await
    }

    /// A call that runs the repository's hooks, unless the work is a sandbox's.
    ///
    /// A relative `core.hooksPath` is taken from the user's checkout. In a worktree that folder may be
    /// missing because it is ignored, or may hold whatever the agent wrote.
    pub(crate) async fn with_hooks(&self, fork_point: &str, work: &str) -> Result<Call> {
        let call = self.call_as_configured([""; 0]).writing(&self.admin).with_hook_limit();
        if self.is_sandboxed() {
            return self.refuse_planted(fork_point, work).await.map(|()| call);
        }
        let setting = self
            .call_as_configured(["config", "--type=path", "core.hooksPath"])
            .maybe("read core.hooksPath")
            .await?;
        let Some(hooks) = setting.filter(|hooks| Path::new(hooks).is_relative()) else { return Ok(call) };
        let users = self.repository.root().join(&hooks);
        if users.is_dir() {
            return Ok(call.args(["-c", &format!("core.hooksPath={}", users.display())]));
        }
        let top = Path::new(&hooks).components().find(|part| matches!(part, Component::Normal(_)));
        let mut changed = self.repository.changed_files(fork_point, work).await?;
        changed.retain(|file| top.is_none_or(|top| Path::new(file).starts_with(top)));
        if changed.is_empty() {
            return Ok(call);
        }
        Err(Error::refused(format!(
            "The work adds git hooks, which a commit would run: {}.",
            listed(&changed)
        ))
        .hint(format!("Read them, then commit and merge by hand in {}.", self.path.display()))
        .into())
    }

    /// An agent may have carried on under another branch name, or none.
    async fn return_to_branch(&self) -> Result<()> {
        if self.current_branch().await?.as_ref() == Some(&self.branch) {
            return Ok(());
        }
        self.refuse_stray_head().await?;
        self.write(["checkout", "--quiet", "-B", &self.branch])
            .run("return to the task's branch")
            .await
            .map(drop)
    }
}
