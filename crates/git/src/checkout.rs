//! Work in the user's own checkout. Its index, HEAD and branches are never touched: a checkpoint is a commit
//! of its files that only a ref of ours points at.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

use agentboard_model::{Error, text::listed};

use crate::{Repository, Result, Worktree};

impl Repository {
    /// The checkout that it was opened at.
    pub async fn checkout(&self) -> Result<Worktree> {
        let admin = self.call(["rev-parse", "--absolute-git-dir"]).text("open the checkout").await?.into();
        Ok(Worktree { repository: self.clone(), path: self.root().to_owned(), branch: String::new(), admin })
    }
}

impl Worktree {
    /// Commits `tree` on top of `parent`, and keeps it as `refs/agentboard/NAME`.
    pub async fn checkpoint(&self, name: &str, tree: &str, parent: &str) -> Result<String> {
        let commit = self.repository.private_commit(tree, &[parent], "Checkpoint").await?;
        let keep = self.repository.write(["update-ref", &format!("refs/agentboard/{name}"), &commit]);
        keep.run("save a checkpoint").await.map(|_| commit)
    }

    /// The tree that `files` become with the change from one checkpoint to another, and the files that have
    /// changed in the same places since.
    pub async fn carry(&self, files: &str, from: &str, to: &str) -> Result<(String, Vec<String>)> {
        let repository = &self.repository;
        let present = repository.private_commit(files, &[from], "Present").await?;
        let wanted = repository.private_commit(&repository.tree_of(to).await?, &[from], "Wanted").await?;
        repository.trial_merge(&present, &wanted).await
    }

    /// Makes that change in the files, after saving them under `name`. Other edits stay, or it is refused.
    pub async fn apply(&self, name: &str, from: &str, to: &str) -> Result<()> {
        let index = self.scratch_index()?;
        let files = index.add_all().await?;
        let (result, mut in_the_way) = self.carry(&files, from, to).await?;
        // Git would overwrite an ignored file, which no checkpoint holds.
        for added in self.changes(&files, &result).await?.iter().filter(|change| change.is_addition()) {
            if self.path.join(OsStr::from_bytes(&added.path)).symlink_metadata().is_ok_and(|it| !it.is_dir())
            {
                in_the_way.push(String::from_utf8_lossy(&added.path).into_owned());
            }
        }
        if !in_the_way.is_empty() {
            return Err(Error::refused(format!(
                "Later changes in {} are in the way: {}.",
                self.path.display(),
                listed(&in_the_way)
            ))
            .hint("Nothing was changed. Take those back first, or edit the files by hand.")
            .into());
        }
        self.checkpoint(name, &files, &self.head().await?).await?;
        let change = index.call(["read-tree", "-m", "-u", "--no-recurse-submodules", &files, &result]);
        change.writing(&self.admin).run("change the checkout's files").await.map(drop)
    }
}
