//! Trying merges without a checkout, and bringing other work into a worktree.

use std::fs;

use agentboard_model::Context;

use crate::{
    Base, Repository, Result, Worktree,
    runner::{LONG, failure},
};

impl Repository {
    /// The tree that merging two commits gives, and the files in which they conflict. It touches no checkout.
    pub async fn trial_merge(&self, onto: &str, commit: &str) -> Result<(String, Vec<String>)> {
        let trial =
            self.call(["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", onto, commit]);
        let output = trial.output().await?;
        let text = output.text();
        let mut fields = text.split('\0').filter(|field| !field.is_empty()).map(str::to_owned);
        match (output.code(), fields.next()) {
            (Some(0 | 1), Some(tree)) => Ok((tree, fields.collect())),
            _ => Err(failure("try the merge", &output, LONG)),
        }
    }

    /// The commit that `head` is stacked on, if `tip` has another version of that work: squashed, rebased or
    /// made anew. A merge of the two must start from it, which git cannot tell from their history.
    pub async fn superseded(&self, head: &str, base: &Base, tip: &str) -> Result<Option<String>> {
        let Some(fork) = self.stacked_fork(head, base).await? else { return Ok(None) };
        Ok((!self.contains(tip, &fork).await?).then_some(fork))
    }

    /// The files in which the work at `head` conflicts with `tip`.
    pub async fn conflicts(&self, head: &str, base: &Base, tip: &str) -> Result<Vec<String>> {
        Ok(match self.superseded(head, base, tip).await? {
            Some(fork) => self.carry(tip, &fork, head).await?.1,
            None => self.trial_merge(tip, head).await?.1,
        })
    }
}

impl Worktree {
    /// Starts merging `tip` into the branch, unless a merge is under way, and leaves any conflicts in the files.
    /// An agent whose sandbox may not write to `.git` can then resolve them, and the next commit concludes it.
    pub async fn begin_merge(&self, tip: &str, base: &Base) -> Result<()> {
        self.repository.git.await_writers(&self.path, &self.admin).await?;
        if self.merging().is_some() {
            return Ok(());
        }
        // A full disk or a crash can leave files half written, which the next commit would take for work.
        self.prepare_undo().await?;
        let begun = self.merge_uncommitted(tip, base).await;
        if self.merging().is_some() || begun.is_ok() {
            self.forget_undo().await?;
        } else {
            self.undo_merge().await?;
        }
        begun
    }

    async fn merge_uncommitted(&self, tip: &str, base: &Base) -> Result<()> {
        if let Some(fork) = self.repository.superseded(&self.head().await?, base, tip).await? {
            self.take_change(&fork, tip).await?;
            return self.record_merge(tip);
        }
        let merge =
            self.write(["merge", "--quiet", "--no-ff", "--no-squash", "--no-commit", "--no-autostash", tip]);
        let output = merge.output().await?;
        match self.merging() {
            // An old submodule would read as a change of the task's.
            Some(_) => self.fill_submodules(None).await.map(drop),
            // The branch has it already.
            None if output.success() => Ok(()),
            None => Err(failure("start the merge", &output, LONG)),
        }
    }

    /// For when `tip` has replaced `old`, which the branch had taken in: the branch goes to `tip`, and what it had
    /// beyond `old` stays in the files. A merge would bring back what was taken out.
    pub async fn begin_anew_on(&self, tip: &str, old: &str) -> Result<()> {
        self.take_change(old, tip).await?;
        self.write(["update-ref", "HEAD", tip]).run("move the branch").await.map(drop)
    }

    /// Makes `tip` a parent of the next commit, even if the branch has it already.
    pub(crate) fn record_merge(&self, tip: &str) -> Result<()> {
        fs::write(self.admin.join("MERGE_MODE"), "no-ff").context("record the merge")?;
        Ok(fs::write(self.admin.join("MERGE_HEAD"), format!("{tip}\n")).context("record the merge")?)
    }

    /// Takes the change from `fork_point` to `commit` out of a new worktree, unless that has been done.
    pub async fn begin_revert(&self, fork_point: &str, commit: &str) -> Result<()> {
        let unchanged =
            self.write(["diff-index", "--cached", "--quiet", "HEAD"]).maybe("read the index").await?;
        if unchanged.is_some() { self.take_change(commit, fork_point).await } else { Ok(()) }
    }

    /// Merges the change from one commit to another into the index and the files.
    async fn take_change(&self, from: &str, to: &str) -> Result<()> {
        self.write(["update-index", "-q", "--refresh"]).output().await?;
        let output = self.write(["merge-recursive", from, "--", "HEAD", to]).output().await?;
        if output.success() || !self.unmerged().await?.is_empty() {
            return self.fill_submodules(None).await.map(drop);
        }
        Err(failure("start the merge", &output, LONG))
    }

    /// Where the work leaves the history of its base. What a merge under way brings in is not the work.
    pub async fn fork_point(&self, base: &Base) -> Result<String> {
        let own = self.repository.fork_point(&self.head().await?, base).await?;
        let Some(merging) = self.merging() else { return Ok(own) };
        let merged = self.repository.fork_point(&merging, base).await?;
        Ok(if self.repository.contains(&own, &merged).await? { own } else { merged })
    }

    /// A private commit with the parents that its next real one would have.
    pub(crate) async fn private_commit_on(&self, head: &str, tree: &str, message: &str) -> Result<String> {
        let merging = self.merging();
        let parents: Vec<&str> = std::iter::once(head).chain(merging.as_deref()).collect();
        self.repository.private_commit(tree, &parents, message).await
    }

    pub(crate) fn merging(&self) -> Option<String> {
        Some(fs::read_to_string(self.admin.join("MERGE_HEAD")).ok()?.lines().next()?.to_owned())
    }
}
