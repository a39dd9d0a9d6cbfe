//! Committing what an agent left, with the user's identity, signing and hooks.

use std::path::{Component, Path};

use agentboard_model::{Error, text::listed};

use crate::{Byproduct, Result, Worktree, runner::Call};

const GITLINK: &str = "160000";

impl Worktree {
    /// Commits the work, if any is uncommitted, and returns the branch's tip.
    pub async fn commit(
        &self,
        message: &str,
        byproducts: &[Byproduct<'_>],
        fork_point: &str,
    ) -> Result<String> {
        // Taking a turn waits for a commit that outlived the last daemon.
        self.write(["version"]).run("take a turn at git").await?;
        self.refuse_unfinished_operation().await?;
        self.return_to_branch().await?;
        let (head, work) = (self.head().await?, self.work(byproducts).await?);
        self.refuse_nested_repositories(fork_point, &work).await?;
        if work == self.repository.tree_of(&head).await? && !self.admin.join("MERGE_HEAD").exists() {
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

    /// A call that runs the repository's hooks.
    ///
    /// A relative `core.hooksPath` is taken from the user's checkout. In a worktree that folder may be
    /// missing because it is ignored, or may hold whatever the agent wrote.
    pub(crate) async fn with_hooks(&self, fork_point: &str, work: &str) -> Result<Call> {
        let call = self.write([""; 0]).with_hook_limit();
        let setting =
            self.call(["config", "--type=path", "core.hooksPath"]).maybe("read core.hooksPath").await?;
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

    async fn refuse_unfinished_operation(&self) -> Result<()> {
        let path = self.path.display();
        if ["rebase-merge", "rebase-apply"].iter().any(|state| self.admin.join(state).exists()) {
            let error = Error::refused(format!("A rebase is under way in {path}."));
            return Err(error.hint("Have it finished or aborted.").into());
        }
        let unmerged = self
            .call(["diff-files", "-z", "--name-only", "--diff-filter=U"])
            .fields("look for conflicts")
            .await?;
        let mut unmerged: Vec<String> =
            unmerged.iter().map(|name| String::from_utf8_lossy(name).into_owned()).collect();
        unmerged.dedup();
        // An agent that may not write to .git cannot stage what it resolved, so the markers decide.
        unmerged.retain(|name| {
            let text = std::fs::read_to_string(self.path.join(name));
            text.map_or(self.path.join(name).exists(), |text| {
                text.lines().any(|line| line.starts_with("<<<<<<< "))
            })
        });
        if unmerged.is_empty() {
            return Ok(());
        }
        let error = Error::refused(format!("{path} has unresolved conflicts in {}.", listed(&unmerged)));
        Err(error.hint("Have them resolved.").into())
    }

    /// An agent may have carried on under another branch name, or none.
    async fn return_to_branch(&self) -> Result<()> {
        let ours = format!("refs/heads/{}", self.branch);
        if self.call(["symbolic-ref", "--quiet", "HEAD"]).maybe("read HEAD").await?.as_ref() == Some(&ours) {
            return Ok(());
        }
        let head = self.head().await?;
        if let Some(tip) = self.repository.branch_tip(&self.branch).await?
            && !self.repository.contains(&head, &tip).await?
        {
            let (path, branch) = (self.path.display(), &self.branch);
            return Err(Error::refused(format!(
                "{path} has left its branch {branch}, and lacks some of its commits."
            ))
            .hint(format!("Bring the work back to {branch} there."))
            .into());
        }
        self.write(["checkout", "--quiet", "-B", &self.branch])
            .run("return to the task's branch")
            .await
            .map(drop)
    }

    /// Git would commit a pointer to such a folder and none of its files.
    async fn refuse_nested_repositories(&self, fork_point: &str, work: &str) -> Result<()> {
        let changes = self.changes(fork_point, work).await?;
        let nested = changes.iter().filter(|change| change.is_addition() && change.new_mode == GITLINK);
        let nested: Vec<_> = nested.map(|change| String::from_utf8_lossy(&change.path)).collect();
        if nested.is_empty() || changes.iter().any(|change| change.path == b".gitmodules") {
            return Ok(());
        }
        Err(Error::refused(format!(
            "The work holds a git repository of its own, whose files would not land: {}.",
            listed(&nested)
        ))
        .hint("Have its .git folder removed, or have it added as a submodule.")
        .into())
    }

    /// Folders that are repositories themselves, submodules included. No snapshot holds what is in them.
    pub async fn nested_repositories(&self) -> Result<Vec<String>> {
        let entries =
            self.call(["ls-tree", "-r", "-z", &self.work(&[]).await?]).fields("list the files").await?;
        let links = entries.iter().filter(|entry| entry.starts_with(GITLINK.as_bytes()));
        let paths =
            links.filter_map(|entry| Some(String::from_utf8_lossy(entry).split_once('\t')?.1.to_owned()));
        Ok(paths.filter(|path| self.path.join(path).join(".git").exists()).collect())
    }
}
