//! Building a merge commit in a task's worktree, and leaving that as it was.

use std::collections::HashSet;

use agentboard_model::{MergeStyle, Time};

use crate::{Result, Worktree, runner::Call};

impl Worktree {
    /// The commit on top of `onto` that has the work of `commit`. Only a merge or a squash uses `message`.
    ///
    /// It is made here, where the project is set up and its hooks can run. That overwrites what is uncommitted,
    /// so the worktree is first saved, and put back after.
    pub async fn merge_onto(
        &self,
        onto: &str,
        commit: &str,
        style: MergeStyle,
        message: &str,
    ) -> Result<String> {
        self.repository.identity().await?;
        let fork_point = self.call(["merge-base", onto, commit]).text("find the merge base").await?;
        let hooked = self.with_hooks(&fork_point, commit).await?;
        self.prepare_undo().await?;
        let merged = async {
            if style == MergeStyle::Rebase && self.replay(hooked.clone(), onto, commit).await? {
                return self.head().await;
            }
            self.force_checkout(&["--detach", onto]).await?;
            let make = if style == MergeStyle::Merge {
                hooked.args(["merge", "--quiet", "--no-ff", "--no-squash", "--commit", "--no-edit", commit])
            } else {
                self.write(["merge", "--quiet", "--ff", "--squash", commit]).run("squash the work").await?;
                hooked.args(["commit", "--quiet"])
            };
            make.args(["--cleanup=whitespace", "--message", message]).run("make the merge commit").await?;
            self.head().await
        };
        let merged: Result<String> = merged.await;
        self.undo_merge().await?;
        merged
    }

    /// False if its commits, one by one, do not give what a merge would: conflicts were resolved on the branch.
    async fn replay(&self, hooked: Call, onto: &str, commit: &str) -> Result<bool> {
        self.force_checkout(&["--detach", commit]).await?;
        let flags =
            ["--quiet", "--no-autosquash", "--no-autostash", "--no-update-refs", "--no-rerere-autoupdate"];
        let rebase = hooked.args(["-c", "rebase.rebaseMerges=false", "rebase"]).args(flags).arg(onto);
        if let Err(failure) = rebase.run("rebase the work").await {
            let has_conflicts = !self.unmerged().await?.is_empty();
            self.quit_rebase().await?;
            return if has_conflicts { Ok(false) } else { Err(failure) };
        }
        let (merged, _) = self.repository.trial_merge(onto, commit).await?;
        Ok(merged == self.repository.tree_of(&self.head().await?).await?)
    }

    async fn quit_rebase(&self) -> Result<()> {
        if self.is_rebasing() {
            self.write(["rebase", "--quit"]).run("end the rebase").await?;
        }
        Ok(())
    }

    /// Puts the worktree back as it was before [`Worktree::merge_onto`] or [`Worktree::begin_merge`], if that was cut short.
    pub async fn undo_merge(&self) -> Result<()> {
        self.repository.git.await_writers(&self.path, &self.admin).await?;
        let reference = format!("refs/agentboard/{}", self.merge_snapshot());
        let saved =
            self.call(["rev-parse", "--quiet", "--verify", &reference]).maybe("look for a snapshot").await?;
        let Some(saved) = saved else { return Ok(()) };
        // Someone may have edited it meanwhile, as while a slow hook ran.
        if self.has_edits_over(&saved).await? {
            self.snapshot(&format!("snapshots/overwritten/{}/{}", self.branch, Time::now().millis())).await?;
        }
        self.quit_rebase().await?;
        self.force_checkout(&[&self.branch]).await?;
        self.put_back(&saved).await?;
        self.forget_undo().await
    }

    /// Whether putting the snapshot back would overwrite something that neither it nor HEAD holds.
    async fn has_edits_over(&self, saved: &str) -> Result<bool> {
        if !self.unlike_head("--untracked-files=no").await?.is_empty() {
            return Ok(true);
        }
        let mut untracked = self.changes(&format!("{saved}^1"), saved).await?;
        untracked.retain(|change| change.is_addition() && self.file(&change.path).exists());
        let unlike = if untracked.is_empty() { HashSet::new() } else { self.unlike(saved).await? };
        Ok(untracked.iter().any(|change| unlike.contains(&change.path)))
    }

    pub(crate) async fn prepare_undo(&self) -> Result<()> {
        self.snapshot(&self.merge_snapshot()).await.map(drop)
    }

    pub(crate) async fn forget_undo(&self) -> Result<()> {
        let reference = format!("refs/agentboard/{}", self.merge_snapshot());
        self.repository.write(["update-ref", "-d", &reference]).run("drop a snapshot").await.map(drop)
    }

    fn merge_snapshot(&self) -> String {
        format!("merging/{}", self.branch)
    }

    pub(crate) async fn force_checkout(&self, what: &[&str]) -> Result<()> {
        let checkout = self.write(["checkout", "--quiet", "--force"]);
        checkout.args(what).arg("--").run("check out the merge's files").await.map(drop)
    }
}
