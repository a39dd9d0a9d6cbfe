//! Work in the user's own checkout. Its index, HEAD and branches are never touched: a checkpoint is a commit
//! of its files that only a ref of ours points at.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use agentboard_model::{Error, text::listed};
use walkdir::{DirEntry, WalkDir};

use crate::{
    Repository, Result, Worktree,
    guards::GITLINK,
    runner::ended,
    work::{Change, ScratchIndex},
};

impl Repository {
    /// The checkout that it was opened at.
    pub async fn checkout(&self) -> Result<Worktree> {
        self.checkout_at(self.root()).await
    }

    pub(crate) async fn checkout_at(&self, path: &Path) -> Result<Worktree> {
        let admin =
            self.git.call(path, ["rev-parse", "--absolute-git-dir"]).text("open the checkout").await?;
        let mut repository = self.clone();
        // That setting is for the worktrees that we make.
        repository.skips_lfs = false;
        Ok(Worktree { repository, path: path.to_owned(), branch: String::new(), admin: admin.into() })
    }

    /// The tree that `files` become with the change from one version to another, and the files that have
    /// changed in the same places.
    pub async fn carry(&self, files: &str, from: &str, to: &str) -> Result<(String, Vec<String>)> {
        let commit = async |version: &str, parents: &[&str]| {
            self.private_commit(&format!("{version}^{{tree}}"), parents, "Version").await
        };
        let start = commit(from, &[]).await?;
        let (present, wanted) = (commit(files, &[&start]).await?, commit(to, &[&start]).await?);
        self.trial_merge(&present, &wanted).await
    }
}

impl Worktree {
    /// The files and folders that git ignores now.
    pub async fn ignored(&self) -> Result<Vec<String>> {
        let entries = self.scratch_index()?.ignored().await?;
        Ok(entries.iter().map(|entry| String::from_utf8_lossy(entry).into_owned()).collect())
    }

    /// Its files as a tree. What was `ignored` stays out even if an edit of `.gitignore` has let it in.
    pub async fn files_without(&self, ignored: &[String]) -> Result<String> {
        let index = self.scratch_index()?;
        index.add_all().await?;
        index.with_paths(["rm", "--cached", "-rqf", "--ignore-unmatch"], ignored).await
    }

    /// `tree`, with these paths as `source` has them.
    pub async fn mix(&self, tree: &str, source: &str, paths: &[String]) -> Result<String> {
        let index = self.scratch_index()?;
        index.call(["read-tree", tree]).run("read a checkpoint").await?;
        index.with_paths(["reset", "-q", source], paths).await
    }

    /// Commits `tree` on top of `parent`, and keeps it as `refs/agentboard/NAME`.
    pub async fn checkpoint(&self, name: &str, tree: &str, parent: &str) -> Result<String> {
        let commit = self.repository.private_commit(tree, &[parent], "Checkpoint").await?;
        let keep = self.repository.write(["update-ref", &format!("refs/agentboard/{name}"), &commit]);
        keep.run("save a checkpoint").await.map(|_| commit)
    }

    /// Refuses if `apply` would.
    pub async fn require_applicable(&self, from: &str, to: &str) -> Result<()> {
        let _rewriting = self.rewriting().await?;
        self.applied(&self.work(&[]).await?, from, to, false).await.map(drop)
    }

    /// Makes the change from one checkpoint to another in the files, after saving them under `name`. Other
    /// edits stay, or it is refused. Repeating it changes nothing.
    pub async fn apply(&self, name: &str, from: &str, to: &str, ignored: &[String]) -> Result<()> {
        match self.change_files(name, [from, to], ignored, false).await {
            Err(_) if self.has_been_applied(from, to).await? => Ok(()),
            changed => changed.map(drop),
        }
    }

    /// As all the files show that have not been edited in the same places since.
    async fn has_been_applied(&self, from: &str, to: &str) -> Result<bool> {
        let files = self.work(&[]).await?;
        let (result, conflicts) = self.repository.carry(&files, from, to).await?;
        let is_telling = |it: &Change| !conflicts.iter().any(|path| path.as_bytes() == it.path);
        Ok(self.changes(from, to).await?.iter().any(is_telling)
            && !self.changes(&files, &result).await?.iter().any(is_telling))
    }

