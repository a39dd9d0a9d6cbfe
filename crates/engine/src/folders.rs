//! Browsing this machine's folders, to pick a repository or a place for a session.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use agentboard_config::expand_tilde;
use agentboard_model::{Context, Error, Folder, FolderListing, Result};
use agentboard_os::files::canonicalize;
use tokio::task::block_in_place;

use crate::{Events, Machine, Projects};

const MAX_FOLDERS: usize = 2000;
const MAX_RECENT: usize = 8;

pub struct Folders {
    machine: Arc<Machine>,
    events: Events,
    projects: Projects,
}

impl Folders {
    pub(crate) fn new(machine: Arc<Machine>, events: Events, projects: Projects) -> Self {
        Self { machine, events, projects }
    }

    /// Without a path, the first allowed folder, or else the user's home. It shows those, and the way to them.
    pub async fn list(&self, path: Option<&Path>) -> Result<FolderListing> {
        let roots = self.projects.roots();
        let path = existing_folder(path.or(roots.first().map(PathBuf::as_path)).unwrap_or(Path::new("~")))?;
        let require_shown = |real: &Path| match roots.iter().any(|root| root.starts_with(real)) {
            true => Ok(()),
            false => self.projects.require_allowed(real),
        };
        require_shown(&path)?;
        let entries = fs::read_dir(&path).context(format!("look into {}", path.display()))?;
        let is_shown = |name: &str| !name.starts_with('.');
        let shown = entries.flatten().filter(|entry| entry.file_name().to_str().is_some_and(is_shown));
        let mut paths: Vec<PathBuf> =
            block_in_place(|| shown.map(|entry| entry.path()).filter(|it| it.is_dir()).collect());
        paths.retain(|path| {
            roots.is_empty() || canonicalize(path).is_ok_and(|real| require_shown(&real).is_ok())
        });
        paths.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
        Ok(FolderListing {
            parent: path.parent().map(Path::to_owned),
            more: paths.len() > MAX_FOLDERS,
            folders: paths.into_iter().take(MAX_FOLDERS).map(folder).collect(),
            recent: self.recent().await?,
            folder: folder(path),
        })
    }

    async fn recent(&self) -> Result<Vec<Folder>> {
        let sessions = self.events.journal.latest_sessions().await?.into_iter();
        let mut used: Vec<_> = sessions.map(|session| (session.created, session.dir)).collect();
        for project in self.projects.vault.projects()?.items {
            let path = self.projects.path(&project.slug);
            let places = path.iter().flat_map(|path| path.ancestors().take(2));
            used.extend(places.map(|place| (project.created, place.to_owned())));
        }
        used.sort_by_key(|(time, _)| std::cmp::Reverse(*time));
        let mut recent = Vec::new();
        for (_, path) in used {
            let is_usable = path.is_dir() && self.projects.require_allowed(&path).is_ok();
            if is_usable && !path.starts_with(self.machine.home.root()) && !recent.contains(&path) {
                recent.push(path);
            }
        }
        Ok(recent.into_iter().take(MAX_RECENT).map(folder).collect())
    }
}

/// The real path of a folder that a person named. It may start with `~`.
pub(crate) fn existing_folder(path: &Path) -> Result<PathBuf> {
    let path = expand_tilde(path);
    let real = canonicalize(&path).ok().filter(|real| path.is_absolute() && real.is_dir());
    real.filter(|real| real.to_str().is_some()).ok_or_else(|| {
        Error::refused(format!("There is no folder {}.", path.display()))
            .hint("Give the whole path of one that exists.")
    })
}

fn folder(path: PathBuf) -> Folder {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    Folder { name, is_repository: path.join(".git").exists(), path }
}
