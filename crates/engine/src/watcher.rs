//! Turning edits of `config.toml`, the flows and the vault into events. It also tells the vault's index what to
//! read again.

use std::{path::Path, time::Duration};

use agentboard_config::Home;
use agentboard_model::{Change, TaskId};
use agentboard_os::files::canonicalize;
use agentboard_vault::Vault;
use notify::{Config, EventHandler, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::{sync::mpsc, task::block_in_place};

use crate::Events;

/// An editor's save, or a `git pull`, is many changes.
const SETTLE: Duration = Duration::from_millis(100);

/// Beyond this many tasks at once, one event stands for the rest.
const MAX_NAMED: usize = 100;

/// The usual watcher would also wake for each file that anything opens.
pub fn of_changes(on_event: impl EventHandler) -> notify::Result<RecommendedWatcher> {
    RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))
}

pub fn watch(home: &Home, vault: &Vault, events: Events) {
    let (sender, mut changes) = mpsc::unbounded_channel();
    let (config, flows, watched) = (home.config(), home.flows(), vault.clone());
    let flows_folder = flows.clone();
    let linked = canonicalize(&config).unwrap_or(config.clone());
    // The vault's own folder may be replaced, which only the one above it sees.
    let folders =
        [Some(home.root()), linked.parent(), vault.root().parent()].map(|it| it.map(Path::to_owned));
    let on_event = move |event: notify::Result<notify::Event>| {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            watched.set_watched(false);
            return drop(sender.send(Change::Vault));
        };
        for path in &event.paths {
            if *path == config || *path == linked {
                let _ = sender.send(Change::Settings);
            } else if path.starts_with(&flows_folder) {
                let _ = sender.send(Change::Flows);
            } else if let Some(change) = change_in_vault(watched.root(), path) {
                match &change {
                    Change::Task { project, task } => watched.note_change(project, Some(task)),
                    Change::Vault => watched.set_watched(false),
                    _ => {}
                }
                let _ = sender.send(change);
            }
        }
    };
    let mut watcher = match of_changes(on_event) {
        Ok(watcher) => watcher,
        Err(error) => return unwatched(&error),
    };
    for folder in folders.iter().flatten() {
        watcher.watch(folder, RecursiveMode::NonRecursive).unwrap_or_else(|error| unwatched(&error));
    }
    let vault = vault.clone();
    let mut watch_again = move |changes: &[Change]| {
        if changes.contains(&Change::Flows) && flows.is_dir() {
            watcher.watch(&flows, RecursiveMode::NonRecursive).unwrap_or_else(|error| unwatched(&error));
        }
        if changes.contains(&Change::Vault) {
            vault.set_watched(
                watcher.watch(vault.root(), RecursiveMode::Recursive).inspect_err(unwatched).is_ok(),
            );
        }
    };
    watch_again(&[Change::Flows, Change::Vault]);
    tokio::spawn(async move {
        let mut burst = Vec::new();
        while changes.recv_many(&mut burst, usize::MAX).await > 0 {
            tokio::time::sleep(SETTLE).await;
            burst.extend(std::iter::from_fn(|| changes.try_recv().ok()));
            // A folder may have been replaced, or a link made to one.
            block_in_place(|| watch_again(&burst));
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
}

fn unwatched(error: &notify::Error) {
    tracing::warn!("Edited files will be noticed only at the next command: {error}");
}

/// None for a lock, an editor's scratch file, or anything else that we do not read.
fn change_in_vault(root: &Path, path: &Path) -> Option<Change> {
    let parts: Vec<&str> = path.strip_prefix(root).ok()?.iter().filter_map(|part| part.to_str()).collect();
    let stem = parts
        .last()
        .and_then(|name| name.strip_suffix(".md"))
        .filter(|stem| !stem.starts_with(['.', '#', '~']));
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
        [] | ["projects"] | ["projects", _] | ["projects", _, "project.md" | "tasks" | "memory"] => {
            Some(Change::Vault)
        }
        ["templates"] => Some(Change::Templates),
        ["templates", _] => stem.map(|_| Change::Templates),
        ["bin", ..] => Some(Change::Bin),
        _ => None,
    }
}
