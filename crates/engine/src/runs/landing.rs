//! The merge queue, one for each target. Its first run's result is built away from the user's checkout, recorded
//! and checked, and only then does the target move. Landed means that the target contains it.

use agentboard_git::{Repository, Worktree};
use agentboard_journal::{Flag, Landing, RunRecord};
use agentboard_model::{
    Check, CheckResult, Deed, Error, MergeStyle, Phase, prompt,
    text::{inert, listed, one_line},
};
use agentboard_os::files::is_full;

use super::{
    Runs,
    check::message_about,
    driver::{Next, Stepped, Wake},
    jobs::Progress,
    merge::lands_after,
    record::Transitions,
    updating::{Setback, Source, Upstream},
    workspace::base,
};

impl Runs {
    pub(super) async fn land(&self, run: &mut RunRecord) -> Stepped {
        let worktree = self.open_workspace(run).await?;
        let by_pull = landing(run).by_pull;
        let next = self.step_to_target(run, &worktree).await?;
        if run.phase == Phase::Landed
            && !by_pull
            && let Ok(edited) = self.edited_since(run).await
            && !edited.is_empty()
        {
            let news =
                format!("Later edits have not landed, and are still in its worktree: {}.", listed(&edited));
            run.reason = format!("{} {news}", run.reason);
            run.warn(news);
        }
        Ok(next)
    }

    async fn step_to_target(&self, run: &mut RunRecord, worktree: &Worktree) -> Stepped {
        let repository = worktree.repository();
        if let Some(result) = run.result.clone()
            && has_landed(run, repository, &result).await?
        {
            return Ok(Next::Step);
        }
        // What vouched for the work has not seen these.
        let Landing { by_itself, takes_in, .. } = *landing(run);
        let edited = if by_itself && !takes_in { self.edited_since(run).await? } else { Vec::new() };
        if !edited.is_empty() {
            run.enter(
                Phase::Ready,
                format!("It has been edited since it passed, in {}, so it waits for you.", listed(&edited)),
            );
            return Ok(Next::Step);
        }
        if landing(run).commit.is_none() {
            landing(run).commit = Some(self.commit(run, worktree).await?);
        }
        if run.changed_files == Some(0) && run.open_pull().is_none() {
            accept_unchanged(run);
            return Ok(Next::Step);
        }
        if let Some(next) = self.await_turn(run).await? {
            return Ok(next);
        }
        if landing(run).by_pull {
            let commit = run.commit.clone().unwrap_or_default();
            match self.check_due(run, repository, &commit).await? {
                Some(command) => return self.check_result(run, &commit, &command).await,
                None => self.publish(run, worktree).await,
            }
            return Ok(Next::Step);
        }
        let onto = repository.landing_tip(&base(run)).await?;
        let Some(result) = run.result.clone().filter(|_| landing(run).onto.as_ref() == Some(&onto)) else {
            return self.build_result(run, worktree, onto).await.map(|()| Next::Step);
        };
        if let Some(command) = self.check_due(run, repository, &result).await? {
            return match run.failure.clone() {
                None => self.check_result(run, &result, &command).await,
                Some(failure) => self.find_fault(run, worktree, onto, &command, failure).await,
            };
        }

        let advanced = repository.advance(&run.target, &result).await;
        // It waits for room. Files too large for the room there is would fill the disk at each try, so they do not.
        if advanced.is_err() && is_full(&run.repository) {
            return advanced.map(|()| Next::Step);
        }
        // If someone has moved the target meanwhile, the next step builds the result again.
        if !has_landed(run, repository, &result).await? && repository.landing_tip(&base(run)).await? == onto {
            let unmoved = || Error::failed(format!("git did not move {}.", run.target));
            // The work is as good as it was; what is in the way is on the target's side.
            run.enter(Phase::Ready, advanced.err().map_or_else(unmoved, Error::from).to_string());
        }
        Ok(Next::Step)
    }

