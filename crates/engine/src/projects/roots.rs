//! The folders in which work may be done, if the settings name any.

use std::path::{Path, PathBuf};

use agentboard_model::{Error, ErrorKind, Result, text::listed};
use agentboard_os::files::canonicalize;

use super::Projects;
use crate::folders::existing_folder;

impl Projects {
    /// Their real paths. Empty allows all.
    pub(crate) fn roots(&self) -> Vec<PathBuf> {
        let real = |root: &PathBuf| {
            let root = self.machine.home.resolve(root);
            canonicalize(&root).unwrap_or(root)
        };
        self.machine.settings().allowed_roots.iter().map(real).collect()
    }

    /// The real path of a folder that a person named, if work may be done there.
    pub(crate) fn allowed_folder(&self, path: &Path) -> Result<PathBuf> {
        let real = existing_folder(path)?;
        self.require_allowed(&real).map(|()| real)
    }

    /// `real` has no symbolic link in it. Our own worktrees and folders are always allowed.
    pub(crate) fn require_allowed(&self, real: &Path) -> Result<()> {
        let (roots, settings, home) = (self.roots(), self.machine.settings(), &self.machine.home);
        let ours = settings.projects.keys().flat_map(|slug| self.worktree_homes(slug));
        let mut all = roots.iter().cloned().chain(ours).chain([
            home.worktrees(),
            home.guests(),
            home.empty(),
            home.conductors(),
        ]);
        if roots.is_empty() || all.any(|root| real.starts_with(root)) {
            return Ok(());
        }
        let roots = listed(&Vec::from_iter(roots.iter().map(|root| root.display())));
        Err(Error::new(ErrorKind::Forbidden, format!("{} is outside the allowed folders.", real.display()))
            .hint(format!("Choose one inside {roots}, or add to `allowed_roots` in config.toml.")))
    }
}
