//! What work lands on, whether it has, and moving the target to it.

use agentboard_model::MergeStyle;

use crate::{Base, Repository, Result, repository::missing_base, runner::FETCH};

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
        if let Some(path) = self.checkout_of(target).await? {
            let checkout = self.checkout_at(&path).await?;
            let rewriting = checkout.rewriting().await?;
            // It may have been on its way to another branch.
            if checkout.current_branch().await?.as_deref() == Some(target) {
                let flags =
                    ["--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore"];
                let merge = checkout.call_as_configured(["merge"]).args(flags).arg(commit);
                let merge = merge.confined(self.is_sandboxed).writing(&self.common);
                let hint = format!("Put that right in {}, then merge again.", path.display());
                return rewriting.move_head(commit, merge, &action).await.map_err(|it| it.or_hint(&hint));
            }
        }
        // Unlike update-ref, this refuses a branch that is checked out, or is being rebased or bisected.
        let fetch = self.write(FETCH).args([".", &format!("{commit}:refs/heads/{target}")]);
        let hint = "If that branch is being rebased, finish or abort that; then merge again.";
        fetch.confined(self.is_sandboxed).run(&action).await.map(drop).map_err(|it| it.or_hint(hint))
    }
}