    /// None if it is first.
    async fn await_turn(&self, run: &mut RunRecord) -> Stepped<Option<Next>> {
        let place = |run: &RunRecord| run.landing.as_ref().map(|landing| (landing.since, run.id.clone()));
        let is_ahead = |other: &RunRecord| {
            other.lands_beside(run) && other.landing.is_some() && place(other) < place(run)
        };
        let ahead = self.unsettled().await?.into_iter().filter(is_ahead).max_by_key(place);
        if let Some(RunRecord { task, .. }) = ahead {
            run.reason = format!("In the merge queue of {}, after {}.", run.target, task.id);
            return Ok(Some(Next::Wait(Wake { task: Some(task.id), ..Wake::default() })));
        }
        let by_pull = landing(run).by_pull;
        let Some(carrier) = self.carrier_ahead(run, by_pull).await? else { return Ok(None) };
        run.enter(Phase::Ready, lands_after(run, &carrier, by_pull).message);
        Ok(Some(Next::Step))
    }

    async fn build_result(&self, run: &mut RunRecord, worktree: &Worktree, onto: String) -> Stepped<()> {
        if run.trial.is_some() {
            self.end_trial(run).await?;
        }
        if landing(run).onto.take().is_some() {
            run.note(format!("{} moved before it could land, so it is merged anew.", run.target));
        }
        (run.result, run.failure) = (None, None);
        let (repository, commit) = (worktree.repository(), run.commit.clone().unwrap_or_default());
        if has_landed(run, repository, &commit).await? {
            return Ok(());
        }
        if repository.superseded(&commit, &base(run), &onto).await?.is_some() {
            return self.take_in(run, worktree, &target_at(run, onto)).await;
        }
        let (merged_tree, conflicts) = repository.trial_merge(&onto, &commit).await?;
        if !conflicts.is_empty() {
            let setback = Setback::conflict(&run.target, &conflicts);
            return self.send_back_to_merge(run, worktree, &target_at(run, onto), setback).await;
        }
        // Someone has squashed or picked it by hand.
        if merged_tree == repository.tree_of(&onto).await? && has_landed(run, repository, &onto).await? {
            return Ok(());
        }
        let (edited, usual) = (landing(run).message.clone(), self.projects.settings(&run.task.project).merge);
        let result = if edited.is_none() && repository.can_fast_forward(&onto, &commit, usual).await? {
            commit
        } else {
            let style =
                if edited.is_some() && usual == MergeStyle::Rebase { MergeStyle::Squash } else { usual };
            let message = edited.map_or_else(|| self.merge_message(run), |text| inert(&text));
            let hint = format!("Correct that, then run `agentboard task merge {}` again.", run.task.id);
            worktree.merge_onto(&onto, &commit, style, &message).await.map_err(|it| it.or_hint(&hint))?
        };
        (run.result, landing(run).onto) = (Some(result), Some(onto));
        Ok(())
    }

    pub(super) fn merge_message(&self, run: &RunRecord) -> String {
        match self.projects.settings(&run.task.project).merge {
            MergeStyle::Merge => inert(&format!("Merge {}: {}", run.task.id, one_line(&run.title, 200))),
            MergeStyle::Squash | MergeStyle::Rebase => message_about(run, &run.title),
        }
    }

    /// The project's check, unless that very tree has passed it, or a person has overridden it.
    async fn check_due(
        &self,
        run: &RunRecord,
        repository: &Repository,
        result: &str,
    ) -> Stepped<Option<String>> {
        let Some(command) = self.projects.settings(&run.task.project).check else { return Ok(None) };
        let is_excused = |it: &Landing| it.by_pull || run.broken_base.is_none() || run.broken_base == it.onto;
        if is_overridden(run, &command) && run.landing.as_ref().is_some_and(is_excused) {
            return Ok(None);
        }
        let tree = repository.tree_of(result).await?;
        for check in run.check.iter().chain(&run.merge_check) {
            if (check.result, &check.command) == (CheckResult::Passed, &command)
                && repository.tree_of(&check.commit).await.is_ok_and(|passed| passed == tree)
            {
                return Ok(None);
            }
        }
        Ok(Some(command))
    }

