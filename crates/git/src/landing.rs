//! Building a merge away from the user's checkout, and moving the target to it.

use agentboard_model::{Error, text::listed};

use crate::{
    Base, Failure, Repository, Result, Worktree,
    repository::missing_base,
    runner::{LONG, failure},
};

impl Repository {
    /// What the work lands on: the target's tip or, if there is no such local branch yet, the base's.
    pub async fn landing_tip(&self, base: &Base) -> Result<String> {
        match self.branch_tip(&base.target).await? {
            Some(tip) => Ok(tip),
            None => Ok(self.base_tip(base).await?.ok_or_else(|| missing_base(base))?),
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

    /// Fast-forwards the target. Where it is checked out the files move with it, and any change of the
    /// user's that is in the way stops it before anything has changed.
    pub async fn advance(&self, target: &str, commit: &str) -> Result<()> {
        let action = format!("move {target}");
        let Some(checkout) = self.checkout_of(target).await? else {
            // Unlike update-ref, this refuses a branch that is being rebased or bisected.
            let flags =
                ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
            let fetch =
                self.write(["fetch"]).args(flags).args([".", &format!("{commit}:refs/heads/{target}")]);
            let hint = "If that branch is being rebased, finish or abort that; then merge again.";
            return fetch.run(&action).await.map(drop).map_err(|failure| failure.or_hint(hint));
        };
        let flags = ["--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore"];
        let merge = self.git.call(&checkout, ["merge"]).args(flags).arg(commit).writing(&self.common);
        let output =
            merge.env("GIT_CEILING_DIRECTORIES", checkout.parent().unwrap_or(&checkout)).output().await?;
        if output.success() {
            return Ok(());
        }
        let (printed, checkout) = (output.all_text(), checkout.display());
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
}

impl Worktree {
    /// The commit that has both `onto` and `commit`: that commit itself where git would fast-forward.
    ///
    /// A merge commit is made here, where the project is set up and its hooks can run. That overwrites
    /// what is uncommitted, so the worktree is first saved, and put back after.
    pub async fn merge_onto(&self, onto: &str, commit: &str, message: &str) -> Result<String> {
        let policy = self.call(["config", "merge.ff"]).maybe("read merge.ff").await?;
        if policy.as_deref() != Some("false") && self.repository.contains(commit, onto).await? {
            return Ok(commit.to_owned());
        }
        self.repository.identity().await?;
        let fork_point = self.call(["merge-base", onto, commit]).text("find the merge base").await?;
        let merge = self.with_hooks(&fork_point, commit).await?;
        self.snapshot(&self.merge_snapshot()).await?;
        let merged = async {
            self.force_checkout(&["--detach", onto]).await?;
            let flags =
                ["merge", "--quiet", "--no-ff", "--no-squash", "--commit", "--no-edit", "--message", message];
            merge.args(flags).arg(commit).run("make the merge commit").await?;
            self.head().await
        };
        let merged: std::result::Result<String, Failure> = merged.await;
        self.undo_merge_onto().await?;
        merged
    }

    /// Starts merging `tip` into the branch and leaves the conflicts in the files. An agent whose sandbox
    /// may not write to `.git` can then resolve them, and the next commit concludes the merge.
    pub async fn begin_merge(&self, tip: &str) -> Result<()> {
        let merge =
            self.write(["merge", "--quiet", "--no-ff", "--no-squash", "--no-commit", "--no-autostash", tip]);
        let output = merge.output().await?;
        match self.merging() {
            Some(_) => Ok(()),
            None => Err(failure("start the merge", &output, LONG)),
        }
    }

    /// Where the work leaves the history of its base. What a merge under way brings in is not the work.
    pub async fn fork_point(&self, base: &Base) -> Result<String> {
        let own = self.repository.fork_point(&self.head().await?, base).await?;
        let Some(merging) = self.merging() else { return Ok(own) };
        let merged = self.repository.fork_point(&merging, base).await?;
        Ok(if self.repository.contains(&merged, &own).await? { merged } else { own })
    }

    pub(crate) fn merging(&self) -> Option<String> {
        Some(std::fs::read_to_string(self.admin.join("MERGE_HEAD")).ok()?.lines().next()?.to_owned())
    }

    /// Puts the worktree back as it was before [`Worktree::merge_onto`], if that was cut short.
    pub async fn undo_merge_onto(&self) -> Result<()> {
        self.repository.git.await_writers(&self.path, &self.admin).await?;
        let reference = format!("refs/agentboard/{}", self.merge_snapshot());
        let saved =
            self.call(["rev-parse", "--quiet", "--verify", &reference]).maybe("look for a snapshot").await?;
        let Some(saved) = saved else { return Ok(()) };
        self.force_checkout(&[&self.branch]).await?;
        self.put_back(&saved).await?;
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
