//! Following a run's pull request until it is merged or closed, and giving its feedback to the agent.

use agentboard_forge::Standing;
use agentboard_git::Repository;
use agentboard_journal::{Pull, RunRecord};
use agentboard_model::{Deed, Error, Phase, PullRequest, PullState, Remark, Result, Time, prompt};

use super::{
    Runs,
    check::record_work,
    driver::{Next, Stepped},
    not_now,
    record::Transitions,
    workspace::base,
};
use crate::{TaskAddress, projects::Hosting, sessions::Observed};

/// A pull request to which nothing happens is looked at up to so many times less often.
const BACKOFF: u32 = 10;
const COMMENTS_AT_ONCE: usize = 50;

impl Runs {
    /// Gives its agent the failed checks and the new comments of its pull request.
    pub async fn fix(&self, address: &TaskAddress) -> Result<()> {
        self.refuse_archived(address)?;
        let (_turn, mut run) = self.take_run(address).await?;
        let Some(mut pull) = run.open_pull().cloned() else {
            return Err(Error::refused(format!("{} has no open pull request.", address.id))
                .hint(format!("`agentboard task pr {}` opens one.", address.id)));
        };
        if !run.awaits_verdict() {
            return Err(not_now(&run, "given its pull request's feedback"));
        }
        let (repository, number) = (self.repository(&run).await?, pull.request.number);
        let forge = self.projects.hosting(&repository, &base(&run)).await?.forge;
        let failures = forge.failures(&forge.pull(number).await?.head).await?;
        let mut comments = forge.reviews(number).await?.1;
        comments.retain(|remark| is_new(&pull, remark));
        comments.truncate(COMMENTS_AT_ONCE);
        if failures.is_empty() && comments.is_empty() {
            return Err(Error::refused(format!("Pull request #{number} has no failed check and no new comment."))
                .hint("Outsiders' comments are left out. Pass one on with `agentboard task comment ID TEXT --send`."));
        }
        pull.given.extend(comments.iter().map(|remark| remark.id.clone()));
        (pull.stamp, pull.request.new_comments) = (String::new(), 0);
        run.pull = Some(pull);
        let feedback = prompt::pull_feedback(number, &failures, &comments);
        run.note(format!("This went to its agent:\n\n{feedback}"));
        self.send_to(&mut run, feedback, None).await
    }

    /// The step of a run that is idle and has an open pull request.
    pub(super) async fn follow_pull(&self, run: &mut RunRecord, agent: Option<Observed>) -> Stepped {
        // It must not be merged into a branch that has landed already.
        let is_adrift = run.is_pushed()
            && run.open_pull().is_some_and(|pull| pull.is_stacked && pull.trouble.is_none())
            && self.unlanded_carrier(run).await?.is_none();
        let due = self.looks.lock().get(&run.id).copied().filter(|due| *due > Time::now() && !is_adrift);
        let Some(due) = due else {
            // The cause is on its card.
            self.look_now(run).await.ok();
            return Ok(Next::Step);
        };
        if run.phase == Phase::Ready {
            self.rest_in_pull(run);
        }
        let mut next = self.stop_when_idle(run, agent).await?;
        if let Next::Wait(wake) = &mut next {
            wake.at = wake.at.into_iter().chain([due]).min();
        }
        Ok(next)
    }

    pub(super) async fn look_now(&self, run: &mut RunRecord) -> Result<()> {
        let looked = async {
            let repository = self.repository(run).await?;
            let hosting = self.projects.hosting(&repository, &base(run)).await?;
            self.look_at_pull(run, &repository, &hosting).await
        };
        let looked = looked.await;
        // Why a push has failed matters until one succeeds.
        if run.is_pushed() {
            run.pull.iter_mut().for_each(|pull| pull.trouble = looked.as_ref().err().map(Error::to_string));
        }
        self.put_off_look(run);
        if run.phase == Phase::Ready {
            self.rest_in_pull(run);
        }
        looked
    }

    pub(super) fn put_off_look(&self, run: &RunRecord) {
        let (usual, now) = (self.machine.settings().git.poll_seconds.get(), Time::now());
        match run.open_pull() {
            Some(pull) => self.looks.lock().insert(
                run.id.clone(),
                now + (now.since(pull.changed) / BACKOFF).clamp(usual, usual * BACKOFF),
            ),
            None => self.looks.lock().remove(&run.id),
        };
    }

    /// Has it be ready, and say how its pull request stands.
    pub(super) fn rest_in_pull(&self, run: &mut RunRecord) {
        let Some(Pull { request, trouble, .. }) = run.open_pull().cloned() else { return };
        let (id, lack) =
            (run.task.id.clone(), (!run.is_pushed()).then(|| "It lacks the latest work.".to_owned()));
        let hint = match &lack {
            Some(_) => format!("`agentboard task pr {id}` pushes that."),
            None if request.has_feedback() => format!("`agentboard task fix {id}` gives that to its agent."),
            None => request.url.clone(),
        };
        run.rest(request.to_string(), lack.into_iter().chain(trouble));
        run.hint = Some(hint);
    }

