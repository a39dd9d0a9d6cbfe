//! Hearing of changes in worktrees and targets. Only folders that git does not ignore are watched, since one
//! `node_modules` could use up all the watches that the system allows.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use agentboard_journal::RunRecord;
use agentboard_model::RunId;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _, event::RemoveKind};
use parking_lot::Mutex;
use tokio::{sync::Notify, task::block_in_place};

use super::{Target, target_of};

/// In one worktree.
const MAX_FOLDERS: usize = 1000;

#[derive(Default)]
pub struct Watcher {
    /// Made on first need.
    inner: Option<RecommendedWatcher>,
    heard: Arc<Heard>,
    /// Each run's folders, its worktree first. None are watched of one that has too many.
    worktrees: HashMap<RunId, Vec<PathBuf>>,
    /// The runs whose folders are still those that are listed.
    listed: HashSet<RunId>,
    /// The file that changes when it moves.
    targets: HashMap<Target, PathBuf>,
}

#[derive(Default)]
struct Heard {
    /// The folders in which something has changed. The root stands for all.
    folders: Mutex<HashSet<PathBuf>>,
    /// Where a folder has come or gone, or may have stopped being ignored.
    reshaped: Mutex<HashSet<PathBuf>>,
    bell: Notify,
}

impl Watcher {
    pub async fn changed(&self) {
        self.heard.bell.notified().await;
    }

    /// The runs whose files, and the targets that, may have changed. Any other than theirs is no longer watched.
    pub fn take_changes(&mut self, runs: &[RunRecord]) -> (HashSet<RunId>, Vec<Target>) {
        let folders = std::mem::take(&mut *self.heard.folders.lock());
        let has_changed = |folder: &Path| folders.contains(folder) || folders.contains(Path::new("/"));
        let reshaped = std::mem::take(&mut *self.heard.reshaped.lock());
        let gone = self.worktrees.extract_if(|id, _| runs.iter().all(|run| run.id != *id));
        for folder in gone.flat_map(|(_, folders)| folders) {
            self.inner.iter_mut().for_each(|inner| drop(inner.unwatch(&folder)));
        }
        let is_reshaped = |worktree: &PathBuf| {
            reshaped.iter().any(|it| it.starts_with(worktree) || worktree.starts_with(it))
        };
        self.listed.retain(|id| {
            self.worktrees.get(id).and_then(|own| own.first()).is_some_and(|it| !is_reshaped(it))
        });
        self.targets.retain(|target, _| runs.iter().any(|run| target_of(run) == *target));
        if runs.is_empty() {
            self.inner = None;
        }
        let is_touched = |run: &&RunRecord| {
            self.misses(run)
                || self.worktrees.get(&run.id).is_some_and(|own| own.iter().any(|it| has_changed(it)))
        };
        let moved = self.targets.iter().filter(|(_, file)| file.ancestors().skip(1).any(has_changed));
        (
            runs.iter().filter(is_touched).map(|run| run.id.clone()).collect(),
            moved.map(|it| it.0.clone()).collect(),
        )
    }

    /// Its agent may be changing files that are not watched.
    pub fn misses(&self, run: &RunRecord) -> bool {
        run.uses_time() && self.worktrees.get(&run.id).is_some_and(Vec::is_empty)
    }

    /// The folder of a branch that has only ever been packed may not exist yet.
    pub fn watch_target(&mut self, target: Target, file: PathBuf) {
        if let Some(folder) = file.ancestors().skip(1).find(|folder| folder.is_dir()) {
            self.watch(folder);
        }
        self.targets.insert(target, file);
    }

    pub fn watch_worktree(&mut self, run: &RunRecord) {
        let Some(workspace) = run.workspace.as_ref().filter(|_| self.listed.insert(run.id.clone())) else {
            return;
        };
        let folders = block_in_place(|| {
            let mut walk = ignore::WalkBuilder::new(&workspace.path);
            walk.hidden(false).ignore(false).parents(false).filter_entry(|entry| {
                entry.file_type().is_some_and(|kind| kind.is_dir()) && entry.file_name() != ".git"
            });
            let folders: Vec<PathBuf> =
                walk.build().flatten().map(|it| it.into_path()).take(MAX_FOLDERS + 1).collect();
            let is_watched =
                folders.len() <= MAX_FOLDERS && folders.iter().all(|it| self.watch(it) || !it.exists());
            if is_watched { folders } else { Vec::new() }
        });
        self.worktrees.insert(run.id.clone(), folders);
    }

    fn watch(&mut self, folder: &Path) -> bool {
        if self.inner.is_none() {
            let heard = self.heard.clone();
            self.inner = crate::watcher::of_changes(move |event| heard.note(event)).ok();
        }
        self.inner.as_mut().is_some_and(|inner| inner.watch(folder, RecursiveMode::NonRecursive).is_ok())
    }
}

impl Heard {
    fn note(&self, event: notify::Result<notify::Event>) {
        match event.ok().filter(|event| !event.need_rescan()) {
            Some(event) => {
                let is_gone = matches!(event.kind, EventKind::Remove(kind) if kind != RemoveKind::File);
                let reshapes = |path: &&PathBuf| is_gone || path.is_dir() || path.ends_with(".gitignore");
                self.reshaped.lock().extend(event.paths.iter().filter(reshapes).cloned());
                self.folders.lock().extend(event.paths.iter().filter_map(|it| Some(it.parent()?.into())))
            }
            None => {
                self.reshaped.lock().insert("/".into());
                self.folders.lock().insert("/".into());
            }
        }
        self.bell.notify_one();
    }
}
