//! Putting a run's work in a pull request. That is its turn in the merge queue, in place of moving the target.

use agentboard_forge::Opening;
use agentboard_git::{Base, Repository, Worktree};
use agentboard_journal::{Lander, Pull, RunRecord, Teardown};
use agentboard_model::{
    Deed, Error, NewPullRequest, Phase, Result, Time, closing,
    text::{counted, inert, one_line},
};

use super::{
    Runs,
    record::Transitions,
    updating::{Source, Upstream},
    workspace::base,
};
use crate::{TaskAddress, projects::Hosting};

impl Runs {
    /// What its pull request would be opened with.
    pub async fn proposal(&self, address: &TaskAddress) -> Result<NewPullRequest> {
        let run = self.require_run(address).await?;
        self.proposal_for(&run, &self.repository(&run).await?).await
    }

    async fn proposal_for(&self, run: &RunRecord, repository: &Repository) -> Result<NewPullRequest> {
        let NewPullRequest { title, body, draft, .. } = run.proposal.clone().unwrap_or_default();
        let body = match body {
            Some(body) => closing(&body, run.issue),
            None => {
                let template =
                    repository.pull_request_template(&repository.landing_tip(&base(run)).await?).await?;
                let closes = run.issue.map(|number| format!("Closes #{number}"));
                let parts = [run.summary.clone(), closes, Some(template)].into_iter().flatten();
                parts
                    .map(|part| inert(part.trim()))
                    .filter(|part| !part.is_empty())
                    .collect::<Vec<_>>()
                    .join("\n\n")
            }
        };
        let title = one_line(title.as_ref().unwrap_or(&run.title), 250);
        Ok(NewPullRequest { title: Some(title), body: Some(body), draft, to: None })
    }

    /// Whatever fails, the work is as good as it was, so the run is ready again.
    pub(super) async fn publish(&self, run: &mut RunRecord, worktree: &Worktree) {
        if let Err(error) = self.push_to_pull(run, worktree).await {
            run.pull.iter_mut().for_each(|pull| pull.trouble = Some(error.to_string()));
            run.enter(Phase::Ready, error.to_string());
            run.hint = Some(format!("`agentboard task pr {}` tries again.", run.task.id));
        }
    }

    async fn push_to_pull(&self, run: &mut RunRecord, worktree: &Worktree) -> Result<()> {
        let (repository, commit) = (worktree.repository(), run.commit.clone().unwrap_or_default());
        let hosting = self.projects.hosting(repository, &base(run)).await?;
        let Hosting { remote, forge, push_remote, fork } = &hosting;
        if run.open_pull().is_some() {
            self.look_at_pull(run, repository, &hosting).await?;
            if run.open_pull().is_none() {
                return Ok(());
            }
        }
        self.fetch(repository, remote, &run.target).await?;
        refuse_unpublished_base(run, repository, remote, &commit).await?;
        let (branch, theirs) = remote_branch(run, repository, push_remote, &commit).await?;
        let existing = match run.open_pull() {
            Some(pull) => Some(pull.request.clone()),
            // This also finds what is wrong with gh, before anything is pushed.
            None => forge.open_pulls(fork, Some(&branch)).await?.pop(),
        };
        (run.base, run.lands_on_remote) = (format!("{remote}/{}", run.target), true);
        match theirs {
            None => {
                worktree
                    .push(run.fork_point.as_ref().unwrap_or(&commit), &commit, push_remote, &branch)
                    .await?
            }
            Some(tip) => {
                repository.fetch(push_remote, &branch).await?;
                let source =
                    forced_from(run, repository, &tip).await?.map_or(Source::OwnBranch, Source::Rewritten);
                if source != Source::OwnBranch || !repository.contains(&tip, &commit).await? {
                    let upstream = Upstream { name: format!("{push_remote}/{branch}"), tip, source };
                    return self.take_in_theirs(run, worktree, &upstream).await;
                }
            }
        }

        // A fork's branch cannot be a base.
        let carrier = self.unlanded_carrier(run).await?.filter(|_| remote == push_remote);
        let stacked_on =
            carrier.as_ref().and_then(RunRecord::open_pull).map(|pull| pull.request.branch.as_str());
        let request = match existing {
            Some(request) => request,
            None => {
                let NewPullRequest { title, body, draft, .. } = self.proposal_for(run, repository).await?;
                let (title, body) = (&title.unwrap_or_default(), &body.unwrap_or_default());
                let (base, draft) = (stacked_on.unwrap_or(&run.target), draft.unwrap_or_default());
                forge.open_pull(Opening { title, body, draft, from: fork, branch: &branch, base }).await?
            }
        };
        let mut pull = run.open_pull().cloned().unwrap_or_else(|| {
            run.log(Deed::OpenedPullRequest, &format!("{}, as {}", run.title, request.url));
            run.note(format!(
                "Pull request #{}, confirmed by {}: {}",
                request.number, run.decider, request.url
            ));
            Pull {
                is_stacked: request.base != run.target && stacked_on.is_some(),
                request,
                ..Pull::default()
            }
        });
        if pull.pushed != commit {
            pull.request.checks.clear();
        }
        run.pull = Some(Pull { pushed: commit, changed: Time::now(), trouble: None, ..pull });
        run.proposal = None;
        self.rest_in_pull(run);
        self.put_off_look(run);
        run.teardown = run.preview.is_none().then_some(Teardown::Processes);
        Ok(())
    }

