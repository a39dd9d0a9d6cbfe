//! Making, finding and removing worktrees.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
};

use agentboard_model::{Context, Error};
use agentboard_os::files::canonicalize;

use crate::{Repository, Result, confinement::NO_HOOKS, runner::Call};

/// A folder that is known to be a worktree of its repository.
#[derive(Debug, Clone)]
pub struct Worktree {
    pub(crate) repository: Repository,
    pub(crate) path: PathBuf,
    pub(crate) branch: String,
    /// Its own folder inside the repository's `.git`.
    pub(crate) admin: PathBuf,
}

impl Repository {
    /// Makes the branch at `start`, unless it exists, and a worktree for it.
    pub async fn add_worktree(&self, path: &Path, branch: &str, start: &str) -> Result<Worktree> {
        let add = self.adding();
        let add = match self.branch_tip(branch).await? {
            Some(_) => add.arg(path).arg(branch),
            None => add.args(["--no-track", "-b", branch]).arg(path).arg(start),
        };
        self.check_out(add).await?;
        self.worktree(path, branch)
    }

    /// A worktree of one commit, on no branch.
    pub async fn add_detached_worktree(&self, path: &Path, commit: &str) -> Result<()> {
        let add = self.adding().arg("--detach").arg(path).arg(commit);
        self.check_out(add).await
    }

    fn adding(&self) -> Call {
        self.write(["worktree", "add", "--quiet"]).confined(self.is_sandboxed)
    }

    async fn check_out(&self, add: Call) -> Result<()> {
        const LFS: &str = "Install git-lfs and see that `git lfs pull` works; or have the project skip those \
                           files: `agentboard project set NAME --lfs false`.";
        self.minding_lfs(add).run("make a worktree").await.map(drop).map_err(|failure| {
            if failure.output.as_ref().is_some_and(|it| it.contains("lfs")) {
                failure.or_hint(LFS)
            } else {
                failure
            }
        })
    }

    fn minding_lfs(&self, call: Call) -> Call {
        if self.skips_lfs { call.env("GIT_LFS_SKIP_SMUDGE", "1") } else { call }
    }

    /// Checks that the folder and the repository point at each other. Without its link, git would search
    /// upwards from the folder and might act on some other repository.
    pub fn worktree(&self, path: &Path, branch: &str) -> Result<Worktree> {
        let shown = path.display();
        if !path.exists() {
            return Err(Error::failed(format!("The worktree {shown} has been deleted.")).into());
        }
        let admin = self
            .admin_dir(path)
            .filter(|admin| link_target(&path.join(".git"), "gitdir: ").as_ref() == Some(admin));
        let admin = admin.ok_or_else(|| {
            Error::failed(format!("{shown} is no longer linked to the repository {}.", self.root().display()))
                .hint("Its files are untouched. Run `git worktree repair` in the repository, or move the folder away.")
        })?;
        Ok(Worktree { repository: self.clone(), path: path.to_owned(), branch: branch.to_owned(), admin })
    }

    /// Removes a worktree, whatever it holds: the caller has saved that. A locked one is refused.
    /// It also finishes a removal that was cut short, and forgets a worktree whose folder is gone.
    pub async fn remove_worktree(&self, path: &Path) -> Result<()> {
        self.remove(path, &["--force"]).await
    }

    /// The same for one whose making failed or was cut short, which git leaves locked.
    pub async fn remove_unfinished_worktree(&self, path: &Path) -> Result<()> {
        self.remove(path, &["--force", "--force"]).await
    }

    async fn remove(&self, path: &Path, force: &[&str]) -> Result<()> {
        self.git.await_writers(self.root(), &self.common).await?;
        if !self.knows(path) {
            // An empty folder holds nothing to lose.
            if path.exists() && fs::remove_dir(path).is_err() {
                let error = format!(
                    "{} is not a worktree of {}, so it stays.",
                    path.display(),
                    self.root().display()
                );
                return Err(Error::failed(error)
                    .hint("Look at what it holds, and remove it by hand.")
                    .into());
            }
            return Ok(());
        }
        if !path.join(".git").exists() {
            self.relink(path)?;
        }
        self.write(["worktree", "remove"]).args(force).arg(path).run("remove the worktree").await.map(drop)
    }

    /// Deletes a branch, whatever it holds: the caller has saved that. One that is checked out is refused.
    pub async fn delete_branch(&self, branch: &str) -> Result<()> {
        if self.branch_tip(branch).await?.is_some() {
            self.write(["branch", "--delete", "--force", branch]).run("delete the branch").await?;
        }
        Ok(())
    }