    async fn check_result(&self, run: &mut RunRecord, result: &str, command: &str) -> Stepped {
        if run
            .merge_check
            .as_ref()
            .is_some_and(|it| it.result == CheckResult::Running && it.command != command)
        {
            self.end_trial(run).await?;
        }
        run.merge_check = Some(Check::running(command, result));
        let what = if landing(run).by_pull {
            "its latest commit".into()
        } else {
            format!("its merge with {}", run.target)
        };
        let outcome = match self.try_commit(run, result, command, &what).await? {
            Progress::Pending(next) => return Ok(next),
            Progress::Done(outcome) => outcome,
        };
        outcome.record_in(&mut run.merge_check);
        let failure = format!("{} on {what}.", outcome.told);
        match own_check(run, command).map(|check| check.result) {
            _ if outcome.passed => {}
            Some(own)
                if (own == CheckResult::Passed || run.broken_base.is_some()) && !landing(run).by_pull =>
            {
                run.failure = Some(failure)
            }
            // It is not the work that its agent finished with.
            _ => flag_failure(run, failure, "Put that right"),
        }
        Ok(Next::Step)
    }

    /// Checks the target alone, to tell whether the work is to blame.
    async fn find_fault(
        &self,
        run: &mut RunRecord,
        worktree: &Worktree,
        onto: String,
        command: &str,
        failure: String,
    ) -> Stepped {
        let target = run.target.clone();
        match self
            .try_commit(run, &onto, command, &format!("{target} alone, since the merge has failed"))
            .await?
        {
            Progress::Pending(next) => return Ok(next),
            Progress::Done(alone) if alone.passed => {
                let output = run.merge_check.as_ref().map(|check| check.output.clone());
                let feedback = prompt::failed_merge(&target, &failure, output.as_deref().unwrap_or_default());
                let setback = Setback { cause: failure, output, feedback };
                self.send_back_to_merge(run, worktree, &target_at(run, onto), setback).await?;
            }
            Progress::Done(_) if is_overridden(run, command) => {
                (run.broken_base, run.failure) = (Some(onto), None)
            }
            Progress::Done(_) => {
                let cause =
                    format!("{failure} {target} fails without this task too, so its agent is not to blame.");
                flag_failure(run, cause, &format!("Mend {target}"));
                run.broken_base = Some(onto);
            }
        }
        Ok(Next::Step)
    }
}

fn landing(run: &mut RunRecord) -> &mut Landing {
    run.landing.get_or_insert_default()
}

fn target_at(run: &RunRecord, tip: String) -> Upstream {
    Upstream { name: run.target.clone(), tip, source: Source::Base }
}

/// The check of the work as it was confirmed.
fn own_check<'a>(run: &'a RunRecord, command: &str) -> Option<&'a Check> {
    let confirmed = run.landing.as_ref()?.commit.as_ref()?;
    run.check.as_ref().filter(|check| check.command == command && check.commit == *confirmed)
}

fn is_overridden(run: &RunRecord, command: &str) -> bool {
    own_check(run, command).is_some_and(|check| check.overridden.is_some())
}

/// The failure stands as the work's own check, so that a person can override it.
fn flag_failure(run: &mut RunRecord, cause: String, remedy: &str) {
    let (id, commit) = (&run.task.id, run.commit.clone().unwrap_or_default());
    let hint = format!(
        "{remedy} and try again, or let it through with `agentboard task check {id} --override REASON`."
    );
    run.broken_base = None;
    run.check = run.merge_check.take().map(|check| Check { commit, ..check });
    let output = run.check.as_ref().map(|check| check.output.clone());
    run.block(Flag::Gate, Error::failed(cause).hint(hint), output);
}

/// Records the run as landed if the target contains `commit`.
async fn has_landed(run: &mut RunRecord, repository: &Repository, commit: &str) -> Stepped<bool> {
    let Some(tip) = repository.branch_tip(&run.target).await? else { return Ok(false) };
    let landed = repository.contains(&tip, commit).await?;
    if landed {
        let reason = format!("Merged into {} as {commit:.12}, confirmed by {}.", run.target, run.decider);
        run.result = Some(commit.to_owned());
        run.log(Deed::Merged, &format!("{}, into {} as {commit:.12}", run.title, run.target));
        run.note(reason.clone());
        run.enter(Phase::Landed, reason);
    }
    Ok(landed)
}

pub fn accept_unchanged(run: &mut RunRecord) {
    const REASON: &str = "Accepted as done, with no changes to merge.";
    (run.changed_files, run.result) = (Some(0), None);
    run.log(Deed::Accepted, &run.title.clone());
    run.note(REASON.into());
    run.enter(Phase::Landed, REASON);
}
