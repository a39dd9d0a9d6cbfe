//! Joining and leaving the merge queue, and marking work done that has nothing to merge.

use agentboard_journal::{Flag, Lander, Landing, RunRecord};
use agentboard_model::{
    Change, CheckResult, Error, NewPullRequest, Phase, Result, ReviewVerdict, RunId, TaskId, Time, Token,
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

/// Just under GitHub's own limit.
const MAX_PULL_BODY: usize = 65_000;

impl Runs {
    /// Puts the work in its target's merge queue. Work with no changes is accepted as done there.
    pub(crate) async fn ask_to_merge(
        &self,
        caller: &Token,
        address: &TaskAddress,
        merge: Merge,
    ) -> Result<RunId> {
        self.ask_to_land(caller, address, merge, None).await
    }

    /// Returns once a pull request has its work, or with the cause. With one that has, it looks at how that stands.
    pub async fn open_pull(&self, caller: &Token, address: &TaskAddress, new: NewPullRequest) -> Result<()> {
        within_limit("The title", new.title.as_deref().unwrap_or_default())?;
        if new.body.as_ref().is_some_and(|body| body.chars().count() > MAX_PULL_BODY) {
            return Err(Error::usage("The body is over 65,000 characters long.").hint("Shorten it."));
        }
        let merge = Merge { to: new.to.clone(), message: None };
        self.await_landing(&self.ask_to_land(caller, address, merge, Some(new)).await?).await
    }

    async fn ask_to_land(
        &self,
        caller: &Token,
        address: &TaskAddress,
        merge: Merge,
        pull: Option<NewPullRequest>,
    ) -> Result<RunId> {
        let message = given(merge.message);
        within_limit("The message", message.as_deref().unwrap_or_default())?;
        let race = self.race_turn(&self.require_run(address).await?).await?;
        let (turn, mut run) = self.take_run(address).await?;
        if let Some(read) = merge.to.filter(|_| run.awaits_verdict()) {
            self.require_unchanged(&run, &read).await?;
        }
        let by_pull = pull.is_some() || self.lands_by_pull(&run);
        let is_shelved = run.workspace.as_ref().is_some_and(|it| !it.path.exists());
        match (run.phase, run.flag) {
            _ if run.checkout.is_some() && pull.is_some() => {
                return Err(Error::refused(format!(
                    "{} works in your checkout, so it has no branch to push.",
                    address.id
                ))
                .hint("Commit its changes there, and open the pull request yourself."));
            }
            _ if run.checkout.is_some() && run.awaits_verdict() => {
                self.keep_in_checkout(caller, &mut run).await?
            }
            (Phase::Landing | Phase::Landed, _) => {}
            (Phase::Ready, _)
                if is_shelved && run.is_pushed() && self.edited_since(&run).await?.is_empty() =>
            {
                let looked = self.look_now(&mut run).await;
                self.save(&mut run).await.and(looked)?;
            }
            (Phase::Ready, _) | (_, Some(Flag::Gate)) => {
                if let Some(carrier) =
                    self.carrier_ahead(&run, by_pull).await?.filter(|it| it.phase != Phase::Landing)
                {
                    return Err(lands_after(&run, &carrier, by_pull));
                }
                (run.decider, run.returns) = (caller.holder(), 0);
                run.proposal = by_pull.then(|| proposal(run.proposal.take(), pull, message.as_deref()));
                join_merge_queue(&mut run, message, by_pull);
                self.save(&mut run).await?;
            }
            _ => return Err(not_now(&run, if by_pull { "put in a pull request" } else { "merged" })),
        }
        drop(turn);
        if race.is_some() {
            // One that cannot go yet stays on the board, and can no longer land.
            self.discard_rivals(&run).await.unwrap_or_else(|error| tracing::warn!("A rival stays: {error}"));
        }
        Ok(run.id)
    }

    pub(super) fn lands_by_pull(&self, run: &RunRecord) -> bool {
        run.open_pull().is_some() || self.projects.settings(&run.task.project).pull_requests
    }

    /// The task that it is stacked on, while it must wait for that. A pull request only waits for that one's.
    pub(super) async fn carrier_ahead(&self, run: &RunRecord, by_pull: bool) -> Result<Option<RunRecord>> {
        let is_published = |it: &RunRecord| by_pull && it.phase != Phase::Discarded && it.is_pushed();
        Ok(self.unlanded_carrier(run).await?.filter(|carrier| !is_published(carrier)))
    }

    /// Returns once it has landed, or with the cause once it has left the queue otherwise.
    pub(crate) async fn await_landing(&self, id: &RunId) -> Result<()> {
        let (mut listener, task) = (self.events.listen(), self.load(id).await?.task);
        let run = loop {
            let turn = self.turn(&task).await;
            let run = self.load(id).await?;
            let comes_back = run.phase == Phase::Checking && run.lands_by.is_some();
            if run.phase != Phase::Landing && run.teardown.is_none() && !comes_back {
                break run;
            }
            drop(turn);
            listener.until(|change| matches!(change, Change::Run { task: it, .. } if *it == task.id)).await;
        };
        let cause = match &run.returned {
            _ if run.phase == Phase::Landed || run.is_pushed() => return Ok(()),
            Some(cause) if self.projects.settings(&task.project).auto_merge => {
                format!("{cause} That went back to its agent.")
            }
            Some(cause) => {
                format!("{cause} That went back to its agent, and then it is for you to review again.")
            }
            None => explained(&run),
        };
        let failed = run.merge_check.filter(|check| check.result != CheckResult::Passed);
        let output =
            run.output.or(failed.map(|check| check.output)).map_or(String::new(), |it| format!("\n{it}"));
        let deed = if run.proposal.is_some() { "pushed" } else { "merged" };
        Err(Error::refused(format!("{} was not {deed}. {cause}{}", task.id, output.trim_end())))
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
        let by_pull = run.proposal.is_some() || self.lands_by_pull(run);
        if run.lands_by.is_none() || self.carrier_ahead(run, by_pull).await?.is_some() {
            return Ok(false);
        }
        let by_itself = run.lands_by == Some(Lander::Itself);
        if by_itself {
            run.decider = vouchers(run).join(" and ");
        }
        join_merge_queue(run, None, by_pull);
        run.landing.iter_mut().for_each(|landing| landing.by_itself = by_itself);
        Ok(true)
    }

    /// Something must have vouched for it, and nothing have spoken against it.
    pub(super) fn may_land_itself(&self, run: &RunRecord) -> bool {
        let asked = usize::from(run.check.is_some()) + usize::from(run.cross_review.is_some());
        self.projects.settings(&run.task.project).auto_merge
            && run.checkout.is_none()
            && run.changed_files > Some(0)
            && run.unmarked.is_empty()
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

fn given(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// A failure loses no edit. A merge's message is a title, and perhaps a body.
fn proposal(
    earlier: Option<NewPullRequest>,
    new: Option<NewPullRequest>,
    message: Option<&str>,
) -> NewPullRequest {
    let (earlier, mut parts) =
        (earlier.unwrap_or_default(), message.into_iter().flat_map(|it| it.splitn(2, '\n')).map(Into::into));
    let new = new.unwrap_or(NewPullRequest { title: parts.next(), body: parts.next(), ..Default::default() });
    let (title, body) = (given(new.title).or(earlier.title), new.body.or(earlier.body));
    NewPullRequest { title, body, draft: new.draft.or(earlier.draft), to: new.to }
}

fn join_merge_queue(run: &mut RunRecord, message: Option<String>, by_pull: bool) {
    let reason = if by_pull {
        "Pushing it for its pull request.".into()
    } else {
        format!("Merging into {}.", run.target)
    };
    run.enter(Phase::Landing, reason);
    run.landing = Some(Landing { since: Time::now(), message, by_pull, ..Landing::default() });
    run.lands_on_remote &= by_pull;
    (run.result, run.returned, run.updating, run.unmarked) = (None, None, false, Vec::new());
    run.merge_check.take_if(|check| check.result != CheckResult::Passed);
}

pub fn lands_after(run: &RunRecord, carrier: &RunRecord, by_pull: bool) -> Error {
    let (id, first) = (&run.task.id, &carrier.task.id);
    let hint = match carrier.phase {
        Phase::Ready if by_pull => format!("Begin with `agentboard task pr {first}`."),
        Phase::Ready => format!("`agentboard task merge {first} {id}` lands both."),
        Phase::Discarded => format!(
            "Undo or retry {first}; or take it out of this task's prerequisites, and run `agentboard task retry {id} --fresh`."
        ),
        phase => format!("That is {phase} now."),
    };
    Error::refused(format!("{id} is built on {first}, which must land first.")).hint(hint)
}
