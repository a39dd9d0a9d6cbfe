//! Bringing other work into a run's branch: what its base has gained, or the prerequisite that it is stacked on.
//! What does not go in cleanly is for its agent.

use agentboard_git::{Base, Repository, Worktree};
use agentboard_journal::{Feedback, Flag, RunRecord, Stack};
use agentboard_model::{Action, Error, Phase, Result, prompt, text::listed};

use super::{
    Runs,
    driver::Stepped,
    hints, not_now,
    record::{Transitions, with_output},
    workspace::base,
};
use crate::TaskAddress;

/// How often merges send a run back to its agent before a person is asked.
const MAX_RETURNS: u32 = 3;

/// A commit to take in.
pub struct Upstream {
    /// Its branch.
    pub name: String,
    pub tip: String,
    pub source: Source,
}

#[derive(PartialEq)]
pub enum Source {
    Base,
    /// The task that the run is stacked on.
    Stack,
    /// The remote's copy of the run's branch.
    OwnBranch,
    /// The same, where someone has forced it away from this commit.
    Rewritten(String),
}

impl Upstream {
    /// The run's own branch may have an older version of the stack, which supersedes nothing.
    fn base(&self, run: &RunRecord) -> Base {
        let base = base(run);
        Base { stacked_on: base.stacked_on.filter(|_| self.source != Source::OwnBranch), ..base }
    }

    async fn conflicts(&self, run: &RunRecord, repository: &Repository, head: &str) -> Stepped<Vec<String>> {
        match &self.source {
            Source::Rewritten(old) => Ok(repository.carry(&self.tip, old, head).await?.1),
            _ => repository.conflicts(head, &self.base(run), &self.tip).await,
        }
    }
}

/// Why a merge sends a run back.
pub struct Setback {
    /// One or more sentences.
    pub cause: String,
    pub output: Option<String>,
    /// For its agent.
    pub feedback: String,
}

impl Runs {
    /// Update from base: at once if its work is finished, and otherwise when it is.
    pub async fn update(&self, address: &TaskAddress) -> Result<()> {
        self.refuse_archived(address)?;
        let (_turn, mut run) = self.take_run(address).await?;
        if !run.offers(Action::Update) {
            return Err(match run.workspace {
                None if !run.phase.is_over() => {
                    Error::refused(format!("{} has no branch to update.", address.id))
                        .hint("A task starts from its base as it is then.")
                }
                _ => not_now(&run, "updated"),
            });
        }
        let repository = self.repository(&run).await?;
        self.freshen_base(&mut run, &repository).await?;
        (run.updating, run.returns) = (true, 0);
        if run.phase != Phase::Ready && run.flag != Some(Flag::Gate) {
            run.note("It will be updated from its base when its agent has finished.".into());
            return self.save(&mut run).await;
        }
        let worktree = self.open_workspace(&mut run).await?;
        if self.lacking(&run, worktree.repository(), &worktree.head().await?).await?.is_none() {
            let base = match self.unlanded_carrier(&run).await? {
                Some(carrier) => format!("the finished work of {}, which it is built on", carrier.task.id),
                None => run.base.clone(),
            };
            return Err(Error::refused(format!("{} already has all of {base}.", address.id))
                .hint("There is nothing to update."));
        }
        run.enter(Phase::Checking, "Updating it from its base.");
        self.save(&mut run).await
    }

    /// The branch of its one prerequisite, if it is to begin there.
    pub(super) async fn stack_for(&self, run: &RunRecord) -> Result<Option<Stack>> {
        let Some(id) = run.prerequisites.first().filter(|_| run.may_stack()) else { return Ok(None) };
        let carrier =
            self.unsettled().await?.into_iter().find(|it| it.task.id == *id && it.lands_beside(run));
        if let Some(RunRecord { task, commit: Some(commit), workspace: Some(_), .. }) = carrier {
            return Ok(Some(Stack { task, commit }));
        }
        match self.require_run(&TaskAddress::anywhere(id)).await {
            Ok(other) if other.phase != Phase::Landed => {
                Err(Error::refused(format!("It waits for {id}, which is {} now.", other.phase))
                    .hint(hints::retry(&run.task.id)))
            }
            _ => Ok(None),
        }
    }

    /// The latest run of the task that it is stacked on, until that has landed.
    pub(super) async fn unlanded_carrier(&self, run: &RunRecord) -> Result<Option<RunRecord>> {
        let Some(stack) = &run.stack else { return Ok(None) };
        Ok(self.attempts(&stack.task).await?.pop().filter(|carrier| carrier.phase != Phase::Landed))
    }

    /// Whether it has been asked to update, or the task that it is stacked on is ready with other work.
    pub(super) async fn is_behind(&self, run: &RunRecord) -> Result<bool> {
        Ok(run.updating || self.unlanded_carrier(run).await?.is_some_and(|it| newer_work(run, &it).is_some()))
    }

    /// Takes one step of an update, if one is due. It may end with the run back at its agent.
    pub(super) async fn updates(&self, run: &mut RunRecord, worktree: &Worktree) -> Stepped<bool> {
        if !self.is_behind(run).await? {
            return Ok(false);
        }
        // A daemon may have died between beginning a merge and telling the agent.
        if !run.updating || worktree.unresolved().await?.is_empty() {
            self.commit(run, worktree).await?;
        }
        let upstream = self.lacking(run, worktree.repository(), &worktree.head().await?).await?;
        run.updating = upstream.is_some();
        let Some(upstream) = upstream else { return Ok(false) };
        self.save(run).await?;
        // One that cannot be made must not stand between the work and its check.
        self.take_in(run, worktree, &upstream).await.inspect_err(|_| run.updating = false).map(|()| true)
    }

