//! Landing: the result is built away from the user's checkout and recorded, and only then does the target
//! move. Landed means that the target contains it.

use agentboard_git::Repository;
use agentboard_journal::{Flag, RunRecord};
use agentboard_model::{
    Change, Deed, Error, Phase, Result, Token,
    review::Merge,
    text::{inert, listed, one_line},
};

use super::{
    Runs,
    driver::{Next, Stepped},
    explained, not_now,
    record::Transitions,
    workspace::{base, byproducts},
};
use crate::TaskAddress;

impl Runs {
    /// Returns once the work has landed, or with the cause. Work with no changes is accepted as done.
    pub async fn merge(&self, caller: &Token, address: &TaskAddress, Merge { to }: Merge) -> Result<()> {
        let mut listener = self.events.listen();
        let (turn, mut run) = self.take_run(address).await?;
        if let Some(read) = to.filter(|_| run.awaits_verdict()) {
            self.require_unchanged(&run, &read).await?;
        }
        match (run.phase, run.flag) {
            _ if run.checkout.is_some() && run.awaits_verdict() => {
                return self.keep_in_checkout(caller, &mut run).await;
            }
            (Phase::Landing | Phase::Landed, _) => {}
            (Phase::Checking, _) if run.land_when_checked => {}
            (Phase::Ready, _) | (_, Some(Flag::Gate)) => {
                run.enter(Phase::Landing, format!("Merging into {}.", run.target));
                (run.result, run.decider) = (None, caller.holder());
                self.save(&mut run).await?;
            }
            _ => return Err(not_now(&run, "merged")),
        }
        drop(turn);
        while matches!(run.phase, Phase::Landing | Phase::Checking) || run.teardown.is_some() {
            listener.until(|change| matches!(change, Change::Run { task, .. } if *task == address.id)).await;
            let _turn = self.turn(&run.task).await;
            run = self.load(&run.id).await?;
        }
        match run.phase {
            Phase::Landed => Ok(()),
            _ => {
                let output = run.output.as_ref().map_or(String::new(), |output| format!("\n{output}"));
                Err(Error::refused(format!("{} was not merged. {}{output}", address.id, explained(&run))))
            }
        }
    }

    /// Marks a task done that needed no change, or whose changes are in the user's checkout.
    pub async fn accept(&self, caller: &Token, address: &TaskAddress) -> Result<()> {
        let (_turn, mut run) = self.take_run(address).await?;
        if !run.awaits_verdict() {
            return if run.phase == Phase::Landed { Ok(()) } else { Err(not_now(&run, "accepted")) };
        }
        if run.checkout.is_some() {
            return self.keep_in_checkout(caller, &mut run).await;
        }
        let (worktree, id) = (self.open_workspace(&mut run).await?, &address.id);
        worktree.refuse_stray_head().await?;
        let (repository, fork_point) = (worktree.repository(), worktree.fork_point(&base(&run)).await?);
        let work = worktree.work(&byproducts(&run)).await?;
        worktree.refuse_nested_repositories(&fork_point, &work).await?;
        let changed = repository.changed_files(&fork_point, &work).await?;
        if !changed.is_empty() {
            return Err(Error::refused(format!("{id} has changes, in {}.", listed(&changed)))
                .hint(format!("Land them with `agentboard task merge {id}`, or drop them with `agentboard task discard {id}`.")));
        }
        run.decider = caller.holder();
        accept_unchanged(&mut run);
        self.save(&mut run).await?;
        self.tear_down(&mut run).await
    }

    pub(super) async fn land(&self, run: &mut RunRecord) -> Stepped {
        let _one_per_repository = self.turns.take(self.repository(run).await?.root().display()).await;
        let worktree = self.open_workspace(run).await?;
        let repository = worktree.repository();
        if let Some(result) = run.result.clone()
            && self.has_landed(run, repository, &result).await?
        {
            return Ok(Next::Step);
        }
        // A check that changes files would otherwise make its own verdict stale for ever.
        if !run.land_when_checked {
            self.commit(run, &worktree).await?;
            if self.check_needed(run).is_some() {
                run.enter(Phase::Checking, "Checking it again before the merge.");
                (run.land_when_checked, run.checked_on_request) = (true, true);
                return Ok(Next::Step);
            }
        }
        let (commit, target, id) =
            (run.commit.clone().unwrap_or_default(), run.target.clone(), run.task.id.clone());
        if run.changed_files == Some(0) {
            accept_unchanged(run);
            return Ok(Next::Step);
        }
        if self.has_landed(run, repository, &commit).await? {
            return Ok(Next::Step);
        }

        let onto = repository.landing_tip(&base(run)).await?;
        let (merged_tree, conflicts) = repository.trial_merge(&onto, &commit).await?;
        if !conflicts.is_empty() {
            let cause = Error::failed(format!("It conflicts with {target} in {}.", listed(&conflicts))).hint(format!(
                "Have its agent resolve that (`agentboard task resolve {id}`), or run `git merge {target}` yourself in {}.",
                worktree.path().display()
            ));
            run.block(Flag::Gate, cause, None);
            run.conflicts = conflicts;
            return Ok(Next::Step);
        }
        // Someone has squashed or picked it by hand.
        if merged_tree == repository.tree_of(&onto).await? && self.has_landed(run, repository, &onto).await? {
            return Ok(Next::Step);
        }
        let message = inert(&format!("Merge {id}: {}", one_line(&run.title, 200)));
        let merged = worktree.merge_onto(&onto, &commit, &message).await;
        let result = merged.map_err(|it| {
            it.or_hint(&format!("Correct that, then run `agentboard task merge {id}` again."))
        })?;
        run.result = Some(result.clone());
        self.save(run).await?;

        let advanced = repository.advance(&target, &result).await;
        // If someone has moved the target meanwhile, the next step builds the result again.
        if !self.has_landed(run, repository, &result).await?
            && repository.landing_tip(&base(run)).await? == onto
        {
            let unmoved = || Error::failed(format!("git did not move {target}."));
            run.result = None;
            // The work is as good as it was; what is in the way is on the target's side.
            run.enter(Phase::Ready, advanced.err().map_or_else(unmoved, Error::from).to_string());
        }
        Ok(Next::Step)
    }

    /// Records the run as landed if the target contains `commit`.
    async fn has_landed(&self, run: &mut RunRecord, repository: &Repository, commit: &str) -> Stepped<bool> {
        let Some(tip) = repository.branch_tip(&run.target).await? else { return Ok(false) };
        let landed = repository.contains(&tip, commit).await?;
        if landed {
            let mut reason = format!("Merged into {} as {commit:.12}.", run.target);
            if !run.unlanded.is_empty() {
                reason += &format!(
                    " What changed during the last check stays in its worktree: {}.",
                    listed(&run.unlanded)
                );
            }
            run.result = Some(commit.to_owned());
            run.log(Deed::Merged, &format!("{}, into {} as {commit:.12}", run.title, run.target));
            run.note(reason.clone());
            run.enter(Phase::Landed, reason);
        }
        Ok(landed)
    }
}

fn accept_unchanged(run: &mut RunRecord) {
    const REASON: &str = "Accepted as done, with no changes to merge.";
    (run.changed_files, run.result) = (Some(0), None);
    run.log(Deed::Accepted, &run.title.clone());
    run.note(REASON.into());
    run.enter(Phase::Landed, REASON);
}
