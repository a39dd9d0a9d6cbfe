//! Projects: a folder in the vault, tied by `config.toml` to a repository on this machine.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use agentboard_agents::Agent;
use agentboard_config::{ProjectSettings, Value};
use agentboard_git::Repository;
use agentboard_model::{
    Change, Error, NewProject, Permissions, Project, ProjectFile, Result, TaskId, Time,
    text::{self, listed},
    todo::{self, Named},
};
use agentboard_vault::{Listing, TaskFile, Vault};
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

/// A task's file, and the project it is in.
pub(crate) struct Located {
    pub project: ProjectFile,
    pub file: TaskFile,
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

    /// Adds a project, or changes the one that already has this repository.
    pub async fn add(&self, new: NewProject) -> Result<Project> {
        let _one_at_a_time = self.adding.lock().await;
        let (repository, base) = match &new.path {
            Some(path) => Some(self.inspect(path, new.base.as_deref()).await?).unzip(),
            None => (None, None),
        };
        let root = repository.as_ref().map(|repository| repository.root().to_owned());
        let agent =
            new.agent.as_deref().map(|name| Agent::find(name, &self.machine.settings())).transpose()?;
        let all = self.vault.projects()?.items;
        let folder_name =
            root.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        let name = new.name.clone().or(folder_name).map(|name| text::one_line(&name, 200));
        let name = name.ok_or_else(|| Error::usage("A project needs a path or a name."))?;

        let has_root = |project: &&ProjectFile| root.is_some() && self.path(&project.slug) == root;
        // The project may be in a vault from elsewhere, or its repository may have moved here.
        let is_unplaced = |project: &&ProjectFile| {
            let owns =
                |repository: &Repository| self.worktrees(&project.slug).any(|path| repository.knows(&path));
            self.path(&project.slug).is_none_or(|path| !path.exists())
                && repository
                    .as_ref()
                    .is_some_and(|repository| project.slug == text::slug(&name) || owns(repository))
        };
        let existing = all.iter().find(has_root).or_else(|| all.iter().find(is_unplaced));
        let project = match existing {
            Some(project) if new.key.as_ref().is_some_and(|key| !key.eq_ignore_ascii_case(&project.key)) => {
                return Err(Error::refused(format!(
                    "The project {} has the key {}.",
                    project.slug, project.key
                ))
                .hint("A key cannot change, since task ids hold it. Leave out --key."));
            }
            Some(project) => project.clone(),
            None => self.name_new(name, new.key.as_deref(), &all)?,
        };

        let keeps_base =
            new.base.is_none() && existing.is_some() && self.settings(&project.slug).base.is_some();
        let given = [
            ("path", root.map(|root| root.display().to_string())),
            ("base", base.filter(|_| !keeps_base)),
            ("setup", new.setup),
            ("check", new.check),
            ("agent", agent.map(|agent| agent.name)),
        ];
        let value = |text: String| (!text.trim().is_empty()).then(|| Value::from(text));
        let values = given.into_iter().filter_map(|(key, text)| Some((key, value(text?))));
        if existing.is_none() {
            block_in_place(|| self.vault.create_project(&project))
                .inspect_err(|_| self.take_back(&project))?;
        }
        let written = self.machine.config.set(&["projects", &project.slug], values);
        if written.is_err() && existing.is_none() {
            self.take_back(&project);
        }
        written?;
        if let Some(repository) = &repository {
            self.worktrees(&project.slug).try_for_each(|path| repository.relink(&path))?;
        }
        self.events.announce(Change::Project { project: project.slug.clone() }).await;
        self.view(project)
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
    pub(crate) fn choose(&self, name: Option<&str>, dir: Option<&Path>) -> Result<ProjectFile> {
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
        let dir = fs::canonicalize(dir).ok()?;
        let depth = |project: &ProjectFile| {
            let folders = [self.path(&project.slug), Some(self.machine.home.worktrees().join(&project.slug))];
            folders
                .into_iter()
                .flatten()
                .filter(|folder| dir.starts_with(folder))
                .map(|it| it.as_os_str().len())
                .max()
        };
        let projects = self.vault.projects().ok()?.items.into_iter();
        projects.filter_map(|project| Some((depth(&project)?, project))).max_by_key(|it| it.0).map(|it| it.1)
    }

    pub(crate) fn names(&self, projects: &[ProjectFile]) -> Vec<Named> {
        let named = |project: &ProjectFile| {
            let settings = self.settings(&project.slug);
            let folder =
                settings.path.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy().into());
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
            Error::refused(format!("The project {slug} {cause}."))
                .hint(format!("Say where it is: `agentboard project add PATH --name {slug}`."))
        })?;
        Ok(self.machine.git().await.open(&path).await?)
    }

    /// The folders that are there, whether or not a run uses them.
    pub(crate) fn worktrees(&self, slug: &str) -> impl Iterator<Item = PathBuf> + use<> {
        fs::read_dir(self.machine.home.worktrees().join(slug))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
    }

    fn path(&self, slug: &str) -> Option<PathBuf> {
        let path = self.machine.home.resolve(&self.settings(slug).path?);
        Some(fs::canonicalize(&path).unwrap_or(path))
    }

    /// The repository, and the name of its base.
    async fn inspect(&self, path: &Path, base: Option<&str>) -> Result<(Repository, String)> {
        if path.is_relative() {
            return Err(Error::usage(format!("The path {} is not absolute.", path.display())));
        }
        let git = self.machine.git().await;
        git.version().await?;
        let mut repository = git.open(path).await?;
        if repository.root().starts_with(self.machine.home.worktrees()) {
            repository = git.open(repository.main_checkout()).await?;
        }
        let base = match base {
            Some(name) => repository.base(name).await?,
            None => repository.default_base().await?,
        };
        Ok((repository, base.name))
    }

    fn name_new(&self, name: String, key: Option<&str>, all: &[ProjectFile]) -> Result<ProjectFile> {
        let letters = |text: &str| text::slug(text).replace('-', "").to_ascii_uppercase();
        let is_free = |key: &String| all.iter().all(|project| project.key != *key);
        let key = match key.map(letters) {
            Some(key) if key.is_empty() || key.len() > 20 => {
                return Err(
                    Error::usage("That is no key.").hint("Use 1 to 20 letters and digits, such as SHOP.")
                );
            }
            Some(key) if !is_free(&key) => {
                return Err(
                    Error::refused(format!("Another project has the key {key}.")).hint("Choose another.")
                );
            }
            Some(key) => key,
            None => {
                // Three letters, unless that would cut just one: SHOP reads better than SHO.
                let letters = Some(letters(&name)).filter(|it| !it.is_empty()).unwrap_or("TSK".into());
                first_free(if letters.len() <= 4 { &letters } else { &letters[..3] }, "", is_free)
            }
        };
        let slug = text::slug(&name).chars().take(60).collect::<String>();
        let slug = if slug.is_empty() { "project" } else { slug.trim_end_matches('-') };
        let slug = first_free(slug, "-", |slug| !self.vault.projects_dir().join(slug).exists());
        Ok(ProjectFile {
            slug,
            name,
            key,
            statuses: ProjectFile::default_statuses(),
            labels: vec![],
            created: Time::now(),
        })
    }

    fn take_back(&self, project: &ProjectFile) {
        self.vault.remove_empty_project(&project.slug);
    }

    fn view(&self, file: ProjectFile) -> Result<Project> {
        let tasks = block_in_place(|| self.vault.tasks(&file))?.items;
        let mut counts: BTreeMap<String, usize> =
            file.statuses.iter().map(|status| (status.id.clone(), 0)).collect();
        for task in &tasks {
            *counts.entry(task.fields.status.clone()).or_default() += 1;
        }
        let ProjectSettings { base, setup, check, .. } = self.settings(&file.slug);
        let (task_count, blocked_count) =
            (tasks.len(), tasks.iter().filter(|task| task.fields.blocked).count());
        Ok(Project {
            path: self.path(&file.slug),
            file,
            base,
            setup,
            check,
            task_count,
            counts,
            blocked_count,
        })
    }
}

const ADD_ONE: &str = "Add one with `agentboard project add PATH`.";

/// The name itself, or the name with the lowest number from 2 that makes it free.
fn first_free(name: &str, separator: &str, is_free: impl Fn(&String) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}{separator}{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}
