//! Reading, making and editing tasks.

use std::{fs, sync::Arc, time::Duration};

use agentboard_model::{Context, Error, ProjectFile, Result, TaskFields, TaskId, search::Words};

use crate::{
    Edit, IndexedTask, Listing, TaskFile, Vault, body, damaged, edit, frontmatter,
    lock::{self, LockFile},
    read, task, write,
};

/// The list of subtasks is only for readers of the file, so it is not worth a long wait.
const PARENT_PATIENCE: Duration = Duration::from_millis(500);

/// A task that is yet to be written.
pub struct Draft<'a> {
    pub fields: TaskFields,
    /// Without it, it goes last.
    pub order: Option<f64>,
    pub description: &'a str,
    pub author: &'a str,
}

impl Vault {
    /// In order of number.
    pub fn tasks(&self, project: &ProjectFile) -> Result<Listing<Arc<IndexedTask>>> {
        self.note_change(&project.slug, None);
        let mut listing = self.with_index(project, |index| Listing {
            items: index.tasks().cloned().collect(),
            damaged: index.damaged(),
        })?;
        listing.items.sort_by_cached_key(|task| (task.fields.id.number(), task.fields.id.clone()));
        Ok(listing)
    }

    pub fn task(&self, project: &ProjectFile, id: &TaskId) -> Result<Option<TaskFile>> {
        match self.task_path(&project.slug, id) {
            Some(path) => {
                LockFile::around_if_needed(&path, || read(&path, |text| task::parse(project, id, text)))
            }
            None => Ok(None),
        }
    }

    /// The tasks whose id, title, description and comments between them have all the words, each with the last two.
    pub fn search_tasks(
        &self,
        project: &ProjectFile,
        words: &Words,
    ) -> Result<Vec<(Arc<IndexedTask>, String)>> {
        let found = |task: Arc<IndexedTask>| {
            let TaskFields { id, title, .. } = &task.fields;
            let text = fs::read_to_string(self.task_path(&project.slug, id)?).ok()?;
            // Most files are ruled out without being parsed.
            let body =
                words.are_in(&format!("{id} {title} {text}")).then(|| frontmatter::locate(&text))?.ok()?.1;
            let body = body::parse(&text[body..]);
            let comments = body.comments.into_iter().map(|comment| comment.text);
            let text = [body.description].into_iter().chain(comments).collect::<Vec<_>>().join("\n");
            let snippet = words.are_in(&format!("{id} {title} {text}")).then(|| words.snippet(&text))?;
            Some((task, snippet))
        };
        Ok(self.tasks(project)?.items.into_iter().filter_map(found).collect())
    }

    /// Gives the task the first free number above `floor` and above every other task's, and writes it.
    pub fn create_task(&self, project: &ProjectFile, floor: u64, draft: Draft) -> Result<TaskFile> {
        let Draft { mut fields, order, description, author } = draft;
        let dir = self.tasks_dir(&project.slug);
        fs::create_dir_all(&dir).context(format!("create {}", dir.display()))?;
        let lock = LockFile::take(&dir)?;
        let highest = self.with_index(project, |index| index.highest_number())?;
        let floor = floor.max(highest).max(self.highest_binned_number(&project.slug));
        let is_taken = |number: &u64| {
            self.task_path(&project.slug, &TaskId::new(&project.key, *number))
                .is_some_and(|path| path.exists())
        };
        let number = (floor.saturating_add(1)..u64::MAX).find(|number| !is_taken(number));
        let number =
            number.ok_or_else(|| Error::refused(format!("{} has no task number left.", dir.display())))?;
        (fields.id, fields.order) =
            (TaskId::new(&project.key, number), order.unwrap_or(number as f64 * 10.0));
        let path = self.task_path(&project.slug, &fields.id).ok_or_else(|| {
            Error::refused(format!("The key `{}` cannot start a task id.", project.key))
                .hint(format!("Use only A-Z and 0-9 in {}.", self.project_path(&project.slug).display()))
        })?;
        let text = task::render(&fields, description, author);
        let file = task::parse(project, &fields.id, &text).map_err(|cause| damaged(&path, &cause))?;
        write(&path, &text)?;
        self.note_change(&project.slug, Some(&fields.id));
        drop(lock);
        self.list_subtasks(project, fields.parent.as_ref());
        Ok(file)
    }

    /// Takes back a task that was just created.
    pub fn remove_task(&self, project: &ProjectFile, fields: &TaskFields) {
        let _ = self.task_path(&project.slug, &fields.id).map(fs::remove_file);
        self.note_change(&project.slug, Some(&fields.id));
        self.list_subtasks(project, fields.parent.as_ref());
    }

    /// Applies the edit that `decide` makes for the task as it is under its lock. An edit may be repeated without
    /// effect. None when there is no such task.
    pub fn edit_task(
        &self,
        project: &ProjectFile,
        id: &TaskId,
        decide: impl FnOnce(&TaskFile) -> Result<Edit>,
    ) -> Result<Option<TaskFile>> {
        self.edit_task_within(project, id, lock::PATIENCE, decide)
    }

    /// The same, waiting only so long for another writer.
    pub fn edit_task_within(
        &self,
        project: &ProjectFile,
        id: &TaskId,
        patience: Duration,
        decide: impl FnOnce(&TaskFile) -> Result<Edit>,
    ) -> Result<Option<TaskFile>> {
        let Some(path) = self.task_path(&project.slug, id).filter(|path| path.exists()) else {
            return Ok(None);
        };
        let lock = LockFile::take_within(&path, patience)?;
        let Some((old, text)) = read(&path, |text| Ok((task::parse(project, id, text)?, text.to_owned())))?
        else {
            return Ok(None);
        };
        let edited =
            edit::apply(project, id, &text, &decide(&old)?).map_err(|cause| damaged(&path, &cause))?;
        let new = task::parse(project, id, &edited).map_err(|cause| damaged(&path, &cause))?;
        if edited != text {
            write(&path, &edited)?;
        }
        self.note_change(&project.slug, Some(id));
        drop(lock);
        let listed = |it: &TaskFields| (it.title.clone(), it.status.clone(), it.order, it.parent.clone());
        if listed(&old.fields) != listed(&new.fields) {
            self.list_subtasks(project, new.fields.parent.as_ref());
            self.list_subtasks(
                project,
                old.fields.parent.as_ref().filter(|_| old.fields.parent != new.fields.parent),
            );
        }
        Ok(Some(new))
    }

    /// The list is never read back, so a parent that cannot be written fails nothing.
    pub(crate) fn list_subtasks(&self, project: &ProjectFile, parent: Option<&TaskId>) -> Option<()> {
        let (parent, path) = (parent?, self.task_path(&project.slug, parent?)?);
        let _lock = LockFile::take_within(&path, PARENT_PATIENCE).ok()?;
        let subtasks = self.with_index(project, |index| index.subtasks(project, parent)).ok()?;
        let text =
            fs::read_to_string(&path).ok().filter(|text| task::fields(project, parent, text).is_ok())?;
        let (head, body) = text.split_at(frontmatter::locate(&text).ok()?.1);
        let listed = Some(body::list_subtasks(body, &subtasks)).filter(|listed| listed != body)?;
        write(&path, &(frontmatter::ended(head) + &listed)).ok()
    }
}
