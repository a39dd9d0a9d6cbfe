//! Projects: a folder in the vault, tied by `config.toml` to a repository on this machine.

mod add;
mod change;
mod hosting;
mod relations;
mod roots;
mod scripts;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use agentboard_agents::Agent;
use agentboard_config::{ProjectSettings, expand_tilde};
use agentboard_git::Repository;
use agentboard_journal::OwnWorktree;
use agentboard_model::{
    Context, Error, Permissions, Project, ProjectFile, Result, TaskFields, TaskId, TaskName,
    text::listed,
    todo::{self, Named},
};
use agentboard_os::files;
use agentboard_os::files::canonicalize;
use agentboard_vault::{Listing, TaskFile, Vault};
pub(crate) use hosting::Hosting;
use tokio::{sync::Mutex, task::block_in_place};

use crate::{Events, Machine};

#[derive(Clone)]
pub struct Projects {
    machine: Arc<Machine>,
    pub(crate) vault: Vault,
    events: Events,
    adding: Arc<Mutex<()>>,
}

/// How a caller names a task. Without a project, the id's key finds it.
#[derive(Debug, Clone)]
pub struct TaskAddress {
    pub project: Option<String>,
    pub id: TaskId,
}

impl TaskAddress {
    pub fn new(project: &str, id: &TaskId) -> Self {
        Self { project: Some(project.into()), id: id.clone() }
    }

    /// In whichever project has it.
    pub fn anywhere(id: &TaskId) -> Self {
        Self { project: None, id: id.clone() }
    }
}

impl From<TaskName> for TaskAddress {
    fn from(name: TaskName) -> Self {
        Self { project: Some(name.project), id: name.id }
    }
}

/// A task's file, and the project it is in.
pub(crate) struct Located {
    pub project: ProjectFile,
    pub file: TaskFile,
}

impl Located {
    pub fn name(&self) -> TaskName {
        TaskName { project: self.project.slug.clone(), id: self.file.fields.id.clone() }
    }
}

impl Projects {
    pub(crate) fn new(machine: Arc<Machine>, vault: Vault, events: Events) -> Self {
        Self { machine, vault, events, adding: Arc::default() }
    }

    pub fn vault_root(&self) -> &Path {
        self.vault.root()
    }

    /// With the project files that could not be read.
    pub fn list(&self) -> Result<(Vec<Project>, Vec<Error>)> {
        let listing = self.vault.projects()?;
        Ok((listing.items.into_iter().map(|file| self.view(file)).collect::<Result<_>>()?, listing.damaged))
    }

    pub fn get(&self, name: &str) -> Result<Project> {
        self.view(self.find(name)?)
    }

    pub async fn branches(&self, name: &str) -> Result<Vec<String>> {
        Ok(self.repository(&self.find(name)?.slug).await?.branches().await?)
    }

    pub(crate) fn damaged_notes_and_templates(&self) -> Vec<Error> {
        let projects = self.vault.projects().into_iter().flat_map(|listing| listing.items);
        let notes =
            projects.flat_map(|project| self.vault.notes(&project.slug)).flat_map(|listing| listing.damaged);
        notes.chain(self.vault.templates().into_iter().flat_map(|listing| listing.damaged)).collect()
    }

    /// For a project that is gone for good, so that none of that name inherits its commands and rules.
    pub(crate) fn forget_settings(&self, slug: &str) -> Result<()> {
        if self.vault.project(slug)?.is_some() || !self.machine.settings().projects.contains_key(slug) {
            return Ok(());
        }
        self.machine.config.set(&["projects"], [(slug, None)])
    }

    /// By slug, key, name or alias.
    pub(crate) fn find(&self, name: &str) -> Result<ProjectFile> {
        let listing = self.vault.projects()?;
        let names = self.names(&listing.items);
        let slug = todo::lookup(name, &names);
        let slugs: Vec<&str> = names.iter().map(|named| named.key.as_str()).collect();
        let found = listing.items.iter().find(|project| Some(project.slug.as_str()) == slug);
        found.cloned().ok_or_else(|| match (listing.damaged.first(), &slugs[..]) {
            (Some(damaged), _) => damaged.clone(),
            (None, []) => Error::not_found(format!("There is no project `{name}`.")).hint(ADD_ONE),
            (None, slugs) => Error::not_found(format!("There is no project `{name}`."))
                .hint(format!("The projects are {}.", listed(slugs))),
        })
    }

