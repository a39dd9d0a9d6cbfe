//! States of a worktree in which a commit or a snapshot would miss some of its work.

use std::{fs, path::Path};

use agentboard_model::{Error, text::listed};

use crate::{Byproduct, Result, Worktree};

pub(crate) const GITLINK: &str = "160000";

impl Worktree {
    /// The branch's tip, if HEAD has left it and lacks some of its commits.
    pub async fn abandoned_tip(&self) -> Result<Option<String>> {
        let Some(tip) = self.repository.branch_tip(&self.branch).await? else { return Ok(None) };
        Ok((!self.repository.contains(&self.head().await?, &tip).await?).then_some(tip))
    }

    pub async fn refuse_stray_head(&self) -> Result<()> {
        if self.abandoned_tip().await?.is_none() {
            return Ok(());
        }
        let (path, branch) = (self.path.display(), &self.branch);
        Err(Error::refused(format!("{path} has left its branch {branch}, and lacks some of its commits."))
            .hint(format!("Bring the work back to {branch} there."))
            .into())
    }

    /// Refuses unless a snapshot can bring back all that it holds, but for large ignored files.
    pub async fn refuse_unsaveable(&self) -> Result<()> {
        let path = self.path.display();
        if self.is_rebasing() {
            return Err(Error::refused(format!(
                "A rebase is under way in {path}, which a snapshot cannot save."
            ))
            .hint("Finish it there, or end it with `git rebase --abort`.")
            .into());
        }
        let nested = self.keep_submodules(&self.work(&[]).await?).await?;
        if nested.is_empty() {
            return Ok(());
        }
        Err(Error::refused(format!(
            "{path} holds other repositories, with work that a snapshot cannot save: {}.",
            listed(&nested)
        ))
        .hint("Commit that in a submodule, or move or empty those folders first.")
        .into())
    }

    pub(crate) async fn refuse_unresolved_conflicts(&self) -> Result<()> {
        let path = self.path.display();
        if self.is_rebasing() {
            return Err(Error::refused(format!("A rebase is under way in {path}."))
                .hint("Finish or abort it.")
                .into());
        }
        let unmerged = self.unresolved().await?;
        if unmerged.is_empty() {
            return Ok(());
        }
        Err(Error::refused(format!("It has unresolved conflicts in {}.", listed(&unmerged)))
            .hint(format!("Resolve them in {path}."))
            .into())
    }

    /// For a folder that is a repository or a submodule, git commits a pointer and none of the files.
    pub async fn refuse_nested_repositories(&self, fork_point: &str, work: &str) -> Result<()> {
        let changes = self.changes(fork_point, work).await?;
        let added = changes.iter().filter(|change| change.is_addition() && change.new_mode == GITLINK);
        let added: Vec<_> = added.map(|change| String::from_utf8_lossy(&change.path)).collect();
        if !added.is_empty() && changes.iter().all(|change| change.path != b".gitmodules") {
            return Err(Error::refused(format!(
                "The work holds a git repository of its own, whose files would not land: {}.",
                listed(&added)
            ))
            .hint("Remove its .git folder, or add it as a submodule.")
            .into());
        }
        for (folder, _) in self.gitlinks(Path::new(""), work).await? {
            let is_filled =
                self.path.join(&folder).read_dir().is_ok_and(|mut entries| entries.next().is_some());
            if is_filled && !self.is_committed(&folder).await? {
                return Err(Error::refused(format!(
                    "The submodule {} has uncommitted files, which would not land.",
                    folder.display()
                ))
                .hint("Commit them in the submodule, or move them out of it.")
                .into());
            }
        }
        if changes.iter().any(|change| change.new_mode == GITLINK) {
            self.keep_submodules(work).await?;
        }
        Ok(())
    }

    /// An agent that may not write to `.git` cannot stage what it resolved, so the markers decide.
    pub async fn unresolved(&self) -> Result<Vec<String>> {
        Ok(self.unmerged().await?.into_iter().filter(|name| self.has_markers(name)).collect())
    }

    /// Of a merge that has just begun, the conflicts that no marker shows, as in a binary or a deleted file.
    pub async fn unmarked(&self) -> Result<Vec<String>> {
        Ok(self.unmerged().await?.into_iter().filter(|name| !self.has_markers(name)).collect())
    }

    fn has_markers(&self, file: &str) -> bool {
        let bytes = fs::read(self.path.join(file)).unwrap_or_default();
        bytes.split(|byte| *byte == b'\n').any(|line| line.starts_with(b"<<<<<<< "))
    }

    pub(crate) fn is_rebasing(&self) -> bool {
        self.operation() == Some("rebase")
    }

    pub async fn unmerged(&self) -> Result<Vec<String>> {
        let names = self
            .call(["diff-files", "-z", "--name-only", "--diff-filter=U"])
            .fields("look for conflicts")
            .await?;
        let mut names: Vec<String> =
            names.iter().map(|name| String::from_utf8_lossy(name).into_owned()).collect();
        names.dedup();
        Ok(names)
    }

    /// Whether its branch has all that it holds, but for ignored files and byproducts.
    pub async fn is_clean(&self, byproducts: &[Byproduct<'_>]) -> Result<bool> {
        let head = self.head().await?;
        Ok(self.merging().is_none()
            && self.repository.branch_tip(&self.branch).await?.as_ref() == Some(&head)
            && self.work(byproducts).await? == self.repository.tree_of(&head).await?)
    }
}
