//! A project's branches with what is happening on each, and moving a checkout between them.

use std::{cmp::Reverse, collections::BTreeSet, path::Path, sync::Arc};

use agentboard_git::{Base, Repository, Worktree};
use agentboard_model::{
    Branch, Branches, Change, CheckoutState, Commit, DiskUse, Error, NewBranch, PullRequest, Result,
    SessionId, Switch, review::FileChange,
};
use agentboard_os::files;
use futures_util::future::try_join_all;
use tokio::task::block_in_place;

use crate::{Events, Machine, Projects, Runs, Sessions, projects::Hosting};

const MAX_COMMITS: usize = 5000;
const MAX_UNCOMMITTED: usize = 1000;
const COMPARED_AT_ONCE: usize = 8;

pub struct Repositories {
    pub(crate) machine: Arc<Machine>,
    pub(crate) events: Events,
    pub(crate) projects: Projects,
    pub(crate) runs: Runs,
    pub(crate) sessions: Sessions,
}

impl Repositories {
    /// Only with `asks_forge` does it know of pull requests that are no task's.
    pub async fn branches(&self, project: &str, asks_forge: bool) -> Result<Branches> {
        let (slug, repository) = self.open(project).await?;
        let base = self.projects.base(&slug, &repository).await?;
        let (tip, checkouts) = (repository.landing_tip(&base).await?, repository.checkouts().await?);
        let (runs, sessions) = (self.runs.latest_in(&slug).await?, self.sessions.live().await?);
        // A worktree may be inside the user's checkout.
        let branch_at = |dir: &Path| {
            let holding = checkouts.iter().filter(|(checkout, _)| dir.starts_with(checkout));
            holding.max_by_key(|(checkout, _)| checkout.as_os_str().len()).and_then(|it| it.1.as_ref())
        };
        let mut branches = repository.all_branches().await?;
        for branch in &mut branches {
            let name = Some(&branch.name).filter(|_| !branch.is_remote);
            let is_here = |dir: &Path| name.is_some() && branch_at(dir) == name;
            let own = runs.iter().filter(|run| match &run.workspace {
                Some(workspace) => Some(&workspace.branch) == name,
                None => run.checkout.is_some() && run.is_open() && is_here(&run.repository),
            });
            branch.tasks = own.clone().map(|run| run.task.id.clone()).collect();
            branch.issues = own.clone().filter_map(|run| run.issue).collect();
            branch.pull_request = own.clone().find_map(|run| Some(run.pull.as_ref()?.request.clone()));
            branch.sessions = sessions.iter().filter(|it| is_here(&it.dir)).map(|it| it.id.clone()).collect();
            branch.worktree =
                checkouts.iter().find(|it| name.is_some() && it.1.as_ref() == name).map(|it| it.0.clone());
            branch.is_current = is_here(repository.root());
            branch.is_active =
                branch.is_current || !branch.sessions.is_empty() || own.clone().any(|run| run.is_open());
        }
        for some in branches.chunks_mut(COMPARED_AT_ONCE) {
            let compare = async |branch: &mut Branch| {
                (branch.ahead, branch.behind) = repository.distance(&branch.commit.id, &tip).await?;
                Ok::<_, Error>(())
            };
            try_join_all(some.iter_mut().map(compare).collect::<Vec<_>>()).await?;
        }
        branches.sort_by_key(|it| (!it.is_current, !it.is_active, Reverse(it.commit.at)));
        let trouble = if asks_forge {
            self.add_pull_requests(&repository, &base, &mut branches).await.err()
        } else {
            None
        };
        Ok(Branches { base: base.target, branches, trouble: trouble.map(|error| error.to_string()) })
    }

    async fn add_pull_requests(
        &self,
        repository: &Repository,
        base: &Base,
        branches: &mut [Branch],
    ) -> Result<()> {
        let Ok(Hosting { forge, fork, push_remote, .. }) = self.projects.hosting(repository, base).await
        else {
            return Ok(());
        };
        let open = forge.open_pulls(&fork, None).await?;
        for branch in branches.iter_mut().filter(|branch| branch.pull_request.is_none()) {
            let tracking = branch.push.as_ref().map_or(&branch.name, |push| &push.upstream);
            let names = |it: &&PullRequest| {
                it.branch == branch.name || format!("{push_remote}/{}", it.branch) == *tracking
            };
            branch.pull_request = open.iter().find(names).filter(|it| it.branch != base.target).cloned();
        }
        Ok(())
    }

