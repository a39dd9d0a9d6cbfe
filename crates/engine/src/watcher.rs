//! Turning edits of `config.toml` and of the vault into events. It also tells the vault's index what to
//! read again.

use std::{path::Path, time::Duration};

use agentboard_config::Home;
use agentboard_model::{Change, TaskId};
use agentboard_vault::Vault;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::sync::mpsc;

use crate::Events;

/// An editor's save, or a `git pull`, is many changes.
const SETTLE: Duration = Duration::from_millis(100);

/// Beyond this many tasks at once, one event stands for the rest.
const MAX_NAMED: usize = 100;

pub type Watcher = Option<RecommendedWatcher>;

pub fn watch(home: &Home, vault: &Vault, events: Events) -> Watcher {
    let (sender, mut changes) = mpsc::unbounded_channel();
    let (config, watched) = (home.config(), vault.clone());
    let linked = std::fs::canonicalize(&config).unwrap_or(config.clone());
    let folders = [
        (home.root().to_owned(), RecursiveMode::NonRecursive),
        (vault.root().to_owned(), RecursiveMode::Recursive),
    ];
    let linked_folder = linked.parent().map(|folder| (folder.to_owned(), RecursiveMode::NonRecursive));
    let on_event = move |event: notify::Result<notify::Event>| {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            watched.set_watched(true);
            return drop(sender.send(Change::Vault));
        };
        for path in event.paths.iter().filter(|_| !matches!(event.kind, EventKind::Access(_))) {
            if *path == config || *path == linked {
                let _ = sender.send(Change::Settings);
            } else if let Some(change) = change_in_vault(watched.root(), path) {
                match &change {
                    Change::Task { project, task } => watched.note_change(project, Some(task)),
                    Change::Vault => watched.set_watched(true),
                    _ => {}
                }
                let _ = sender.send(change);
            }
        }
    };
    tokio::spawn(async move {
        let mut burst = Vec::new();
        while changes.recv_many(&mut burst, usize::MAX).await > 0 {
            tokio::time::sleep(SETTLE).await;
            burst.extend(std::iter::from_fn(|| changes.try_recv().ok()));
            let mut distinct = Vec::new();
            for change in burst.drain(..) {
                let is_one_too_many = distinct.len() >= MAX_NAMED
                    && matches!(change, Change::Task { .. } | Change::Note { .. });
                let change = if is_one_too_many { Change::Vault } else { change };
                if !distinct.contains(&change) {
                    distinct.push(change);
                }
            }
            events.announce_all(distinct).await;
        }
    });
    let started = notify::recommended_watcher(on_event).and_then(|mut watcher| {
        let mut folders = folders.into_iter().chain(linked_folder);
        folders.try_for_each(|(folder, depth)| watcher.watch(&folder, depth)).map(|()| watcher)
    });
    vault.set_watched(started.is_ok());
    started
        .inspect_err(|error| tracing::warn!("Edited files will be noticed only at the next command: {error}"))
        .ok()
}

/// None for a lock, an editor's scratch file, or anything else that we do not read.
fn change_in_vault(root: &Path, path: &Path) -> Option<Change> {
    let parts: Vec<&str> = path.strip_prefix(root).ok()?.iter().filter_map(|part| part.to_str()).collect();
    let stem = parts.last()?.strip_suffix(".md").filter(|stem| !stem.starts_with(['.', '#', '~']));
    match parts[..] {
        ["projects", project, "tasks", _] => match TaskId::from(stem?) {
            task if task.parts().is_some() && stem == Some(task.as_str()) => {
                Some(Change::Task { project: project.into(), task })
            }
            _ => Some(Change::Vault),
        },
        ["projects", project, "memory", _] => {
            Some(Change::Note { project: project.into(), note: stem?.into() })
        }
        ["projects"] | ["projects", _] | ["projects", _, "project.md" | "tasks" | "memory"] => {
            Some(Change::Vault)
        }
        ["templates"] => Some(Change::Templates),
        ["templates", _] => stem.map(|_| Change::Templates),
        ["bin", ..] => Some(Change::Bin),
        _ => None,
    }
}