    pub(crate) fn named_or_all(&self, name: Option<&str>) -> Result<Listing<ProjectFile>> {
        match name {
            Some(name) => Ok(Listing { items: vec![self.find(name)?], damaged: Vec::new() }),
            None => self.vault.projects(),
        }
    }

    /// The named project, else the one holding `dir`, else the only one.
    pub fn choose(&self, name: Option<&str>, dir: Option<&Path>) -> Result<ProjectFile> {
        if let Some(name) = name {
            return self.find(name);
        }
        let listing = self.vault.projects()?;
        let slugs: Vec<&str> = listing.items.iter().map(|project| project.slug.as_str()).collect();
        match (dir.and_then(|dir| self.holding(dir)), &listing.items[..], listing.damaged.first()) {
            (Some(project), _, _) => Ok(project),
            (None, _, Some(damaged)) => Err(damaged.clone()),
            (None, [only], None) => Ok(only.clone()),
            (None, [], None) => Err(Error::refused("There is no project yet.").hint(ADD_ONE)),
            (None, _, None) => Err(Error::usage("It is not clear which project you mean.")
                .hint(format!("Run this in its folder, or give --project with one of {}.", listed(&slugs)))),
        }
    }

    /// The project whose repository, or one of whose worktrees, holds `dir`.
    pub(crate) fn holding(&self, dir: &Path) -> Option<ProjectFile> {
        let dir = canonicalize(dir).ok()?;
        let depth = |project: &ProjectFile| {
            self.folders_of(&project.slug)
                .filter(|folder| dir.starts_with(folder))
                .map(|it| it.as_os_str().len())
                .max()
        };
        let projects = self.vault.projects().ok()?.items.into_iter();
        projects.filter_map(|project| Some((depth(&project)?, project))).max_by_key(|it| it.0).map(|it| it.1)
    }

    /// Each project's repository and the folder of its worktrees, with its slug.
    pub(crate) fn folders(&self) -> Vec<(PathBuf, String)> {
        let of =
            |slug: &String| self.folders_of(slug).map(|folder| (folder, slug.clone())).collect::<Vec<_>>();
        self.machine.settings().projects.keys().flat_map(of).collect()
    }

    fn folders_of(&self, slug: &str) -> impl Iterator<Item = PathBuf> + use<> {
        self.dir(slug).into_iter().chain(self.worktree_homes(slug))
    }

    /// Where its worktrees go, and then where they went before a place was chosen.
    pub(crate) fn worktree_homes(&self, slug: &str) -> Vec<PathBuf> {
        let chosen = self
            .settings(slug)
            .worktrees
            .zip(self.path(slug))
            .map(|(place, root)| root.join(expand_tilde(&place)));
        let chosen = chosen.map(|place| canonicalize(&place).unwrap_or(place));
        // The slug alone is often the name of the repository's folder, or of one in it.
        let chosen = chosen.map(|place| place.join(format!("agentboard-{slug}")));
        chosen.into_iter().chain([self.machine.home.worktrees().join(slug)]).collect()
    }

    /// The folder for a new worktree of this repository, which may be no project's.
    pub(crate) fn make_worktree_home(&self, slug: Option<&str>, repository: &Path) -> Result<PathBuf> {
        // No slug starts so.
        let unowned = || self.machine.home.worktrees().join("_sessions");
        let home = slug.map_or_else(unowned, |slug| self.worktree_homes(slug).swap_remove(0));
        let made = files::create_private_dir(&home).and_then(|()| canonicalize(&home));
        let home = made.context(format!("create {}", home.display()))?;
        let ignore = home.join(".gitignore");
        if home.starts_with(repository) && !ignore.exists() {
            files::write(&ignore, "*\n").context("have git ignore the worktrees")?;
        }
        Ok(home)
    }

    /// Where its project's commands run in a session's worktree.
    pub(crate) fn dir_in(&self, own: &OwnWorktree) -> PathBuf {
        let folder = own.project.as_ref().and_then(|slug| self.settings(slug).folder);
        own.workspace.path.iter().chain(&folder.unwrap_or_default()).collect()
    }

    /// Its repository, or the folder of that which it is.
    pub(crate) fn dir(&self, slug: &str) -> Option<PathBuf> {
        Some(self.path(slug)?.iter().chain(&self.settings(slug).folder.unwrap_or_default()).collect())
    }

    pub(crate) fn names(&self, projects: &[ProjectFile]) -> Vec<Named> {
        let named = |project: &ProjectFile| {
            let settings = self.settings(&project.slug);
            let folder = settings
                .folder
                .or(settings.path)
                .as_deref()
                .and_then(Path::file_name)
                .map(|name| name.to_string_lossy().into());
            let aliases =
                [project.key.clone(), project.name.clone()].into_iter().chain(folder).chain(settings.aliases);
            Named { key: project.slug.clone(), aliases: aliases.collect() }
        };
        projects.iter().map(named).collect()
    }

