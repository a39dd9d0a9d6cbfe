//! A repository, and questions about its history.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use agentboard_model::{Diff, Error};

use crate::{Git, Result, runner::Call};

#[derive(Debug, Clone)]
pub struct Repository {
    pub(crate) git: Git,
    /// The checkout that it was opened at.
    root: PathBuf,
    /// The `.git` folder that all its worktrees share.
    pub(crate) common: PathBuf,
    /// Our worktrees get pointers in place of the files that are in LFS.
    pub skips_lfs: bool,
    /// Our worktrees hold what a sandbox has written, so no hook runs in them.
    pub is_sandboxed: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Base {
    /// A local or remote-tracking branch.
    pub name: String,
    /// The local branch that work from this base lands on.
    pub target: String,
    /// The commit of other work, not on the base then, that this work is built on.
    pub stacked_on: Option<String>,
    /// The work lands by a pull request, so what only the local branch has is not its business.
    pub lands_on_remote: bool,
}

impl Git {
    /// The repository whose checkout holds `path`.
    pub async fn open(&self, path: &Path) -> Result<Repository> {
        let shown = path.display();
        if !path.is_dir() {
            let error = Error::refused(format!("There is no folder {shown}."));
            return Err(error.hint("Give the path of a git repository.").into());
        }
        let ask = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"];
        let paths =
            self.call(path, ask).text(&format!("open the repository at {shown}")).await.map_err(
                |failure| {
                    let said = |words| failure.output.as_ref().is_some_and(|output| output.contains(words));
                    if said("not a git repository") {
                        Error::refused(format!("{shown} is not in a git repository."))
                    .hint("Run `git init` there and make a first commit, or choose a folder that is in a repository.")
                    .into()
                    } else if said("must be run in a work tree") {
                        Error::refused(format!("{shown} is a git folder with no files checked out."))
                            .hint("Give the path of a checkout.")
                            .into()
                    } else {
                        failure
                    }
                },
            )?;
        let (root, common) = paths.split_once('\n').unwrap_or_default();
        Ok(Repository {
            git: self.clone(),
            root: root.into(),
            common: common.into(),
            skips_lfs: false,
            is_sandboxed: false,
        })
    }
}

impl Repository {
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The checkout that the repository was made or cloned in, of which the others are worktrees.
    pub fn main_checkout(&self) -> &Path {
        self.common.parent().filter(|_| self.common.ends_with(".git")).unwrap_or(&self.root)
    }

    /// The patterns that git ignores here, and that are not committed.
    pub fn exclude_file(&self) -> PathBuf {
        self.common.join("info/exclude")
    }

