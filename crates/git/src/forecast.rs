//! Telling in advance where work that is under way will conflict.

use std::{collections::HashSet, path::PathBuf};

use crate::{Base, Byproduct, Repository, Result, Worktree};

/// A branch's own work.
#[derive(Debug, Clone)]
pub struct Work {
    pub commit: String,
    pub fork_point: String,
    pub files: HashSet<String>,
}

impl Worktree {
    /// A private commit of all that it holds, as its next real one would be.
    pub async fn as_commit(&self, byproducts: &[Byproduct<'_>]) -> Result<String> {
        let (head, tree) = (self.head().await?, self.work(byproducts).await?);
        self.private_commit_on(&head, &tree, "Work").await
    }
}

impl Repository {
    pub async fn work_at(&self, commit: String, base: &Base) -> Result<Work> {
        let fork_point = self.fork_point(&commit, base).await?;
        let files = self.changed_files(&fork_point, &commit).await?.into_iter().collect();
        Ok(Work { commit, fork_point, files })
    }

    /// For each pair of commits, the files in which they conflict. One git process tries them all.
    pub async fn conflicts_of(&self, pairs: &[(&str, &str)]) -> Result<Vec<Vec<String>>> {
        if pairs.is_empty() {
            return Ok(Vec::new());
        }
        let lines: String = pairs.iter().map(|(one, other)| format!("{one} {other}\n")).collect();
        let merges = self.call(["merge-tree", "--stdin", "--name-only", "--no-messages"]).input(lines.into());
        let output = merges.text("try the merges").await?;
        // Each is a status, a tree and the files.
        let files = |merge: &str| merge.split('\0').skip(2).map(str::to_owned).collect();
        Ok(output.split_terminator("\0\0").map(files).collect())
    }

    /// The file that changes when a branch moves.
    pub fn file_of(&self, branch: &str) -> PathBuf {
        let tables = self.common.join("reftable/tables.list");
        if tables.exists() { tables } else { self.common.join("refs/heads").join(branch) }
    }
}