    pub(crate) fn locate(&self, address: &TaskAddress) -> Result<Located> {
        let TaskAddress { project, id } = address;
        let Listing { items: projects, damaged } = self.named_or_all(project.as_deref())?;
        let mut found = Vec::new();
        for project in projects {
            found.extend(self.vault.task(&project, id)?.map(|file| Located { project, file }));
        }
        match (found.pop(), found.is_empty(), damaged.into_iter().next()) {
            (Some(task), true, _) => Ok(task),
            (Some(_), false, _) => {
                Err(Error::usage(format!("Several projects have a task {id}.")).hint("Give --project."))
            }
            (None, _, Some(damaged)) => Err(damaged),
            (None, _, None) => Err(Error::not_found(format!("There is no task {id}."))
                .hint("`agentboard task list` shows them.")),
        }
    }

    pub(crate) fn settings(&self, slug: &str) -> ProjectSettings {
        self.machine.settings().projects.get(slug).cloned().unwrap_or_default()
    }

    /// The project's setting, else the agent's.
    pub(crate) fn permissions(&self, slug: Option<&str>, agent: &Agent) -> Permissions {
        slug.and_then(|slug| self.settings(slug).permissions)
            .or(agent.settings.permissions)
            .unwrap_or_default()
    }

    pub(crate) async fn repository(&self, slug: &str) -> Result<Repository> {
        let path = self.path(slug).filter(|path| path.exists()).ok_or_else(|| {
            let cause = self.path(slug).map_or("has no repository on this machine".into(), |gone| {
                format!("was in {}, which is gone", gone.display())
            });
            Error::refused(format!("The project {slug} {cause}.")).hint(format!(
                "Say where it is: in its settings, or with `agentboard project add PATH --name {slug}`."
            ))
        })?;
        self.require_allowed(&path)?;
        Ok(self.machine.git().await.open(&path).await?)
    }

    /// The folders that are there, whether or not a run uses them.
    pub(crate) fn worktrees(&self, slug: &str) -> impl Iterator<Item = PathBuf> + use<> {
        let entries = self.worktree_homes(slug).into_iter().flat_map(fs::read_dir).flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| path.is_dir())
    }

    pub(crate) fn path(&self, slug: &str) -> Option<PathBuf> {
        let path = self.machine.home.resolve(&self.settings(slug).path?);
        Some(canonicalize(&path).unwrap_or(path))
    }

    fn view(&self, file: ProjectFile) -> Result<Project> {
        let tasks = block_in_place(|| self.vault.tasks(&file))?.items;
        Ok(self.view_with(file, &tasks.iter().map(|task| &task.fields).collect::<Vec<_>>()))
    }

    pub(crate) fn view_with(&self, file: ProjectFile, tasks: &[&TaskFields]) -> Project {
        let mut counts: BTreeMap<String, usize> =
            file.statuses.iter().map(|status| (status.id.clone(), 0)).collect();
        for task in tasks {
            *counts.entry(task.status.clone()).or_default() += 1;
        }
        let (settings, path) = (self.settings(&file.slug), self.path(&file.slug));
        Project {
            id: file.slug.clone(),
            aliases: settings.aliases,
            awaits_consent: self.awaits_consent(&file.slug),
            trying: path.as_deref().and_then(agentboard_git::tried_in),
            path,
            file,
            base: settings.base,
            setup: settings.setup,
            check: settings.check,
            teardown: settings.teardown,
            dev: settings.dev,
            folder: settings.folder,
            worktrees: settings.worktrees,
            lfs: settings.lfs.unwrap_or(true),
            agent: settings.agent,
            priority: settings.priority.unwrap_or_default(),
            permissions: settings.permissions,
            worktree: settings.worktree.unwrap_or(true),
            agents_finish: settings.agents_finish,
            route: settings.route,
            reviewer: settings.reviewer,
            merge: settings.merge,
            auto_merge: settings.auto_merge,
            pull_requests: settings.pull_requests,
            sandbox: settings.sandbox,
            accounts: settings.accounts,
            task_count: tasks.len(),
            counts,
            blocked_count: tasks.iter().filter(|task| task.blocked).count(),
        }
    }
}

const ADD_ONE: &str = "Add one with `agentboard project add PATH`.";
