//! Building a merge away from the user's checkout, and moving the target to it.

use agentboard_model::{Error, MergeStyle, text::listed};

use crate::{
    Base, Repository, Result, Worktree,
    repository::missing_base,
    runner::{Call, LONG, failure},
};

impl Repository {
    /// What the work lands on: the target's tip, or its remote base's if the target has nothing that that lacks.
    pub async fn landing_tip(&self, base: &Base) -> Result<String> {
        let remote = if base.name == base.target { None } else { self.base_tip(base).await? };
        match (self.branch_tip(&base.target).await?, remote) {
            (Some(own), Some(remote)) if base.lands_on_remote || self.contains(&remote, &own).await? => {
                Ok(remote)
            }
            (Some(tip), _) | (None, Some(tip)) => Ok(tip),
            (None, None) => Err(missing_base(base).into()),
        }
    }

    /// Whether `tip` has all of this work, however it got there: merged, rebased or squashed.
    /// `tree` is the work, which includes the commit `head` and what is not committed.
    pub async fn has_all_of(&self, tip: &str, head: &str, tree: &str) -> Result<bool> {
        let work = self.private_commit(tree, &[head], "Work").await?;
        let (merged, conflicts) = self.trial_merge(tip, &work).await?;
        if conflicts.is_empty() && merged == self.tree_of(tip).await? {
            return Ok(true);
        }
        // The target may have changed those lines again since; its history then has the same patches.
        let fork_point = self.call(["merge-base", tip, head]).text("find the merge base").await?;
        let squashed = self.private_commit(tree, &[&fork_point], "Work").await?;
        let all_committed = tree == self.tree_of(head).await?;
        for candidate in [Some(squashed.as_str()), all_committed.then_some(head)].into_iter().flatten() {
            let range = format!("{tip}...{candidate}");
            let missing = self.call(["rev-list", "--cherry-pick", "--right-only", &range]);
            if missing.text("compare patches").await?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `commit` is, as it stands, what this style would put on top of `onto`.
    pub async fn can_fast_forward(&self, onto: &str, commit: &str, style: MergeStyle) -> Result<bool> {
        let suits = match style {
            MergeStyle::Merge => {
                self.call(["config", "merge.ff"]).maybe("read merge.ff").await?.as_deref() != Some("false")
            }
            MergeStyle::Rebase => {
                let merges = self.call(["rev-list", "--merges", &format!("{onto}..{commit}")]);
                merges.text("look for merges").await?.is_empty()
            }
            MergeStyle::Squash => false,
        };
        Ok(suits && self.contains(commit, onto).await?)
    }

    /// Fast-forwards the target. Where it is checked out the files move with it, and any change of the
    /// user's that is in the way stops it before anything has changed.
    pub async fn advance(&self, target: &str, commit: &str) -> Result<()> {
        let action = format!("move {target}");
        let Some(checkout) = self.checkout_of(target).await? else {
            // Unlike update-ref, this refuses a branch that is being rebased or bisected.
            let flags =
                ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
            let fetch = self
                .write(["fetch"])
                .args(flags)
                .args([".", &format!("{commit}:refs/heads/{target}")])
                .confined(self.is_sandboxed);
            let hint = "If that branch is being rebased, finish or abort that; then merge again.";
            return fetch.run(&action).await.map(drop).map_err(|failure| failure.or_hint(hint));
        };
        let flags = ["--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore"];
        let checkout = self.checkout_at(&checkout).await?;
        let merge =
            checkout.call_as_configured(["merge"]).args(flags).arg(commit).confined(self.is_sandboxed);
        let output = checkout.rewrite([&checkout.head().await?, commit], merge.writing(&self.common)).await?;
        if output.success() {
            return Ok(());
        }
        let (printed, checkout) = (output.all_text(), checkout.path.display());
        let in_the_way: Vec<&str> = printed.lines().filter_map(|line| line.strip_prefix('\t')).collect();
        if in_the_way.is_empty() {
            let hint = format!("Put that right in {checkout}, then merge again.");
            return Err(failure(&action, &output, LONG).or_hint(&hint));
        }
        Err(Error::refused(format!(
            "Your own changes in {checkout} are in the way: {}.",
            listed(&in_the_way)
        ))
        .hint("Nothing was changed. Commit, stash or move them, then merge again.")
        .into())
    }
}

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
        self.quit_rebase().await?;
        self.force_checkout(&[&self.branch]).await?;
        self.put_back(&saved).await?;
        self.forget_undo().await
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
