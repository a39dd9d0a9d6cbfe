//! Getting a run's workspace ready: its branch and its worktree.

use agentboard_git::{Base, Byproduct, Repository, Worktree};
use agentboard_journal::{Lander, RunRecord, Workspace, WorkspaceState};
use agentboard_model::{CheckResult, Error, Phase, Result, TaskId, prompt};

use super::{
    Runs,
    driver::{Next, Stepped},
    furnishing::furnish,
    hints,
    jobs::Progress,
    record::Transitions,
    updating::tell_of_conflicts,
};
use crate::TaskAddress;

impl Runs {
    pub(super) async fn prepare(&self, run: &mut RunRecord) -> Stepped {
        let worktree = self.open_workspace(run).await?;
        if let Some((fork_point, commit)) = run.reverting.as_ref().filter(|_| run.job.is_none()) {
            worktree.begin_revert(fork_point, commit).await?;
        }
        if let Progress::Pending(next) = self.set_up(run, &worktree).await? {
            return Ok(next);
        }
        if run.reverting.take().is_some() {
            let conflicts = worktree.unmerged().await?;
            if conflicts.is_empty() && run.feedback.is_empty() {
                run.enter(Phase::Checking, "Committing the revert.");
                run.lands_by = Some(Lander::Person);
                return Ok(Next::Step);
            } else if !conflicts.is_empty() {
                tell_of_conflicts(run, &worktree, prompt::revert_conflicts(&conflicts)).await?;
            }
        }
        self.open_checkout(run).await?;
        run.enter(Phase::Working, "Starting its agent.");
        Ok(Next::Step)
    }

    /// The run's worktree, made or brought back if need be; or the user's checkout, if it works there.
    pub(super) async fn open_workspace(&self, run: &mut RunRecord) -> Stepped<Worktree> {
        let mut repository = self.repository(run).await?;
        if run.checkout.is_some() {
            return repository.checkout().await;
        }
        self.give_ports(run).await?;
        let mut workspace = match run.workspace.clone() {
            Some(workspace) => workspace,
            None => {
                self.freshen_base(run, &repository).await?;
                // Two tasks may ask for the same branch, so a name is on record before the next is chosen.
                let _naming = self.turns.take("names").await;
                let workspace = self.name_workspace(run, &repository).await?;
                (run.stack, run.workspace) = (self.stack_for(run).await?, Some(workspace.clone()));
                run.sandboxed |= self.builds_on_sandbox(run, &repository).await?;
                repository.is_sandboxed = run.sandboxed;
                self.save(run).await.map(|()| workspace)?
            }
        };
        if workspace.state >= WorkspaceState::Made {
            if workspace.path.exists() {
                let worktree = repository.worktree(&workspace.path, &workspace.branch)?;
                worktree.undo_merge().await?;
                return Ok(worktree);
            }
            // A job in the deleted folder says nothing about the new one.
            self.end_job(run).await?;
            run.check.take_if(|check| check.result == CheckResult::Running);
            workspace.state = WorkspaceState::Restoring;
        }
        run.workspace = Some(workspace.clone());
        self.save(run).await?;

        let Workspace { path, branch, state, adopted, .. } = &workspace;
        let base = base(run);
        let clear_away = async || {
            repository.remove_unfinished_worktree(path).await?;
            // A branch with commits of its own is not the one that we began to make.
            if let (WorkspaceState::Planned, None, Some(tip)) =
                (state, adopted, repository.branch_tip(branch).await?)
                && repository.fork_point(&tip, &base).await? == tip
            {
                repository.delete_branch(branch).await?;
            }
            Stepped::Ok(())
        };
        clear_away().await?;
        let made = match (
            &run.saved,
            run.commit.as_ref().filter(|_| *state == WorkspaceState::Shelved).or(adopted.as_ref()),
        ) {
            (Some(saved), _) => repository.restore(&saved.commit, path, branch).await,
            (None, Some(start)) => repository.add_worktree(path, branch, start).await,
            (None, None) => {
                async {
                    repository.add_worktree(path, branch, &self.start_point(run, &repository).await?).await
                }
                .await
            }
        };
        if let Ok(worktree) = &made {
            if let Some(snapshot) = &workspace.shelved_as
                && let Err(failure) = worktree.put_back_ignored(snapshot).await
            {
                run.warn(format!("Its ignored files did not come back. {}", failure.error));
            }
            if let Some(warning) =
                furnish(worktree, &run.folder, run.saved.as_ref().map(|it| &*it.commit)).await
            {
                run.warn(warning);
            }
            run.saved = None;
            run.workspace = Some(Workspace { state: WorkspaceState::Made, ..workspace.clone() });
            self.save(run).await?;
        } else if clear_away().await.is_ok() && *state == WorkspaceState::Planned {
            run.workspace = None;
        }
        made
    }