    pub(crate) fn call(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Call {
        self.git.call(&self.root, args)
    }

    /// A call that changes refs or worktrees, which all checkouts share.
    pub(crate) fn write(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Call {
        self.call(args).writing(&self.common)
    }

    /// The branch that new work should start from: the remote's default, else the one checked out.
    pub async fn default_base(&self) -> Result<Base> {
        let heads =
            ["for-each-ref", "--format=%(refname:lstrip=2) %(symref:lstrip=2)", "refs/remotes/*/HEAD"];
        let heads = self.call(heads).text("list the remotes").await?;
        let mut heads: Vec<(&str, &str)> = heads.lines().filter_map(|line| line.split_once(' ')).collect();
        heads.sort_by_key(|(head, _)| *head != "origin/HEAD");
        if let Some((_, tracking)) = heads.into_iter().find(|(_, tracking)| !tracking.is_empty()) {
            let remote = self.base(tracking).await?;
            return Ok(self.base(&remote.target).await.unwrap_or(remote));
        }
        let current = self.call(["symbolic-ref", "--quiet", "HEAD"]).maybe("read HEAD").await?;
        let current = current.as_deref().and_then(|name| name.strip_prefix("refs/heads/"));
        let root = self.root.display();
        let error = match current {
            Some(branch) if self.branch_tip(branch).await?.is_some() => return self.base(branch).await,
            Some(_) => Error::refused(format!("The repository {root} has no commit yet."))
                .hint("Make one first: `git add -A && git commit -m Start`."),
            None => Error::refused(format!("No branch is checked out in {root}, so its base is not clear."))
                .hint("Name the base branch: in the project's settings, or with `--base BRANCH`."),
        };
        Err(error.into())
    }

    /// Finds a branch by the name a person gave.
    pub async fn base(&self, name: &str) -> Result<Base> {
        if self.branch_tip(name).await?.is_some() {
            return Ok(Base { name: name.into(), target: name.into(), ..Base::default() });
        }
        for tracking in [name.to_owned(), format!("origin/{name}")] {
            if let Some((_, target)) = tracking.split_once('/').filter(|(_, target)| *target != "HEAD")
                && self.tip(&format!("refs/remotes/{tracking}")).await?.is_some()
            {
                return Ok(Base { target: target.into(), name: tracking, ..Base::default() });
            }
        }
        Err(Error::refused(format!("{} has no branch `{name}` with a commit on it.", self.root.display()))
            .hint("Choose another base. `git branch --all` lists the branches.")
            .into())
    }

    /// Local branches, then remote-tracking ones, the latest first. Those of tasks are left out.
    pub async fn branches(&self) -> Result<Vec<String>> {
        let format = "--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)";
        let mut names = Vec::new();
        for kind in ["refs/heads", "refs/remotes"] {
            let list = self.call(["for-each-ref", "--sort=-committerdate", format, kind]);
            names.extend(list.text("list the branches").await?.lines().map(str::to_owned));
        }
        names.retain(|name| !name.is_empty() && !name.starts_with("agentboard/"));
        Ok(names)
    }

    pub async fn require_branch_name(&self, name: &str) -> Result<()> {
        let check = self.call(["check-ref-format", &format!("refs/heads/{name}")]);
        if name.starts_with('-') || name == "HEAD" || name.len() > 200 || !check.output().await?.success() {
            return Err(Error::usage(format!("`{name}` cannot be the name of a branch."))
                .hint("Use letters, digits, hyphens and slashes, such as fix/refunds.")
                .into());
        }
        Ok(())
    }

    pub async fn branch_tip(&self, branch: &str) -> Result<Option<String>> {
        self.tip(&format!("refs/heads/{branch}")).await
    }

    pub async fn base_tip(&self, base: &Base) -> Result<Option<String>> {
        let kind = if base.name == base.target { "heads" } else { "remotes" };
        self.tip(&format!("refs/{kind}/{}", base.name)).await
    }

    /// Only a full ref name matches, so text such as `main~2` or `--all` finds nothing.
    pub(crate) async fn tip(&self, reference: &str) -> Result<Option<String>> {
        // No path is as long, and the system would refuse to start git with one much longer.
        if reference.len() > 4096 {
            return Ok(None);
        }
        let output = self.call(["show-ref", "--verify", "--hash", reference]).output().await?;
        Ok(output.success().then(|| output.text()))
    }

    pub async fn contains(&self, history: &str, commit: &str) -> Result<bool> {
        Ok(self
            .call(["merge-base", "--is-ancestor", commit, history])
            .maybe("compare commits")
            .await?
            .is_some())
    }

    /// Where `head` leaves the history of the base and its target, as they are now, or of what it is stacked on.
    pub async fn fork_point(&self, head: &str, base: &Base) -> Result<String> {
        match self.stacked_fork(head, base).await? {
            Some(fork) => Ok(fork),
            None => self.branch_fork(head, base).await,
        }
    }

    /// None once `head` has taken in a version of its base that is as late as what it is stacked on.
    pub(crate) async fn stacked_fork(&self, head: &str, base: &Base) -> Result<Option<String>> {
        let Some(stacked_on) = &base.stacked_on else { return Ok(None) };
        let shared = self.call(["merge-base", head, stacked_on]).text("find the merge base").await?;
        let own = self.branch_fork(head, base).await?;
        if shared == own || !self.contains(&shared, &own).await? {
            return Ok(None);
        }
        // If that work came to nothing, the version that was taken in is older than it, and only the merge tells.
        let merges =
            self.call(["rev-list", "--ancestry-path", "--merges", "--parents", &format!("{shared}..{head}")]);
        for taken_in in merges.text("look for merges").await?.lines().filter_map(|it| it.split(' ').nth(2)) {
            if taken_in != shared && self.contains(&shared, taken_in).await? {
                return Ok(None);
            }
        }
        Ok(Some(shared))
    }

    async fn branch_fork(&self, head: &str, base: &Base) -> Result<String> {
        let tips: Vec<String> = [self.base_tip(base).await?, self.branch_tip(&base.target).await?]
            .into_iter()
            .flatten()
            .collect();
        if tips.is_empty() {
            return Err(missing_base(base).into());
        }
        let found = self.call(["merge-base", head]).args(tips).maybe("find the merge base").await?;
        Ok(found.ok_or_else(|| Error::failed(format!("The work shares no history with {}.", base.name)))?)
    }

    pub async fn changed_files(&self, from: &str, to: &str) -> Result<Vec<String>> {
        let names =
            self.call(["diff-tree", "-r", "-z", "--name-only", from, to]).fields("list the changes").await?;
        Ok(names.iter().map(|name| String::from_utf8_lossy(name).into_owned()).collect())
    }

    /// Plumbing, so that the user's settings for `git diff` do not change the format.
    pub async fn diff(&self, from: &str, to: &str) -> Result<Diff> {
        let patch = self.call(["-c", "core.quotePath=false", "diff-tree", "-r", "-p", "-M", from, to]);
        let diff = String::from_utf8_lossy(&patch.run("make the diff").await?.stdout).into_owned();
        Ok(Diff { diff, files: self.changed_files(from, to).await? })
    }

    pub async fn tree_of(&self, commit: &str) -> Result<String> {
        self.call(["rev-parse", "--verify", &format!("{commit}^{{tree}}")]).text("read a commit").await
    }

    /// Fails when git does not know whose name to put on a commit.
    pub async fn identity(&self) -> Result<String> {
        let identity = self.call(["var", "GIT_COMMITTER_IDENT"]).output().await?;
        let name =
            identity.text().split_inclusive('>').next().filter(|_| identity.success()).map(str::to_owned);
        Ok(name.ok_or_else(|| {
            Error::failed(format!("git has no name and email to commit with in {}.", self.root.display()))
                .hint("Set them: `git config --global user.name NAME` and `git config --global user.email EMAIL`.")
        })?)
    }

    /// A commit for our own bookkeeping, which no branch ever gets. It needs no identity and no signer.
    pub(crate) async fn private_commit(&self, tree: &str, parents: &[&str], message: &str) -> Result<String> {
        let mut call = self.call(["commit-tree", "--no-gpg-sign", tree]).input(message.into());
        for name in ["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"] {
            call = call.env(name, "agentboard");
        }
        call.args(parents.iter().flat_map(|parent| ["-p", parent])).text("record the work").await
    }
}

pub(crate) fn missing_base(base: &Base) -> Error {
    Error::failed(format!("The branch {} no longer exists.", base.name))
        .hint("Bring it back; or give the project another base, with `agentboard project set NAME --base BRANCH`, and retry the task.")
}
