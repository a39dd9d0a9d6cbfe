//! What is kept in memory of every task, so that a question about all of them reads only the files that changed.
//!
//! It hears of our own writes at once, and of others' from whoever watches the folder. A list does not rely on
//! that, and looks at each file's stamp.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use agentboard_model::{
    Error, Progress, ProjectFile, Result, StatusDefinition, Subtask, TaskFields, TaskId, text::one_line,
    wikilinks,
};
use agentboard_os::files::Stamp;
use parking_lot::Mutex;

use crate::{Vault, body, damaged, frontmatter, names_in, read, task};

const MAX_QUESTION_CHARS: usize = 1000;
/// Fewer files than this are not worth a thread.
const FILES_PER_THREAD: usize = 500;

#[derive(Debug)]
pub struct IndexedTask {
    pub fields: TaskFields,
    /// What its needs-input flag asks.
    pub question: Option<String>,
    /// The notes that its description and comments link to.
    pub links: Vec<String>,
}

/// One project's tasks.
#[derive(Debug, Default)]
pub struct Index {
    /// As they were when the files were read.
    statuses: Vec<StatusDefinition>,
    files: HashMap<TaskId, (Option<Stamp>, Result<Arc<IndexedTask>>)>,
    misnamed: Vec<Error>,
}

#[derive(Debug, Default)]
pub struct Indexes {
    projects: Mutex<HashMap<String, Index>>,
    /// The projects whose every change has been reported since their folder was last looked through, with the
    /// tasks to read again. None while nobody reports changes.
    current: Mutex<Option<HashMap<String, HashSet<TaskId>>>>,
}

impl Index {
    pub fn get(&self, id: &TaskId) -> Option<&Arc<IndexedTask>> {
        self.files.get(id)?.1.as_ref().ok()
    }

    /// It has a file, which cannot be read.
    pub fn is_damaged(&self, id: &TaskId) -> bool {
        self.files.get(id).is_some_and(|(_, task)| task.is_err())
    }

    /// In no order.
    pub fn tasks(&self) -> impl Iterator<Item = &Arc<IndexedTask>> {
        self.files.values().filter_map(|(_, task)| task.as_ref().ok())
    }

    pub fn damaged(&self) -> Vec<Error> {
        let unread = self.files.values().filter_map(|(_, task)| task.as_ref().err());
        let mut damaged: Vec<Error> = unread.chain(&self.misnamed).cloned().collect();
        damaged.sort_by(|left, right| left.message.cmp(&right.message));
        damaged
    }

    pub fn highest_number(&self) -> u64 {
        self.files.keys().map(TaskId::number).max().unwrap_or(0)
    }

    /// In their order.
    pub fn subtasks(&self, project: &ProjectFile, parent: &TaskId) -> Vec<Subtask> {
        let mut children: Vec<&TaskFields> =
            self.tasks().map(|task| &task.fields).filter(|it| it.parent.as_ref() == Some(parent)).collect();
        children.sort_by(|a, b| a.order.total_cmp(&b.order).then(a.id.number().cmp(&b.id.number())));
        let subtask = |TaskFields { id, title, status, .. }: &TaskFields| Subtask {
            id: id.clone(),
            title: title.clone(),
            status: status.clone(),
            done: project.is_finished(status),
        };
        children.into_iter().map(subtask).collect()
    }

    /// Of each task that has subtasks.
    pub fn progress(&self, project: &ProjectFile) -> HashMap<TaskId, Progress> {
        let mut all: HashMap<TaskId, Progress> = HashMap::new();
        for TaskFields { parent, status, .. } in self.tasks().map(|task| &task.fields) {
            if let Some(parent) = parent {
                all.entry(parent.clone()).or_default().count(project.is_finished(status));
            }
        }
        all
    }

    /// Its subtasks at any depth. Files that were edited by hand may make a loop.
    pub fn descendants(&self, id: &TaskId) -> Vec<TaskId> {
        let mut children: HashMap<&TaskId, Vec<&TaskId>> = HashMap::new();
        for fields in self.tasks().map(|task| &task.fields).filter(|fields| fields.id != *id) {
            if let Some(parent) = &fields.parent {
                children.entry(parent).or_default().push(&fields.id);
            }
        }
        let (mut found, mut next) = (Vec::new(), vec![id]);
        while let Some(parent) = next.pop() {
            let own = children.remove(parent).unwrap_or_default();
            found.extend(own.iter().copied().cloned());
            next.extend(own);
        }
        found.sort_by_key(TaskId::number);
        found
    }
}

