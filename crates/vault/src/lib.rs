//! Projects and tasks as Markdown files.
//!
//! The files are the truth: each is read on every use, and an edit changes only the bytes it must. Other programs
//! may write the same files, so every writer takes the same lock files as they do.

mod attachments;
mod body;
mod edit;
mod frontmatter;
mod lock;
mod memo;
mod project;
mod structure;
mod task;
#[cfg(test)]
mod tests;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use agentboard_model::{Context, Error, ProjectFile, Result, TaskFields, TaskId};
use agentboard_os::files;
pub use edit::{Description, Edit};
use lock::LockFile;
use memo::Memo;
pub use task::TaskFile;

#[derive(Debug, Clone)]
pub struct Vault {
    root: PathBuf,
    memo: Memo,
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
        Ok(Self { root: fs::canonicalize(root).context(action)?, memo: Memo::default() })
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

    /// In order of number, without their bodies.
    pub fn tasks(&self, project: &ProjectFile) -> Result<Listing<TaskFields>> {
        Ok(self.task_ids(&project.slug)?.iter().map(|id| self.task_fields(project, id)).collect())
    }

    /// The tasks whose title, description and comments between them have all these lower-case words.
    pub fn search(&self, project: &ProjectFile, words: &[String]) -> Result<Vec<TaskId>> {
        let has_all = |text: &str| {
            let text = text.to_lowercase();
            words.iter().all(|word| text.contains(word))
        };
        let matches = |id: &TaskId| {
            // Most files are ruled out without being parsed.
            let text =
                fs::read_to_string(self.task_path(&project.slug, id)?).ok().filter(|text| has_all(text))?;
            let TaskFile { fields, body } = task::parse(project, id, &text).ok()?;
            let comments = body.comments.into_iter().map(|comment| comment.text);
            Some(has_all(
                &[fields.title, body.description].into_iter().chain(comments).collect::<Vec<_>>().join("\n"),
            ))
        };
        Ok(self.task_ids(&project.slug)?.into_iter().filter(|id| matches(id) == Some(true)).collect())
    }

    pub fn task_fields(&self, project: &ProjectFile, id: &TaskId) -> Result<Option<TaskFields>> {
        match self.task_path(&project.slug, id) {
            Some(path) => read(&path, |text| task::fields(project, id, self.memo.parse(&path, text)?)),
            None => Ok(None),
        }
    }

    pub fn task(&self, project: &ProjectFile, id: &TaskId) -> Result<Option<TaskFile>> {
        match self.task_path(&project.slug, id) {
            Some(path) => read(&path, |text| task::parse(project, id, text)),
            None => Ok(None),
        }
    }

    pub fn highest_task_number(&self, project: &ProjectFile) -> Result<u64> {
        Ok(self.task_ids(&project.slug)?.last().and_then(TaskId::parts).map_or(0, |(_, number)| number))
    }

    /// Gives the task the first free number above `floor`, and writes it.
    pub fn create_task(
        &self,
        project: &ProjectFile,
        floor: u64,
        mut fields: TaskFields,
        description: &str,
        author: &str,
    ) -> Result<TaskFile> {
        let dir = self.tasks_dir(&project.slug);
        fs::create_dir_all(&dir).context(format!("create {}", dir.display()))?;
        let _lock = LockFile::take(&dir)?;
        let is_taken = |number: &u64| {
            self.task_path(&project.slug, &TaskId::new(&project.key, *number))
                .is_some_and(|path| path.exists())
        };
        let number = (floor.saturating_add(1)..u64::MAX).find(|number| !is_taken(number));
        let number =
            number.ok_or_else(|| Error::refused(format!("{} has no task number left.", dir.display())))?;
        (fields.id, fields.order) = (TaskId::new(&project.key, number), number as f64 * 10.0);
        let path = self.task_path(&project.slug, &fields.id).ok_or_else(|| {
            Error::refused(format!("The key `{}` cannot start a task id.", project.key))
                .hint(format!("Use only A-Z and 0-9 in {}.", self.project_path(&project.slug).display()))
        })?;
        let text = task::render(&fields, description, author);
        let file = task::parse(project, &fields.id, &text).map_err(|cause| damaged(&path, &cause))?;
        write(&path, &text).map(|()| file)
    }

    /// Takes back a task that was just created.
    pub fn remove_task(&self, project: &ProjectFile, id: &TaskId) {
        if let Some(path) = self.task_path(&project.slug, id) {
            let _ = fs::remove_file(path);
        }
    }

    /// Applies an edit, which may be repeated without effect. None when there is no such task.
    pub fn edit_task(&self, project: &ProjectFile, id: &TaskId, edit: &Edit) -> Result<Option<TaskFile>> {
        self.edit_task_within(project, id, edit, lock::PATIENCE)
    }

    /// The same, waiting only so long for another writer.
    pub fn edit_task_within(
        &self,
        project: &ProjectFile,
        id: &TaskId,
        edit: &Edit,
        patience: std::time::Duration,
    ) -> Result<Option<TaskFile>> {
        let Some(path) = self.task_path(&project.slug, id).filter(|path| path.exists()) else {
            return Ok(None);
        };
        let _lock = LockFile::take_within(&path, patience)?;
        let edited = read(&path, |old| {
            let new = edit::apply(project, id, old, edit)?;
            Ok((task::parse(project, id, &new)?, (new != old).then_some(new)))
        })?;
        let Some((file, changed)) = edited else { return Ok(None) };
        changed.map_or(Ok(()), |text| write(&path, &text))?;
        Ok(Some(file))
    }

    fn task_ids(&self, slug: &str) -> Result<Vec<TaskId>> {
        let names = names_in(&self.tasks_dir(slug))?;
        let ids = names.iter().filter_map(|name| name.strip_suffix(".md")).map(TaskId::from);
        let mut ids: Vec<TaskId> = ids.filter(|id| id.parts().is_some()).collect();
        ids.sort_by_cached_key(|id| id.parts().map(|(_, number)| number));
        Ok(ids)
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
    match fs::read_to_string(path) {
        Ok(text) => parse(&text).map(Some).map_err(|cause| damaged(path, &cause)),
        Err(error) => match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Ok(None),
            io::ErrorKind::InvalidData => Err(damaged(path, "it is not UTF-8 text")),
            _ => Err(error).context(format!("read {}", path.display())),
        },
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    files::write(path, text).context(format!("write {}", path.display()))
}

fn damaged(path: &Path, cause: &str) -> Error {
    Error::failed(format!("Could not read {}: {}.", path.display(), cause.trim_end_matches('.')))
        .hint("Correct the file in an editor.")
}