    /// Of the worktrees that we have made.
    pub async fn disk_use(&self, project: &str) -> Result<Vec<DiskUse>> {
        let slug = self.projects.find(project)?.slug;
        // Some may be where worktrees used to go.
        let used = self.runs.latest_in(&slug).await?.into_iter().filter_map(|run| Some(run.workspace?.path));
        let worktrees: BTreeSet<_> =
            used.filter(|it| it.exists()).chain(self.projects.worktrees(&slug)).collect();
        Ok(block_in_place(|| {
            worktrees.into_iter().map(|it| DiskUse { bytes: files::size_of(&it), worktree: it }).collect()
        }))
    }

    pub async fn history(&self, project: &str, count: usize) -> Result<Vec<Commit>> {
        Ok(self.open(project).await?.1.history(count.min(MAX_COMMITS)).await?)
    }

    pub async fn files_of(&self, project: &str, commit: &str) -> Result<Vec<FileChange>> {
        Ok(self.open(project).await?.1.files_of(commit).await?)
    }

    pub async fn create(&self, project: &str, NewBranch { name, from }: NewBranch) -> Result<Branches> {
        let (slug, repository) = self.open(project).await?;
        let from = match from {
            Some(from) => repository.base(&from).await?,
            None => self.projects.base(&slug, &repository).await?,
        };
        repository.create_branch(name.trim(), &repository.base_tip(&from).await?.unwrap_or_default()).await?;
        self.branches(project, false).await
    }

    /// The user's own checkout.
    pub async fn switch(&self, project: &str, Switch { branch }: Switch) -> Result<CheckoutState> {
        let (slug, repository) = self.open(project).await?;
        let checkout = self.vacant(&repository).await?;
        checkout.switch(&branch).await?;
        self.events.announce(Change::Project { project: slug }).await;
        state(&checkout).await
    }

    /// From a task's work to where the user's checkout was.
    pub async fn go_back(&self, project: &str) -> Result<CheckoutState> {
        let (slug, repository) = self.open(project).await?;
        let checkout = self.vacant(&repository).await?;
        checkout.go_back().await?;
        self.events.announce(Change::Project { project: slug }).await;
        state(&checkout).await
    }

    /// None outside a repository.
    pub async fn of_session(&self, id: &SessionId) -> Result<Option<CheckoutState>> {
        match self.machine.git().await.open(&self.sessions.get(id).await?.dir).await {
            Ok(repository) => state(&repository.checkout().await?).await.map(Some),
            Err(_) => Ok(None),
        }
    }

    pub async fn switch_session(&self, id: &SessionId, Switch { branch }: Switch) -> Result<CheckoutState> {
        let repository = self.machine.git().await.open(&self.sessions.get(id).await?.dir).await?;
        let checkout = self.vacant(&repository).await?;
        checkout.switch(&branch).await?;
        state(&checkout).await
    }

    /// Its checkout, unless that is a task's.
    async fn vacant(&self, repository: &Repository) -> Result<Worktree> {
        let root = repository.root();
        self.runs.require_vacant(root).await?;
        let homes = self
            .machine
            .settings()
            .projects
            .keys()
            .flat_map(|it| self.projects.worktree_homes(it))
            .collect::<Vec<_>>();
        if root.starts_with(self.machine.home.runs()) || homes.iter().any(|home| root.starts_with(home)) {
            return Err(Error::refused("That is a task's worktree, which stays on its branch.")
                .hint("Open a session in your own checkout."));
        }
        Ok(repository.checkout().await?)
    }

    async fn open(&self, project: &str) -> Result<(String, Repository)> {
        let slug = self.projects.find(project)?.slug;
        self.projects.repository(&slug).await.map(|repository| (slug, repository))
    }
}

async fn state(checkout: &Worktree) -> Result<CheckoutState> {
    let mut uncommitted = checkout.uncommitted(true).await?;
    uncommitted.truncate(MAX_UNCOMMITTED);
    Ok(CheckoutState { branch: checkout.current_branch().await?, uncommitted })
}
