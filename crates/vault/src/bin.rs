//! The bin. Each entry is a folder of `bin/`: `about.md`, and what was deleted under its old name.

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
};

use agentboard_model::{Binned, Context, Error, Kind, ProjectFile, Result, TaskId, Time};
use agentboard_os::random_hex;
use serde::Deserialize;

use crate::{
    Vault,
    frontmatter::{self, Several, list, scalar},
    lock::LockFile,
    names_in, project, read, write,
};

const ABOUT: &str = "about.md";

#[derive(Deserialize)]
struct About {
    kind: Kind,
    id: String,
    title: String,
    project: Option<String>,
    subtasks: Option<Several>,
    deleted: Time,
    by: String,
}

impl Vault {
    /// The latest first.
    pub fn bin(&self) -> Result<Vec<Binned>> {
        let about = |entry: String| {
            let About { kind, id, title, project, subtasks, deleted, by } =
                read(&self.bin_dir().join(&entry).join(ABOUT), frontmatter::parse).ok()??;
            Some(Binned {
                entry,
                kind,
                id,
                title,
                project,
                subtasks: Several::collect(subtasks),
                deleted,
                by,
            })
        };
        let mut entries: Vec<Binned> = names_in(&self.bin_dir())?.into_iter().filter_map(about).collect();
        entries.sort_by_key(|entry| Reverse(entry.deleted));
        Ok(entries)
    }

    /// Names the entry, and moves its files there.
    pub fn delete(&self, mut binned: Binned) -> Result<Binned> {
        // The highest number in the name keeps new tasks above it, without the entry being read.
        let highest = tasks_of(&binned).iter().map(TaskId::number).max();
        let tasks = highest.zip(binned.project.as_ref()).map(|(number, slug)| format!(".{number}.{slug}"));
        binned.entry = random_hex(4) + &tasks.unwrap_or_default();
        let (folder, places) = (self.bin_dir().join(&binned.entry), self.places(&binned)?);
        let Binned { kind, id, title, project, subtasks, deleted, by, .. } = &binned;
        let about = format!(
            "---\nkind: {kind}\nid: {}\ntitle: {}\nproject: {}\nsubtasks:{}\ndeleted: '{deleted}'\nby: {}\n---\n",
            scalar(id),
            scalar(title),
            project.as_deref().map_or("null".into(), scalar),
            list(subtasks),
            scalar(by),
        );
        fs::create_dir_all(&folder).context(format!("create {}", folder.display()))?;
        write(&folder.join(ABOUT), &about)?;
        let parent = self.parent_of(&binned);
        // Subtasks first, so that a failure leaves none without its parent.
        let moved = places.iter().rev().try_for_each(|place| {
            let _lock = LockFile::take(place)?;
            fs::rename(place, within(&folder, place)).context(format!("move {} to the bin", place.display()))
        });
        if moved.is_err() {
            let _ = self.restore(&binned);
        }
        self.settle(&binned, parent);
        moved.map(|()| binned)
    }

    /// Overwrites nothing.
    pub fn restore(&self, binned: &Binned) -> Result<()> {
        let (folder, mut places) = (self.bin_dir().join(&binned.entry), self.places(binned)?);
        places.retain(|place| fs::symlink_metadata(within(&folder, place)).is_ok());
        if let Some(taken) = places.iter().find(|place| place.exists()) {
            return Err(Error::refused(format!("There is already a {}.", taken.display()))
                .hint(format!("Delete that first, or copy what you need from {}.", folder.display())));
        }
        for place in &places {
            let dir = place.parent().unwrap_or(place);
            let moved = fs::create_dir_all(dir).and_then(|()| fs::rename(within(&folder, place), place));
            moved.context(format!("restore {}", place.display()))?;
        }
        let _ = fs::remove_file(folder.join(ABOUT)).and_then(|()| fs::remove_dir(&folder));
        self.settle(binned, self.parent_of(binned));
        Ok(())
    }

    pub fn purge(&self, binned: &Binned) -> Result<()> {
        let folder = self.bin_dir().join(&binned.entry);
        fs::remove_dir_all(&folder).context(format!("remove {}", folder.display()))
    }

    /// Those in the bin, whose slugs and keys stay theirs.
    pub fn binned_projects(&self) -> Result<Vec<ProjectFile>> {
        let project = |Binned { entry, id, .. }| {
            read(&self.bin_dir().join(entry).join(&id).join("project.md"), |text| project::parse(&id, text))
                .ok()?
        };
        Ok(self.bin()?.into_iter().filter(|it| it.kind == Kind::Project).filter_map(project).collect())
    }

    pub fn bin_dir(&self) -> PathBuf {
        self.root.join("bin")
    }

    pub(crate) fn highest_binned_number(&self, slug: &str) -> u64 {
        let number = |name: String| {
            let (number, project) = name.split_once('.')?.1.split_once('.')?;
            number.parse().ok().filter(|_| project == slug)
        };
        names_in(&self.bin_dir()).into_iter().flatten().filter_map(number).max().unwrap_or(0)
    }

    /// Where its files belong. An entry may come from anyone, so none of its names is taken on trust.
    fn places(&self, binned: &Binned) -> Result<Vec<PathBuf>> {
        let unusable =
            || Error::refused(format!("The bin's entry {} names no file of the vault.", binned.entry));
        let is_name = |slug: &&str| Path::new(slug).file_name().is_some_and(|name| name == *slug);
        let slug = || binned.project.as_deref().filter(is_name).ok_or_else(unusable);
        match binned.kind {
            Kind::Project => Ok(vec![self.projects_dir().join(slug()?)]),
            Kind::Note => Ok(vec![self.note_path(slug()?, &binned.id)?]),
            Kind::Template => Ok(vec![self.template_path(&binned.id)?]),
            Kind::Task => {
                tasks_of(binned).iter().map(|id| self.task_path(slug()?, id).ok_or_else(unusable)).collect()
            }
        }
    }

    fn parent_of(&self, binned: &Binned) -> Option<TaskId> {
        let project = self.project(binned.project.as_deref()?).ok()??;
        self.task(&project, tasks_of(binned).first()?).ok()??.fields.parent
    }

    fn settle(&self, binned: &Binned, parent: Option<TaskId>) {
        let Some(slug) = &binned.project else { return };
        self.note_change(slug, None);
        if let Ok(Some(project)) = self.project(slug) {
            self.list_subtasks(&project, parent.as_ref());
        }
    }
}

fn tasks_of(binned: &Binned) -> Vec<TaskId> {
    let own = (binned.kind == Kind::Task).then(|| binned.id.as_str().into());
    own.into_iter().chain(binned.subtasks.clone()).collect()
}

/// A note or a project may be called `about`.
fn within(entry: &Path, place: &Path) -> PathBuf {
    let name = place.file_name().unwrap_or_default();
    entry.join(if name == ABOUT { "about.deleted.md".as_ref() } else { name })
}
