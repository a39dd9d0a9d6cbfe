//! Giving a new worktree another checkout's uncommitted work. That checkout is only read.

use agentboard_model::{Error, text::listed};

use crate::{Result, Worktree};

/// What git leaves in its folder while each of these is under way.
const OPERATIONS: [(&str, &str); 7] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
    ("sequencer", "cherry-pick"),
    ("BISECT_LOG", "bisect"),
];

/// A checkout's state at one moment.
pub struct Uncommitted {
    pub head: String,
    staged: String,
    files: String,
    /// Added with `--intent-to-add`. A NUL ends each.
    intended: Vec<u8>,
    status: Vec<Vec<u8>>,
}

impl Worktree {
    pub async fn read_uncommitted(&self) -> Result<Uncommitted> {
        let (path, unmerged) = (self.path.display(), self.unmerged().await?);
        if let Some(operation) = self.operation() {
            let ending = if operation == "bisect" { "reset" } else { "--abort" };
            return Err(Error::refused(format!(
                "A {operation} is under way in {path}, and cannot be copied."
            ))
            .hint(format!("Finish it, or end it with `git {operation} {ending}`."))
            .into());
        } else if !unmerged.is_empty() {
            return Err(Error::refused(format!("{path} has conflicts in {}.", listed(&unmerged)))
                .hint("Resolve and stage them first.")
                .into());
        }
        let index = self.scratch_index()?;
        let intended = index.call(["diff-files", "-z", "--name-only", "--diff-filter=A"]);
        Ok(Uncommitted {
            head: self.head().await?,
            intended: intended.run("read the index").await?.stdout,
            staged: index.tree().await?,
            files: index.add_all().await?,
            status: self.status().await?,
        })
    }

    /// For a new worktree at the same commit. Returns what differs even so, such as a repository inside.
    pub async fn take_uncommitted(&self, work: &Uncommitted) -> Result<Vec<String>> {
        self.write(["read-tree", "--reset", "-u", &work.files]).run("copy the files").await?;
        self.write(["read-tree", "--reset", &work.staged]).run("copy the index").await?;
        if !work.intended.is_empty() {
            let add = ["add", "--force", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"];
            let add = self.call(["--literal-pathspecs"]).args(add).input(work.intended.clone());
            add.run("copy the index").await?;
        }
        let own: std::collections::HashSet<_> = self.status().await?.into_iter().collect();
        let lacking = work.status.iter().filter(|entry| !own.contains(*entry));
        Ok(lacking.filter_map(|entry| Some(String::from_utf8_lossy(entry.get(3..)?).into())).collect())
    }

    /// The command of git's that a person is in the middle of.
    pub(crate) fn operation(&self) -> Option<&'static str> {
        OPERATIONS.iter().find(|(sign, _)| self.admin.join(sign).exists()).map(|(_, operation)| *operation)
    }

    async fn status(&self) -> Result<Vec<Vec<u8>>> {
        let status = self.call(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"]);
        status.fields("list the uncommitted changes").await
    }
}
