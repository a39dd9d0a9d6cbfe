//! The folders in which work may be done, if the settings name any.

use std::{
    fs,
    path::{Path, PathBuf},
};

use agentboard_model::{Error, ErrorKind, Result, text::listed};

use super::Projects;
use crate::folders::existing_folder;

impl Projects {
    /// Their real paths. Empty allows all.
    pub(crate) fn roots(&self) -> Vec<PathBuf> {
        let real = |root: &PathBuf| {
            let root = self.machine.home.resolve(root);
            fs::canonicalize(&root).unwrap_or(root)
        };
        self.machine.settings().allowed_roots.iter().map(real).collect()
    }

    /// The real path of a folder that a person named, if work may be done there.
    pub(crate) fn allowed_folder(&self, path: &Path) -> Result<PathBuf> {
        let real = existing_folder(path)?;
        self.require_allowed(&real).map(|()| real)
    }

    /// `real` has no symbolic link in it. Our own worktrees are always allowed.
    pub(crate) fn require_allowed(&self, real: &Path) -> Result<()> {
        let (roots, settings) = (self.roots(), self.machine.settings());
        let ours = settings.projects.keys().flat_map(|slug| self.worktree_homes(slug));
        let mut all = roots
            .iter()
            .cloned()
            .chain(ours)
            .chain([self.machine.home.worktrees(), self.machine.home.guests()]);
        if roots.is_empty() || all.any(|root| real.starts_with(root)) {
            return Ok(());
        }
        let roots = listed(&Vec::from_iter(roots.iter().map(|root| root.display())));
        Err(Error::new(ErrorKind::Forbidden, format!("{} is outside the allowed folders.", real.display()))
            .hint(format!("Choose one inside {roots}, or add to `allowed_roots` in config.toml.")))
    }
}
