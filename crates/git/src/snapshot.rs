//! Saving all that a workspace holds under a ref, and bringing it back.
//!
//! A snapshot is a commit of the files. Its parents are HEAD, a commit of the index, and the branch's tip
//! if HEAD has left it. During a merge, the index's commit has what is being merged as a second parent, and
//! the entries that are in conflict as its message.

use std::path::Path;

use agentboard_os::files::path_of;

use agentboard_model::Error;
use walkdir::WalkDir;

use crate::{Repository, Result, Worktree, include::ignored, work::Change};

/// An ignored file or folder is saved up to this size and count: `.env` is, `node_modules` is not.
const MAX_IGNORED_BYTES: u64 = 1 << 20;
const MAX_IGNORED_FILES: usize = 200;
/// For all ignored files together.
const MAX_IGNORED_TOTAL_BYTES: u64 = 32 << 20;

#[derive(Debug, Clone)]
pub struct Snapshot {
    pub commit: String,
    /// Ignored files and folders that were too large.
    pub left_out: Vec<String>,
}

impl Worktree {
    /// Saves it as `refs/agentboard/NAME`.
    pub async fn snapshot(&self, name: &str) -> Result<Snapshot> {
        let (repository, head) = (&self.repository, self.head().await?);
        let index = self.scratch_index()?;
        let conflicts = index.call(["-c", "core.quotePath=true", "ls-files", "--unmerged"]);
        let message = format!("Index\n\n{}", conflicts.text("look for conflicts").await?);
        let staged = self.private_commit_on(&head, &index.staged().await?, &message).await?;
        index.add_all().await?;

        let (mut room, mut small, mut left_out) = (MAX_IGNORED_TOTAL_BYTES, Vec::new(), Vec::new());
        for entry in &index.ignored().await? {
            match size_if_small(&self.path.join(path_of(entry))).filter(|size| *size <= room) {
                Some(size) => {
                    room -= size;
                    small.extend([entry, &b"\0"[..]].concat());
                }
                None => left_out.push(String::from_utf8_lossy(entry).into_owned()),
            }
        }
        if !small.is_empty() {
            index
                .call(["--literal-pathspecs", "add", "--force"])
                .paths(small)
                .run("save the ignored files")
                .await?;
        }
        let tip = repository.branch_tip(&self.branch).await?.unwrap_or(head.clone());
        let commit = repository.keep(name, &index.tree().await?, &staged, &head, &tip).await?;
        Ok(Snapshot { commit, left_out })
    }

    /// Gives it a snapshot's files and index.
    pub(crate) async fn put_back(&self, snapshot: &str) -> Result<()> {
        self.write(["read-tree", "--reset", "-u", snapshot]).run("restore the files").await?;
        let index = format!("{snapshot}^2");
        self.write(["read-tree", "--reset", &index]).run("restore the index").await?;
        let during_merge = self.call(["rev-list", "-1", "--no-commit-header", "--format=%P%n%b", &index]);
        let during_merge = during_merge.text("read the snapshot").await?;
        let (parents, conflicts) = during_merge.split_once('\n').unwrap_or((&during_merge, ""));
        if !conflicts.is_empty() {
            let restore = self.write(["update-index", "--index-info"]).input(format!("{conflicts}\n").into());
            restore.run("restore the conflicts").await?;
        }
        parents.split(' ').nth(1).map_or(Ok(()), |tip| self.record_merge(tip))
    }

    /// Gives it those of a snapshot's ignored files that it lacks.
    pub async fn put_back_ignored(&self, snapshot: &str) -> Result<()> {
        let added =
            self.changes(&format!("{snapshot}^1"), snapshot).await?.into_iter().filter(Change::is_addition);
        let files =
            ignored(self.call([""; 0]), added.flat_map(|it| it.path.into_iter().chain([0])).collect())
                .await?;
        if !files.is_empty() {
            let index = self.scratch_index()?;
            index.call(["read-tree", snapshot]).run("read the snapshot").await?;
            // It fails for a file that is there, which stays.
            index.call(["checkout-index", "--quiet", "-z", "--stdin"]).input(files).output().await?;
        }
        Ok(())
    }
}

impl Repository {
    /// The same for a branch whose worktree is gone. None when the branch is gone too.
    pub async fn snapshot_branch(&self, branch: &str, name: &str) -> Result<Option<Snapshot>> {
        let Some(tip) = self.branch_tip(branch).await? else { return Ok(None) };
        let tree = self.tree_of(&tip).await?;
        let index = self.private_commit(&tree, &[&tip], "Index").await?;
        Ok(Some(Snapshot { commit: self.keep(name, &tree, &index, &tip, &tip).await?, left_out: Vec::new() }))
    }

    /// Makes the branch and the worktree again, with the same commits, index and files.
    pub async fn restore(&self, snapshot: &str, path: &Path, branch: &str) -> Result<Worktree> {
        let (head, tip) = (format!("{snapshot}^1"), format!("{snapshot}^3"));
        let tip = self.call(["rev-parse", "--quiet", "--verify", &tip]).maybe("read the snapshot").await?;
        let saved = tip.as_ref().unwrap_or(&head);
        if let Some(present) = self.branch_tip(branch).await? {
            if !self.contains(saved, &present).await? {
                return Err(Error::refused(format!("The branch {branch} has moved on since."))
                    .hint(format!("The work is in commit {snapshot:.12}, for you to merge."))
                    .into());
            }
            self.reset_branch(branch, saved).await?;
        }
        let worktree = self.add_worktree(path, branch, saved).await?;
        if tip.is_some() {
            worktree.force_checkout(&["--detach", &head]).await?;
        }
        worktree.put_back(snapshot).await.map(|()| worktree)
    }

    async fn keep(&self, name: &str, files: &str, index: &str, head: &str, tip: &str) -> Result<String> {
        let parents = [head, index, tip];
        let commit =
            self.private_commit(files, &parents[..if tip == head { 2 } else { 3 }], "Snapshot").await?;
        self.write(["update-ref", &format!("refs/agentboard/{name}"), &commit])
            .run("save a snapshot")
            .await?;
        Ok(commit)
    }
}

/// None too for a folder with a repository in it, which git would not store.
fn size_if_small(path: &Path) -> Option<u64> {
    let mut total = 0;
    for (count, entry) in WalkDir::new(path).follow_root_links(false).into_iter().enumerate() {
        let entry = entry.ok()?;
        total += if entry.file_type().is_dir() { 0 } else { entry.metadata().ok()?.len() };
        if total > MAX_IGNORED_BYTES || count > MAX_IGNORED_FILES || entry.file_name() == ".git" {
            return None;
        }
    }
    Some(total)
}
