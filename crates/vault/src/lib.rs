//! Projects, tasks, notes and templates as Markdown files.
//!
//! The files are the truth, and an edit changes only the bytes it must. Other programs may write the same files,
//! so every writer takes the same lock files as they do.

mod attachments;
mod bin;
mod body;
mod edit;
mod frontmatter;
mod index;
mod lock;
mod notes;
mod project;
mod sections;
mod structure;
mod task;
mod tasks;
mod templates;
#[cfg(test)]
mod tests;

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use agentboard_model::{Context, Error, ProjectFile, Result, StatusDefinition, TaskId, is_file_id};
use agentboard_os::files;
use agentboard_os::files::canonicalize;
pub use edit::Edit;
pub use frontmatter::description;
pub use index::{Index, IndexedTask};
use lock::LockFile;
pub use notes::NoteEdit;
pub use sections::Revision;
pub use task::TaskFile;
pub use tasks::Draft;

/// Of one file.
const MAX_BYTES: usize = 64 << 20;

#[derive(Debug, Clone)]
pub struct Vault {
    root: PathBuf,
    indexes: Arc<index::Indexes>,
}

/// What could be read, and why the rest could not. One damaged file hides no other.
#[derive(Debug)]
pub struct Listing<T> {
    pub items: Vec<T>,
    pub damaged: Vec<Error>,
}

impl<T> FromIterator<Result<Option<T>>> for Listing<T> {
    fn from_iter<I: IntoIterator<Item = Result<Option<T>>>>(results: I) -> Self {
        let mut listing = Self { items: Vec::new(), damaged: Vec::new() };
        for result in results {
            match result {
                Ok(item) => listing.items.extend(item),
                Err(error) => listing.damaged.push(error),
            }
        }
        listing
    }
}

impl Vault {
    pub fn open(root: &Path) -> Result<Self> {
        let action = format!("open the vault {}", root.display());
        files::create_private_dir(&root.join("projects")).context(&action)?;
        Ok(Self { root: canonicalize(root).context(action)?, indexes: Arc::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn projects_dir(&self) -> PathBuf {
        self.root.join("projects")
    }

    /// In order of slug.
    pub fn projects(&self) -> Result<Listing<ProjectFile>> {
        let mut slugs = names_in(&self.projects_dir())?;
        slugs.sort();
        Ok(slugs.iter().map(|slug| self.project(slug)).collect())
    }

    pub fn project(&self, slug: &str) -> Result<Option<ProjectFile>> {
        read(&self.project_path(slug), |text| project::parse(slug, text))
    }

    /// Never overwrites one.
    pub fn create_project(&self, project: &ProjectFile) -> Result<()> {
        let path = self.project_path(&project.slug);
        let tasks = self.tasks_dir(&project.slug);
        fs::create_dir_all(&tasks).context(format!("create {}", tasks.display()))?;
        let _lock = LockFile::take(&path)?;
        if path.exists() {
            return Err(Error::refused(format!("The vault already has a project `{}`.", project.slug)));
        }
        write(&path, &project::render(project))
    }

    /// Takes back a project that was just created. One that has a task stays.
    pub fn remove_empty_project(&self, slug: &str) {
        if fs::remove_dir(self.tasks_dir(slug)).is_ok() {
            let _ = fs::remove_file(self.project_path(slug));
            let _ = fs::remove_dir(self.projects_dir().join(slug));
        }
    }

    pub fn set_statuses(&self, slug: &str, statuses: &[StatusDefinition]) -> Result<()> {
        let path = self.project_path(slug);
        let _lock = LockFile::take(&path)?;
        read(&path, |text| project::with_statuses(text, statuses))?.map_or(Ok(()), |text| write(&path, &text))
    }

    fn project_path(&self, slug: &str) -> PathBuf {
        self.projects_dir().join(slug).join("project.md")
    }

    fn tasks_dir(&self, slug: &str) -> PathBuf {
        self.projects_dir().join(slug).join("tasks")
    }

    /// None for a malformed id, which could otherwise name a file outside the vault.
    fn task_path(&self, slug: &str, id: &TaskId) -> Option<PathBuf> {
        id.parts().map(|_| self.tasks_dir(slug).join(format!("{id}.md")))
    }
}

fn names_in(dir: &Path) -> Result<Vec<String>> {
    match fs::read_dir(dir) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        entries => {
            let entries = entries.context(format!("list {}", dir.display()))?;
            Ok(entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect())
        }
    }
}

fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<Option<T>> {
    match agentboard_os::files::read_within(path, MAX_BYTES) {
        // Text in UTF-16 that has no byte order mark passes for UTF-8.
        Ok(text) if text.contains("-\0-\0-") => Err(damaged(path, "it is not UTF-8 text")),
        Ok(text) => parse(&text).map(Some).map_err(|cause| damaged(path, &cause)),
        Err(error) => match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Ok(None),
            io::ErrorKind::InvalidData => Err(damaged(path, "it is not UTF-8 text")),
            io::ErrorKind::FileTooLarge => Err(damaged(path, &error.to_string())),
            _ => Err(error).context(format!("read {}", path.display())),
        },
    }
}

/// The Markdown files of a folder whose names are their ids, in order of name. Editors' own are passed over.
fn read_each<T>(dir: &Path, parse: fn(&str, &str) -> Result<T, String>) -> Result<Listing<T>> {
    let mut names = names_in(dir)?;
    names.sort();
    let ids = names
        .iter()
        .filter(|name| !name.starts_with(['.', '#', '~']))
        .filter_map(|it| it.strip_suffix(".md"));
    let read_one = |id: &str| match dir.join(format!("{id}.md")) {
        path if is_file_id(id) => read(&refuse_link(path)?, |text| parse(id, text)),
        path => Err(damaged(&path, "its name must be lower-case words joined by hyphens").hint("Rename it.")),
    };
    Ok(ids.map(read_one).collect())
}

/// A vault may come from anyone, and what is in a note or a template reaches a model.
fn refuse_link(path: PathBuf) -> Result<PathBuf> {
    if path.is_symlink() {
        Err(damaged(&path, "it is a symbolic link").hint("Put a copy in its place."))
    } else {
        Ok(path)
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    if text.len() > MAX_BYTES {
        return Err(Error::refused(format!("{} would grow past 64 MiB.", path.display()))
            .hint("Remove old versions or comments from it in an editor."));
    }
    files::write(path, text).context(format!("write {}", path.display()))
}

fn damaged(path: &Path, cause: &str) -> Error {
    Error::failed(format!("Could not read {}: {}.", path.display(), cause.trim_end_matches('.')))
        .hint("Correct the file in an editor.")
}