    pub(super) async fn look_at_pull(
        &self,
        run: &mut RunRecord,
        repository: &Repository,
        hosting: &Hosting,
    ) -> Result<()> {
        let (Some(mut pull), forge) = (run.pull.clone(), &hosting.forge) else { return Ok(()) };
        let Standing { request, head, merged_as, conflicts, stamp } = forge.pull(pull.request.number).await?;
        let mut seen = PullRequest { state: request.state, base: request.base, ..pull.request.clone() };
        // For a moment after a push, the forge still tells of the commit before.
        let is_stale = head != pull.pushed && repository.contains(&pull.pushed, &head).await.unwrap_or(false);
        let is_open = matches!(seen.state, PullState::Open | PullState::Draft);
        if is_open && !is_stale {
            seen.checks = forge.checks(&head).await?;
        }
        if is_open && stamp != pull.stamp {
            let (review, remarks) = forge.reviews(seen.number).await?;
            (seen.review, seen.new_comments) =
                (review, remarks.iter().filter(|it| is_new(&pull, it)).count());
            seen.outside_comments = remarks.iter().filter(|remark| remark.outsider).count();
        }
        if seen != pull.request {
            (pull.request, pull.changed) = (seen, Time::now());
        }
        pull.stamp = stamp;
        run.pull = Some(pull.clone());

        let has_carrier = self.unlanded_carrier(run).await?.is_some();
        if pull.request.state == PullState::Closed {
            end_pull(run, "");
        } else if let Some(merged_as) = (pull.request.state == PullState::Merged
            && !(pull.is_stacked && has_carrier))
            .then(|| merged_as.unwrap_or(head.clone()))
        {
            self.fetch(repository, &hosting.remote, &run.target).await?;
            self.finish_by_pull(run, repository, merged_as.clone()).await?;
            // What others pushed to it has landed with it, and a revert must take that back too.
            if run.phase == Phase::Landed
                && ![&pull.pushed, &merged_as].contains(&&head)
                && let Ok(fork_point) = repository.fetch_merged(&hosting.remote, &head, &merged_as).await
            {
                record_work(run, repository, fork_point, head).await?;
            }
        } else if is_open && !has_carrier && (pull.is_stacked || conflicts) {
            if pull.is_stacked && pull.request.base != run.target {
                forge.retarget(pull.request.number, &run.target).await?;
                pull.request.base.clone_from(&run.target);
            }
            self.fetch(repository, &hosting.remote, &run.target).await?;
            let (base, commit) = (base(run), run.commit.clone().unwrap_or_default());
            let tip = repository.landing_tip(&base).await?;
            run.updating |= repository.superseded(&commit, &base, &tip).await?.is_some()
                || !repository.conflicts(&commit, &base, &tip).await?.is_empty();
            run.pull = Some(Pull { is_stacked: false, ..pull });
        }
        Ok(())
    }

    async fn finish_by_pull(
        &self,
        run: &mut RunRecord,
        repository: &Repository,
        merged_as: String,
    ) -> Result<()> {
        let Some(Pull { request, pushed, is_stacked, .. }) = run.pull.clone() else { return Ok(()) };
        let (tip, tree) = (repository.landing_tip(&base(run)).await?, repository.tree_of(&pushed).await?);
        if !run.is_pushed() || !self.edited_since(run).await?.is_empty() {
            end_pull(run, " That was before its latest work.");
        } else if is_stacked
            && request.base != run.target
            && !repository.has_all_of(&tip, &pushed, &tree).await?
        {
            end_pull(run, &format!(" Its work is not on {}.", run.target));
        } else {
            let reason = format!(
                "Merged into {} as {merged_as:.12}, by pull request #{}.",
                request.base, request.number
            );
            (run.decider, run.result) = (format!("pull request #{}", request.number), Some(merged_as));
            run.log(Deed::Merged, &format!("{}, into {}", run.title, request.base));
            run.pull.iter_mut().for_each(|pull| pull.is_over = true);
            run.note(reason.clone());
            run.enter(Phase::Landed, reason);
        }
        Ok(())
    }
}

fn is_new(pull: &Pull, remark: &Remark) -> bool {
    !remark.outsider && !pull.given.contains(&remark.id)
}

/// It has not landed the work, which is for a person to decide on again.
fn end_pull(run: &mut RunRecord, but: &str) {
    let Some(pull) = &mut run.pull else { return };
    pull.is_over = true;
    let reason = format!("{}{but}", pull.request);
    run.note(reason.clone());
    if matches!(run.phase, Phase::Ready | Phase::Landing) {
        run.enter(Phase::Ready, reason);
        (run.lands_by, run.hint) =
            (None, Some(format!("`agentboard task pr {}` opens another.", run.task.id)));
    }
}
