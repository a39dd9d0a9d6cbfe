//! Showing a task's work in the user's own checkout, on no branch, and going back.

use std::{fs, path::Path};

use agentboard_model::{Context, Error, TaskId, text::listed};
use agentboard_os::files;

use crate::{Result, Worktree, rewriting::Rewriting, worktree::link_target};

/// In the checkout's git folder. Its lines are the task, its commit, and where the checkout was.
const FILE: &str = "agentboard-try";

/// The task that a checkout shows, unless it has since been put on a branch by hand.
pub fn tried_in(checkout: &Path) -> Option<TaskId> {
    let admin = link_target(&checkout.join(".git"), "gitdir: ").unwrap_or(checkout.join(".git"));
    let task = fs::read_to_string(admin.join(FILE)).ok()?.lines().next()?.into();
    // With reftables HEAD always reads `.invalid`.
    let head = fs::read_to_string(admin.join("HEAD")).ok()?;
    (!head.starts_with("ref:") || head.contains(".invalid")).then_some(task)
}

impl Worktree {
    pub async fn try_out(&self, task: &TaskId, commit: &str) -> Result<()> {
        let rewriting = self.rewriting().await?;
        let origin = match self.tried_from().await? {
            Some(origin) => origin,
            None => self.current_branch().await?.unwrap_or(self.head().await?),
        };
        self.require_no_edits().await?;
        let (file, earlier) = (self.admin.join(FILE), fs::read(self.admin.join(FILE)));
        files::write(&file, format!("{task}\n{commit}\n{origin}\n"))
            .context("note where your checkout was")?;
        self.go_to(&rewriting, &["--detach"], commit).await.inspect_err(|_| {
            let _ =
                earlier.and_then(|earlier| files::write(&file, earlier)).or_else(|_| fs::remove_file(&file));
        })
    }

    /// Returns the branch or commit.
    pub async fn go_back(&self) -> Result<String> {
        let rewriting = self.rewriting().await?;
        let origin =
            self.tried_from().await?.ok_or_else(|| Error::refused("Your checkout shows no task's work."))?;
        self.require_no_edits().await?;
        self.go_to(&rewriting, &[], &origin).await?;
        Ok(fs::remove_file(self.admin.join(FILE))
            .map(|()| origin)
            .context("forget where your checkout was")?)
    }

    /// Refused if leaving would lose a commit of the user's.
    async fn tried_from(&self) -> Result<Option<String>> {
        let noted = fs::read_to_string(self.admin.join(FILE)).unwrap_or_default();
        let [_, commit, origin] = noted.lines().collect::<Vec<_>>()[..] else { return Ok(None) };
        if self.current_branch().await?.is_some() {
            return Ok(None);
        } else if self.head().await? != commit {
            return Err(Error::refused(
                "Your checkout has moved since it was given the task's work, and is on no branch.",
            )
            .hint(format!("Keep any commits with `git switch -c NAME`, then `git checkout {origin}`."))
            .into());
        }
        Ok(Some(origin.into()))
    }

    async fn require_no_edits(&self) -> Result<()> {
        let edited = self.uncommitted(false).await?;
        let cause = match edited.is_empty() {
            _ if self.is_rebasing() || self.merging().is_some() => {
                "is in the middle of a merge or rebase".into()
            }
            true => return Ok(()),
            false => format!("has uncommitted changes, in {}", listed(&edited)),
        };
        Err(Error::refused(format!("{} {cause}.", self.path.display()))
            .hint("Nothing was changed. Commit, stash or undo that first.")
            .into())
    }

    async fn go_to(&self, rewriting: &Rewriting<'_>, flags: &[&str], place: &str) -> Result<()> {
        const ACTION: &str = "change your checkout";
        let to = self.call(["rev-parse", "--verify", &format!("{place}^{{commit}}")]).text(ACTION).await?;
        let checkout =
            self.write(["checkout", "--quiet", "--no-overwrite-ignore"]).args(flags).args([place, "--"]);
        rewriting.move_head(&to, checkout, ACTION).await
    }
}