    /// Merges it into the run's branch, or sends the run back with the conflicts.
    pub(super) async fn take_in(
        &self,
        run: &mut RunRecord,
        worktree: &Worktree,
        upstream: &Upstream,
    ) -> Stepped<()> {
        let (head, name) = (worktree.head().await?, &upstream.name);
        let conflicts = upstream.conflicts(run, worktree.repository(), &head).await?;
        if !conflicts.is_empty() {
            return self
                .send_back_to_merge(run, worktree, upstream, Setback::conflict(name, &conflicts))
                .await;
        }
        self.record_taking_in(run).await?;
        begin_merge(run, worktree, upstream).await?;
        let merged = match upstream.source {
            Source::Rewritten(_) => self.commit(run, worktree).await?,
            _ => self.commit_as(run, worktree, &format!("Merge {name} into {}", run.task.id)).await?,
        };
        run.landing.iter_mut().for_each(|landing| landing.takes_in = false);
        // The task's own changes are those that were read.
        run.cross_review
            .iter_mut()
            .filter(|review| review.commit == head)
            .for_each(|it| it.commit.clone_from(&merged));
        Ok(())
    }

    /// Begins the merge in its worktree, so that its agent has both sides there.
    pub(super) async fn send_back_to_merge(
        &self,
        run: &mut RunRecord,
        worktree: &Worktree,
        upstream: &Upstream,
        setback: Setback,
    ) -> Stepped<()> {
        let Setback { cause, output, feedback } = setback;
        if run.returns >= MAX_RETURNS {
            let hint = format!("`agentboard task update {}` gives it another try.", run.task.id);
            let cause = format!("{cause} Merges have sent it back {MAX_RETURNS} times already.");
            (run.updating, run.returned) = (false, None);
            run.block(Flag::Gate, Error::failed(cause).hint(hint), output);
            return Ok(());
        }
        self.record_taking_in(run).await?;
        run.reviewed = run.fork_point.clone().zip(run.commit.clone());
        let begun = begin_merge(run, worktree, upstream).await;
        run.updating = begun.is_err();
        let text = begun.map_or_else(
            |failure| {
                let reason = format!(
                    "{cause} Merging `{}` into this folder failed. Clear the way, and it is tried again.",
                    upstream.name
                );
                prompt::setback(&reason, &failure.output.unwrap_or(failure.error.message))
            },
            |()| feedback,
        );
        tell_of_conflicts(run, worktree, text).await?;
        run.note(with_output(&format!("{cause} That went back to its agent."), output.as_deref()));
        run.queue_again(format!("{cause} That goes back to its agent."));
        (run.returns, run.returned) = (run.returns + 1, Some(cause));
        Ok(())
    }

    /// After a crash, a landing run must not take the half-made merge for its own work.
    async fn record_taking_in(&self, run: &mut RunRecord) -> Result<()> {
        let Some(landing) = &mut run.landing else { return Ok(()) };
        landing.takes_in = true;
        self.save(run).await
    }

    /// What the branch at `head` is to take in next.
    async fn lacking(
        &self,
        run: &RunRecord,
        repository: &Repository,
        head: &str,
    ) -> Stepped<Option<Upstream>> {
        if let Some(carrier) = self.unlanded_carrier(run).await? {
            return Ok(newer_work(run, &carrier));
        }
        let base = base(run);
        let tips = [
            (&run.target, Some(repository.landing_tip(&base).await?)),
            (&run.base, repository.base_tip(&base).await?),
        ];
        for (name, tip) in tips.into_iter().filter_map(|(name, tip)| Some((name.clone(), tip?))) {
            if !repository.contains(head, &tip).await? {
                return Ok(Some(Upstream { name, tip, source: Source::Base }));
            }
        }
        Ok(None)
    }
}

impl Setback {
    pub fn conflict(branch: &str, files: &[String]) -> Self {
        let cause = format!("It conflicted with {branch} in {}.", listed(files));
        Self { cause, output: None, feedback: prompt::conflicts(branch, files) }
    }
}

/// Gives its agent `text`, and the conflicts that it could overlook.
pub async fn tell_of_conflicts(run: &mut RunRecord, worktree: &Worktree, mut text: String) -> Stepped<()> {
    let unmarked = worktree.unmarked().await?;
    if !unmarked.is_empty() {
        text = format!("{text}\n{}", prompt::unmarked_conflicts(&unmarked));
    }
    run.feedback.push(Feedback { text, by_person: false });
    run.unmarked.retain(|file| !unmarked.contains(file));
    run.unmarked.extend(unmarked);
    Ok(())
}

fn newer_work(run: &RunRecord, carrier: &RunRecord) -> Option<Upstream> {
    let is_new = |tip: &String| {
        carrier.phase == Phase::Ready && run.stack.as_ref().is_some_and(|it| it.commit != *tip)
    };
    let (tip, name) = (carrier.commit.clone().filter(is_new)?, carrier.workspace.as_ref()?.branch.clone());
    Some(Upstream { name, tip, source: Source::Stack })
}

async fn begin_merge(run: &mut RunRecord, worktree: &Worktree, upstream: &Upstream) -> Stepped<()> {
    let Upstream { tip, source, .. } = upstream;
    match source {
        Source::Rewritten(old) => worktree.begin_anew_on(tip, old).await?,
        _ => worktree.begin_merge(tip, &upstream.base(run)).await?,
    }
    match source {
        Source::Base => {}
        Source::Stack => run.stack.iter_mut().for_each(|stack| stack.commit.clone_from(tip)),
        Source::OwnBranch | Source::Rewritten(_) => {
            run.pull.iter_mut().for_each(|it| it.pushed.clone_from(tip))
        }
    }
    Ok(())
}
