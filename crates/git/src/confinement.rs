//! Files that a sandbox writes. Git runs outside it, so it must run nothing that is among them: no hook, which
//! might run the project's code, and nothing in a repository that was made there.

use std::{
    fs,
    path::{Path, PathBuf},
};

use agentboard_model::Context;

use crate::{Result, Worktree, guards::GITLINK};

/// In a worktree's own part of `.git`, which no sandbox may write. It lists the submodules that none may either.
const MARK: &str = "agentboard-sandboxed";

pub(crate) const NO_HOOKS: [&str; 2] = ["-c", "core.hooksPath=/dev/null"];

impl Worktree {
    /// Notes that a sandbox is about to have it. Returns all that git reads there and may run, which must stay as it is.
    pub async fn confine(&self) -> Result<Vec<PathBuf>> {
        let entries = self.call(["ls-files", "-z", "--stage"]).fields("list the submodules").await?;
        let submodule = |entry: &Vec<u8>| {
            Some(
                String::from_utf8_lossy(entry.strip_prefix(GITLINK.as_bytes())?)
                    .split_once('\t')?
                    .1
                    .to_owned(),
            )
        };
        let submodules = Vec::from_iter(entries.iter().filter_map(submodule));
        if self.admin != self.repository.common {
            fs::write(self.admin.join(MARK), submodules.join("\0")).context("mark the worktree")?;
        }
        let mut kept = Vec::from_iter(submodules.iter().map(|folder| self.path.join(folder)));
        let ask = self.call_as_configured(["rev-parse", "--path-format=absolute", "--git-path", "hooks"]);
        let hooks = PathBuf::from(ask.text("find the hooks").await?);
        // Those of a linked worktree are never run. A hook manager keeps what they call in the folder around them.
        if let Some(top) = hooks.strip_prefix(&self.path).ok().and_then(|within| within.iter().next())
            && self.admin == self.repository.common
        {
            let _ = fs::create_dir(self.path.join(top));
            kept.push(self.path.join(top));
        }
        let origins = self
            .call(["config", "--list", "--name-only", "--show-origin", "-z"])
            .fields("read git's settings")
            .await?;
        let files = origins.iter().filter_map(|origin| origin.strip_prefix(b"file:"));
        kept.extend(
            files.filter_map(|file| self.path.join(&*String::from_utf8_lossy(file)).canonicalize().ok()),
        );
        Ok(kept.into_iter().chain([self.path.join(".git")]).collect())
    }

    /// All of the repository but its checkouts.
    pub fn history(&self) -> &Path {
        &self.repository.common
    }

    pub(crate) fn is_sandboxed(&self) -> bool {
        self.repository.is_sandboxed || self.admin.join(MARK).exists()
    }

    /// Whether git may be run in the repository that this folder holds.
    pub(crate) fn may_enter(&self, folder: &Path) -> bool {
        let listed = fs::read_to_string(self.admin.join(MARK));
        listed
            .ok()
            .is_none_or(|listed| listed.split_terminator('\0').any(|submodule| folder.starts_with(submodule)))
    }
}
