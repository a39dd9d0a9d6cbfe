//! Joining and leaving the merge queue, and marking work done that has nothing to merge.

use agentboard_journal::{Flag, Lander, Landing, RunRecord};
use agentboard_model::{
    Change, CheckResult, Error, Phase, Result, ReviewVerdict, RunId, TaskId, Time, Token,
    review::Merge,
    text::{listed, within_limit},
};

use super::{
    Runs, explained,
    landing::accept_unchanged,
    not_now,
    record::Transitions,
    workspace::{base, byproducts},
};
use crate::TaskAddress;

impl Runs {
    /// Puts the work in its target's merge queue. Work with no changes is accepted as done there.
    pub(crate) async fn ask_to_merge(
        &self,
        caller: &Token,
        address: &TaskAddress,
        merge: Merge,
    ) -> Result<RunId> {
        let message = merge.message.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        within_limit("The message", message.as_deref().unwrap_or_default())?;
        let race = self.race_turn(&self.require_run(address).await?).await?;
        let (turn, mut run) = self.take_run(address).await?;
        if let Some(read) = merge.to.filter(|_| run.awaits_verdict()) {
            self.require_unchanged(&run, &read).await?;
        }
        match (run.phase, run.flag) {
            _ if run.checkout.is_some() && run.awaits_verdict() => {
                self.keep_in_checkout(caller, &mut run).await?
            }
            (Phase::Landing | Phase::Landed, _) => {}
            (Phase::Ready, _) | (_, Some(Flag::Gate)) => {
                if let Some(carrier) =
                    self.unlanded_carrier(&run).await?.filter(|it| it.phase != Phase::Landing)
                {
                    return Err(lands_after(&run, &carrier));
                }
                (run.decider, run.returns) = (caller.holder(), 0);
                join_merge_queue(&mut run, message);
                self.save(&mut run).await?;
            }
            _ => return Err(not_now(&run, "merged")),
        }
        drop(turn);
        if race.is_some() {
            // One that cannot go yet stays on the board, and can no longer land.
            self.discard_rivals(&run).await.unwrap_or_else(|error| tracing::warn!("A rival stays: {error}"));
        }
        Ok(run.id)
    }

    /// Returns once it has landed, or with the cause once it has left the queue otherwise.
    pub(crate) async fn await_landing(&self, id: &RunId) -> Result<()> {
        let (mut listener, task) = (self.events.listen(), self.load(id).await?.task);
        let run = loop {
            let turn = self.turn(&task).await;
            let run = self.load(id).await?;
            if run.phase != Phase::Landing && run.teardown.is_none() {
                break run;
            }
            drop(turn);
            listener.until(|change| matches!(change, Change::Run { task: it, .. } if *it == task.id)).await;
        };
        let cause = match &run.returned {
            _ if run.phase == Phase::Landed => return Ok(()),
            Some(cause) => {
                format!("{cause} That went back to its agent, and then it is for you to review again.")
            }
            None => explained(&run),
        };
        let failed = run.merge_check.filter(|check| check.result != CheckResult::Passed);
        let output =
            run.output.or(failed.map(|check| check.output)).map_or(String::new(), |it| format!("\n{it}"));
        Err(Error::refused(format!("{} was not merged. {cause}{}", task.id, output.trim_end())))
    }

    pub(super) async fn leave_merge_queue(&self, run: &mut RunRecord) -> Result<()> {
        self.end_trial(run).await?;
        run.enter(Phase::Ready, "Taken out of the merge queue.");
        self.save(run).await
    }

    /// Has work that is ready follow the task that it is stacked on, or land by itself. Returns whether it does.
    pub(super) async fn moves_on(&self, run: &mut RunRecord) -> Result<bool> {
        if self.is_behind(run).await? {
            run.lands_by = None;
            run.enter(Phase::Checking, "Updating it from its base.");
            return Ok(true);
        }
        run.lands_by
            .take_if(|by| *by == Lander::Itself && !self.projects.settings(&run.task.project).auto_merge);
        if run.lands_by.is_none() || self.unlanded_carrier(run).await?.is_some() {
            return Ok(false);
        }
        if run.lands_by == Some(Lander::Itself) {
            run.decider = vouchers(run).join(" and ");
        }
        join_merge_queue(run, None);
        Ok(true)
    }

    /// Something must have vouched for it, and nothing have spoken against it.
    pub(super) fn may_land_itself(&self, run: &RunRecord) -> bool {
        let asked = usize::from(run.check.is_some()) + usize::from(run.cross_review.is_some());
        self.projects.settings(&run.task.project).auto_merge
            && run.checkout.is_none()
            && run.changed_files > Some(0)
            && self.race_of(run).is_none()
            && vouchers(run).len() == asked.max(1)
    }

    /// Says on a landed task which one takes its work back.
    pub(crate) async fn note_revert(&self, address: &TaskAddress, by: &TaskId) -> Result<()> {
        let (_turn, mut run) = self.take_run(address).await?;
        let news = format!("{by} was made to revert it.");
        run.reason = format!("{} {news}", run.reason);
        run.note(news);
        self.save(&mut run).await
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
}

fn vouchers(run: &RunRecord) -> Vec<String> {
    let check =
        run.check.as_ref().filter(|check| check.result == CheckResult::Passed).map(|_| "its check".into());
    let review = run.cross_review.as_ref().filter(|review| review.verdict == ReviewVerdict::Approved);
    check
        .into_iter()
        .chain(review.and_then(|it| Some(format!("the review of {}", it.reviewer.as_ref()?))))
        .collect()
}

fn join_merge_queue(run: &mut RunRecord, message: Option<String>) {
    run.enter(Phase::Landing, format!("Merging into {}.", run.target));
    run.landing = Some(Landing { since: Time::now(), message, ..Landing::default() });
    (run.result, run.returned, run.updating) = (None, None, false);
    run.merge_check.take_if(|check| check.result != CheckResult::Passed);
}

pub fn lands_after(run: &RunRecord, carrier: &RunRecord) -> Error {
    let (id, first) = (&run.task.id, &carrier.task.id);
    let hint = match carrier.phase {
        Phase::Ready => format!("`agentboard task merge {first} {id}` lands both."),
        Phase::Discarded => format!(
            "Undo or retry {first}; or take it out of this task's prerequisites, and run `agentboard task retry {id} --fresh`."
        ),
        phase => format!("That is {phase} now."),
    };
    Error::refused(format!("{id} is built on {first}, which must land first.")).hint(hint)
}