impl Vault {
    /// Says whether changes are being reported, and that any so far may have been missed.
    pub fn set_watched(&self, watched: bool) {
        *self.indexes.current.lock() = watched.then(HashMap::new);
    }

    /// Without a task, anything in the project may have changed.
    pub fn note_change(&self, slug: &str, task: Option<&TaskId>) {
        let mut current = self.indexes.current.lock();
        let Some(current) = current.as_mut() else { return };
        match (task, current.get_mut(slug)) {
            (Some(id), Some(changed)) => changed.extend([id.clone()]),
            _ => drop(current.remove(slug)),
        }
    }

    /// `look` must not call the vault.
    pub fn with_index<T>(&self, project: &ProjectFile, look: impl FnOnce(&Index) -> T) -> Result<T> {
        let mut projects = self.indexes.projects.lock();
        let index = projects.entry(project.slug.clone()).or_default();
        let changed = self
            .indexes
            .current
            .lock()
            .as_mut()
            .and_then(|it| it.insert(project.slug.clone(), HashSet::new()));
        if index.statuses != project.statuses {
            *index = Index { statuses: project.statuses.clone(), ..Index::default() };
        }
        let ids = match changed.filter(|_| !index.files.is_empty()) {
            Some(changed) => changed.into_iter().collect(),
            None => {
                self.look_through(project, index).inspect_err(|_| self.note_change(&project.slug, None))?
            }
        };
        self.read_again(project, &ids, index);
        Ok(look(index))
    }

    /// Forgets the files that are gone, and returns those that may have changed.
    fn look_through(&self, project: &ProjectFile, index: &mut Index) -> Result<Vec<TaskId>> {
        let (dir, mut known) = (self.tasks_dir(&project.slug), std::mem::take(&mut index.files));
        let (names, mut changed) = (names_in(&dir)?, Vec::new());
        index.misnamed.clear();
        for name in names {
            let Some(stem) = name.strip_suffix(".md") else { continue };
            let id = TaskId::from(stem);
            if id.parts().is_none() || id.as_str() != stem {
                // A copy that an editor or a syncing program has made may hold someone's work.
                let is_copy = id.as_str().starts_with(&format!("{}-", project.key));
                let cause = format!("a task's file is named like {}-12.md", project.key);
                index
                    .misnamed
                    .extend(is_copy.then(|| damaged(&dir.join(&name), &cause).hint("Rename or remove it.")));
                continue;
            }
            match known
                .remove(&id)
                .filter(|(stamp, _)| stamp.is_some() && *stamp == Stamp::of(&dir.join(&name)))
            {
                Some(file) => drop(index.files.insert(id, file)),
                None => changed.push(id),
            }
        }
        Ok(changed)
    }

    fn read_again(&self, project: &ProjectFile, ids: &[TaskId], index: &mut Index) {
        let read_one = |id: &TaskId| {
            let path = self.task_path(&project.slug, id)?;
            // The stamp first, so that a write in between is seen next time.
            let stamp = Stamp::of(&path);
            Some((stamp, read(&path, |text| indexed(project, id, text).map(Arc::new)).transpose()?))
        };
        let read_all = |ids: &[TaskId]| ids.iter().map(read_one).collect::<Vec<_>>();
        let files = if ids.len() <= FILES_PER_THREAD {
            read_all(ids)
        } else {
            let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(4));
            std::thread::scope(|scope| {
                let parts =
                    ids.chunks(ids.len().div_ceil(threads)).map(|part| scope.spawn(|| read_all(part)));
                parts
                    .collect::<Vec<_>>()
                    .into_iter()
                    .flat_map(|part| part.join().expect("it only reads"))
                    .collect()
            })
        };
        for (id, file) in ids.iter().zip(files) {
            match file {
                Some(file) => index.files.insert(id.clone(), file),
                None => index.files.remove(id),
            };
        }
    }
}

fn indexed(project: &ProjectFile, id: &TaskId, text: &str) -> Result<IndexedTask, String> {
    let fields = task::fields(project, id, text)?;
    if !fields.blocked && !text.contains("[[") {
        return Ok(IndexedTask { fields, question: None, links: Vec::new() });
    }
    let body = body::parse(&text[frontmatter::locate(text)?.1..]);
    let question = body.question().filter(|_| fields.blocked).map(|text| one_line(text, MAX_QUESTION_CHARS));
    let texts = [&body.description].into_iter().chain(body.comments.iter().map(|comment| &comment.text));
    Ok(IndexedTask { question, links: wikilinks(texts.map(String::as_str)), fields })
}