    /// The same, to put a branch back where it was.
    pub async fn reset_branch(&self, branch: &str, commit: &str) -> Result<()> {
        self.write(["branch", "--force", "--no-track", branch, commit])
            .run("put the branch back")
            .await
            .map(drop)
    }

    /// Whether it has a record of a worktree at `path`, linked or not.
    pub fn knows(&self, path: &Path) -> bool {
        self.admin_dir(path).is_some()
    }

    /// Points one of its worktrees at it again, after the repository has moved.
    pub fn relink(&self, path: &Path) -> Result<()> {
        let Some(admin) = self.admin_dir(path).filter(|_| path.is_dir()) else { return Ok(()) };
        Ok(fs::write(path.join(".git"), format!("gitdir: {}\n", admin.display()))
            .context("restore a worktree's link")?)
    }

    /// Whether its owner has asked git to keep this worktree.
    pub fn is_locked(&self, path: &Path) -> bool {
        self.admin_dir(path).is_some_and(|admin| admin.join("locked").exists())
    }

    /// The checkout that has this branch, if one does.
    pub async fn checkout_of(&self, branch: &str) -> Result<Option<PathBuf>> {
        Ok(self.checkouts().await?.into_iter().find(|(_, has)| has.as_deref() == Some(branch)).map(|it| it.0))
    }

    /// The user's own and all others, each with its branch if it is on one.
    pub async fn checkouts(&self) -> Result<Vec<(PathBuf, Option<String>)>> {
        let mut checkouts = Vec::new();
        for field in self.call(["worktree", "list", "--porcelain", "-z"]).fields("list the worktrees").await?
        {
            let field = String::from_utf8_lossy(&field);
            if let Some(path) = field.strip_prefix("worktree ") {
                checkouts.push((path.into(), None));
            } else if let (Some(branch), Some(last)) =
                (field.strip_prefix("branch refs/heads/"), checkouts.last_mut())
            {
                last.1 = Some(branch.into());
            }
        }
        // For a submodule, or with `--separate-git-dir`, git names its own folder in place of the first checkout.
        if let Some((first, _)) = checkouts.first_mut().filter(|(path, _)| *path == self.common)
            && self.checkout().await?.admin == self.common
        {
            *first = self.root().to_owned();
        }
        Ok(checkouts)
    }

    /// Where the repository keeps its record of the worktree at `path`.
    fn admin_dir(&self, path: &Path) -> Option<PathBuf> {
        let folder = self.common.join("worktrees");
        // It is mostly named after the worktree, which saves reading all the others.
        let likely = path.file_name().map(|name| folder.join(name));
        let records =
            likely.into_iter().chain(fs::read_dir(&folder).ok()?.flatten().map(|record| record.path()));
        let mut records = records.map(|record| canonicalize(&record).unwrap_or(record));
        records.find(|record| link_target(&record.join("gitdir"), "") == Some(path.join(".git")))
    }
}

/// Where one of git's link files points. It may be relative, and what it points at may be gone.
pub(crate) fn link_target(link: &Path, prefix: &str) -> Option<PathBuf> {
    let text = fs::read_to_string(link).ok()?;
    let target = link.parent()?.join(text.strip_prefix(prefix)?.trim_end_matches('\n'));
    let folder = target.parent().and_then(|folder| canonicalize(folder).ok());
    Some(folder.zip(target.file_name()).map_or(target.clone(), |(folder, name)| folder.join(name)))
}

impl Worktree {
    pub fn repository(&self) -> &Repository {
        &self.repository
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub async fn head(&self) -> Result<String> {
        self.call(["rev-parse", "--verify", "HEAD"]).text("read the worktree's HEAD").await
    }

    /// It runs no hooks, since the folder may hold ones that the agent wrote.
    pub(crate) fn call(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Call {
        self.call_as_configured(NO_HOOKS).args(["-c", "submodule.recurse=false"]).args(args)
    }

    pub(crate) fn call_as_configured(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Call {
        // Should the link go missing meanwhile, git still must not look further up.
        let ceiling = self.path.parent().unwrap_or(&self.path);
        let call = self
            .repository
            .git
            .call(&self.path, args)
            .env("GIT_CEILING_DIRECTORIES", ceiling)
            .confined(self.is_sandboxed());
        if self.path == self.repository.root() { call } else { self.repository.minding_lfs(call) }
    }

    /// A call that changes this worktree's index, files or branch.
    pub(crate) fn write(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Call {
        self.call(args).writing(&self.admin)
    }
}