    /// The same, but where other edits are in the same places both stay, as the conflicts of a merge. Returns those files.
    pub async fn merge_in(&self, name: &str, from: &str, to: &str) -> Result<Vec<String>> {
        let (result, conflicts) = self.change_files(name, [from, to], &[], true).await?;
        if !conflicts.is_empty() {
            let list = self.call([
                "--literal-pathspecs",
                "ls-tree",
                "-z",
                "--format=%(objectmode) %(objectname)%x09%(path)",
                &result,
            ]);
            let entries = list.arg("--").args(&conflicts).fields("list the conflicts").await?;
            // Each leaves the index, and comes back as one side of a conflict.
            let unmerged = entries.iter().map(|entry| String::from_utf8_lossy(entry)).filter_map(|entry| {
                let (object, path) = entry.split_once('\t')?;
                Some(format!("0 {}\t{path}\0{object} 2\t{path}\0", object.split_once(' ')?.1))
            });
            self.write(["update-index", "-z", "--index-info"])
                .input(String::from_iter(unmerged).into())
                .run("mark the conflicts")
                .await?;
        }
        Ok(conflicts)
    }

    async fn change_files(
        &self,
        name: &str,
        [from, to]: [&str; 2],
        ignored: &[String],
        may_conflict: bool,
    ) -> Result<(String, Vec<String>)> {
        let rewriting = self.rewriting().await?;
        let index = self.scratch_index()?;
        let files = index.add_all().await?;
        let (result, conflicts) = self.applied(&files, from, to, may_conflict).await?;
        self.checkpoint(name, &self.files_without(ignored).await?, &self.head().await?).await?;
        let change = index.call(["read-tree", "-m", "-u", "--no-recurse-submodules", &files, &result]);
        let action = "change the checkout's files";
        rewriting.move_files([&files, &result], change.writing(&self.admin), action).await?;
        Ok((result, conflicts))
    }

    async fn applied(
        &self,
        files: &str,
        from: &str,
        to: &str,
        may_conflict: bool,
    ) -> Result<(String, Vec<String>)> {
        let (result, conflicts) = self.repository.carry(files, from, to).await?;
        let mut in_the_way = if may_conflict { Vec::new() } else { conflicts.clone() };
        // Git would overwrite an ignored file or folder, which no checkpoint holds.
        let changes = self.changes(files, &result).await?;
        let removed = HashSet::<PathBuf>::from_iter(
            changes.iter().filter(|it| it.is_removal()).map(|it| self.file(&it.path)),
        );
        for added in changes.iter().filter(|change| change.is_addition()) {
            let place = self.file(&added.path);
            let above = place.ancestors().skip(1).take_while(|it| *it != self.path).map(Path::to_owned);
            // A submodule's folder is left as it is.
            let depth = if added.new_mode == GITLINK { 0 } else { usize::MAX };
            let within = WalkDir::new(&place)
                .max_depth(depth)
                .follow_root_links(false)
                .into_iter()
                .flatten()
                .map(DirEntry::into_path);
            let is_lost = |path: PathBuf| {
                path.symlink_metadata().is_ok_and(|it| !it.is_dir()) && !removed.contains(&path)
            };
            if above.chain(within).any(is_lost) {
                in_the_way.push(String::from_utf8_lossy(&added.path).into_owned());
            }
        }
        if in_the_way.is_empty() {
            return Ok((result, conflicts));
        }
        Err(Error::refused(format!(
            "Later changes in {} are in the way: {}.",
            self.path.display(),
            listed(&in_the_way)
        ))
        .hint("Nothing was changed. Take those back first, or edit the files by hand.")
        .into())
    }
}

impl ScratchIndex<'_> {
    /// Runs a command on these paths, if there are any, and returns the tree.
    async fn with_paths<const N: usize>(&self, command: [&str; N], paths: &[String]) -> Result<String> {
        if !paths.is_empty() {
            self.call(["--literal-pathspecs"])
                .args(command)
                .paths(ended(paths))
                .run("make a checkpoint")
                .await?;
        }
        self.tree().await
    }
}