    /// Others have pushed to its branch. The result is checked, and then comes here again.
    async fn take_in_theirs(
        &self,
        run: &mut RunRecord,
        worktree: &Worktree,
        upstream: &Upstream,
    ) -> Result<()> {
        self.take_in(run, worktree, upstream).await?;
        if run.phase == Phase::Landing {
            run.enter(Phase::Checking, format!("Taking in what others have pushed to {}.", upstream.name));
            run.lands_by = Some(Lander::Person);
        }
        Ok(())
    }
}

/// The remote's name for its branch, and that branch's tip if others have moved it.
async fn remote_branch(
    run: &RunRecord,
    repository: &Repository,
    remote: &str,
    commit: &str,
) -> Result<(String, Option<String>)> {
    let own = run.workspace.as_ref().map(|it| (it.branch.clone(), it.adopted.is_some()));
    let (wanted, is_fixed) =
        run.open_pull().map(|pull| (pull.request.branch.clone(), true)).or(own).unwrap_or_default();
    let (mut branch, mut number) = (wanted.clone(), 1);
    loop {
        let Some(tip) = repository.tip_on(remote, &branch).await? else { return Ok((branch, None)) };
        // It fails for a commit that we have never seen.
        if repository.contains(commit, &tip).await.unwrap_or(false)
            && forced_from(run, repository, &tip).await?.is_none()
        {
            return Ok((branch, None));
        } else if is_fixed {
            return Ok((branch, Some(tip)));
        }
        // An earlier attempt has that name, or a colleague's task.
        number += 1;
        branch = format!("{wanted}-{number}");
    }
}

/// What its pull request had, if someone has forced that branch to a `tip` which lacks it.
async fn forced_from(run: &RunRecord, repository: &Repository, tip: &str) -> Result<Option<String>> {
    let Some(Pull { pushed, .. }) = run.open_pull() else { return Ok(None) };
    Ok((!repository.contains(tip, pushed).await?).then(|| pushed.clone()))
}

/// Nobody has asked for the user's own commits to be published.
async fn refuse_unpublished_base(
    run: &RunRecord,
    repository: &Repository,
    remote: &str,
    commit: &str,
) -> Result<()> {
    let target = &run.target;
    let named = |name| Base { name, target: target.clone(), ..Base::default() };
    let theirs = repository.base_tip(&named(format!("{remote}/{target}"))).await?;
    let (Some(theirs), Some(_)) = (theirs, repository.branch_tip(target).await?) else { return Ok(()) };
    match repository.distance(&repository.fork_point(commit, &named(target.clone())).await?, &theirs).await? {
        (0, _) => Ok(()),
        (ahead, _) => Err(Error::refused(format!(
            "It is built on {} of {target} that {remote} does not have.",
            counted(ahead, "commit")
        ))
        .hint(format!("Push {target} first."))),
    }
}