    /// Whether it is given work from a sandbox that has not landed, and so may not have been read.
    async fn builds_on_sandbox(&self, run: &RunRecord, repository: &Repository) -> Result<bool> {
        let is_its_start =
            |it: &Workspace| it.branch == run.target || run.options.on_branch.as_ref() == Some(&it.branch);
        let (runs, sessions) = (self.latest_in(&run.task.project).await?, self.sessions.listed().await?);
        let of_runs =
            runs.iter().filter(|it| it.sandboxed && it.phase != Phase::Landed).flat_map(|it| &it.workspace);
        let of_sessions =
            sessions.iter().filter(|it| it.sandboxed).flat_map(|it| &it.worktree).map(|own| &own.workspace);
        if of_runs.chain(of_sessions).any(is_its_start)
            || self.unlanded_carrier(run).await?.is_some_and(|it| it.sandboxed)
        {
            return Ok(true);
        }
        // The same work may be on a branch of any name.
        let start = run.options.on_branch.as_ref().unwrap_or(&run.target);
        for other in runs.iter().filter(|it| it.sandboxed && it.is_open() && it.target != *start) {
            let Some(commit) = &other.commit else { continue };
            let has_it = async |branch| repository.contains(branch, commit).await.unwrap_or(false);
            if has_it(start).await && !has_it(&other.target).await {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The files that someone has changed in its worktree or on its branch since its work was recorded.
    pub(super) async fn edited_since(&self, run: &RunRecord) -> Stepped<Vec<String>> {
        let (Some(workspace), Some(commit)) = (&run.workspace, &run.commit) else { return Ok(Vec::new()) };
        let repository = self.repository(run).await?;
        let present = match workspace.state >= WorkspaceState::Made && workspace.path.exists() {
            true => {
                Some(repository.worktree(&workspace.path, &workspace.branch)?.work(&byproducts(run)).await?)
            }
            false => repository.branch_tip(&workspace.branch).await?,
        };
        repository.changed_files(commit, present.as_ref().unwrap_or(commit)).await
    }

    /// The one it was queued in; or, if that has moved, the project's.
    pub(super) async fn repository(&self, run: &RunRecord) -> Stepped<Repository> {
        let mut repository = match run.repository.exists() {
            true => self.machine.git().await.open(&run.repository).await?,
            false => self.projects.repository(&run.task.project).await?,
        };
        repository.skips_lfs = self.projects.settings(&run.task.project).lfs == Some(false);
        repository.is_sandboxed = run.sandboxed;
        Ok(repository)
    }

    /// The base as it is now; or its local branch, if only that has what the prerequisites landed.
    async fn start_point(&self, run: &RunRecord, repository: &Repository) -> Stepped<String> {
        if let Some(stack) = &run.stack {
            return Ok(stack.commit.clone());
        }
        let base = base(run);
        let mut tips: Vec<String> = repository.base_tip(&base).await?.into_iter().collect();
        tips.push(repository.landing_tip(&base).await?);
        for id in &run.prerequisites {
            let Some(landed) = self.landed_run(run, id).await? else { continue };
            let mut kept = Vec::new();
            for tip in tips {
                if has_work_of(repository, &tip, &landed).await? {
                    kept.push(tip);
                }
            }
            if kept.is_empty() {
                let first = match landed.commit.filter(|_| landed.checkout.is_none()) {
                    Some(commit) => format!("Merge {commit:.12} into"),
                    None => "Commit its changes to".into(),
                };
                let message = format!(
                    "It waits for {id}, whose work is not on {}. {first} {}, and retry.",
                    run.base, run.target
                );
                return Err(Error::refused(message).hint(hints::retry(&run.task.id)).into());
            }
            tips = kept;
        }
        Ok(tips.swap_remove(0))
    }

    /// None when that task had no changes to land in this run's repository.
    async fn landed_run(&self, run: &RunRecord, id: &TaskId) -> Stepped<Option<RunRecord>> {
        let Ok(task) = self.projects.locate(&TaskAddress::anywhere(id)) else {
            return Ok(None);
        };
        let landed = self.latest(&task).await?.filter(|it| {
            it.phase == Phase::Landed
                && (it.task.project == run.task.project || it.repository == run.repository)
        });
        Ok(landed.filter(|landed| landed.changed_files != Some(0)))
    }
}

async fn has_work_of(repository: &Repository, tip: &str, landed: &RunRecord) -> Stepped<bool> {
    let Some(commit) = &landed.commit else { return Ok(true) };
    // A checkpoint also holds the user's uncommitted files, so only the run's own change is looked for.
    if let (Some(_), Some(start)) = (&landed.checkout, &landed.fork_point) {
        let (with_it, changed_since) = repository.carry(tip, start, commit).await?;
        return Ok(!changed_since.is_empty() || with_it == repository.tree_of(tip).await?);
    }
    Ok(repository.contains(tip, commit).await?
        || repository.has_all_of(tip, commit, &repository.tree_of(commit).await?).await?)
}

pub fn base(run: &RunRecord) -> Base {
    let stacked_on = run.stack.as_ref().map(|stack| stack.commit.clone());
    Base {
        name: run.base.clone(),
        target: run.target.clone(),
        stacked_on,
        lands_on_remote: run.lands_on_remote,
    }
}

pub fn byproducts(run: &RunRecord) -> Vec<Byproduct<'_>> {
    run.workspace.iter().flat_map(byproducts_of).collect()
}

pub fn byproducts_of(workspace: &Workspace) -> Vec<Byproduct<'_>> {
    let all = workspace.byproducts.iter();
    all.map(|it| Byproduct { before: &it.before, after: &it.after, only_added: it.only_added }).collect()
}
