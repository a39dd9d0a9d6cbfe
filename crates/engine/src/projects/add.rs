//! Adding a project.

use std::path::Path;

use agentboard_git::Repository;
use agentboard_model::{
    Change, Error, NewClone, NewProject, Project, ProjectChange, ProjectFile, Result, Time, fields, text,
};
use agentboard_os::files::canonicalize;
use tokio::task::block_in_place;

use super::Projects;
use crate::folders::existing_folder;

impl Projects {
    /// Adds a project, or changes the one that already has this repository.
    pub async fn add(&self, new: NewProject) -> Result<Project> {
        let _one_at_a_time = self.adding.lock().await;
        let named_base = new.settings.base.clone().flatten().filter(|name| !name.trim().is_empty());
        let (repository, base) = match &new.path {
            Some(path) => Some(self.inspect(path, named_base.as_deref()).await?).unzip(),
            None => (None, None),
        };
        let root = repository.as_ref().map(|repository| repository.root().to_owned());
        let all = self.vault.projects()?.items;
        let folder = match (&new.path, &root) {
            (Some(path), Some(root)) if new.subfolder => {
                existing_folder(path)?.strip_prefix(root).ok().map(Path::to_owned)
            }
            _ => None,
        };
        let folder = folder.filter(|folder| !folder.as_os_str().is_empty());
        let folder_name = folder
            .as_deref()
            .or(root.as_deref())
            .and_then(Path::file_name)
            .map(|name| name.to_string_lossy().into_owned());
        let name = new
            .name
            .clone()
            .or(folder_name)
            .map(|name| text::one_line(&name, 200))
            .filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| Error::usage("A project needs a path or a name."))?;

        let has_root = |project: &&ProjectFile| {
            root.is_some()
                && self.path(&project.slug) == root
                && self.settings(&project.slug).folder == folder
        };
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
        let mut project = match existing {
            Some(project) if new.key.as_ref().is_some_and(|key| !key.eq_ignore_ascii_case(&project.key)) => {
                return Err(Error::refused(format!(
                    "The project {} has the key {}.",
                    project.slug, project.key
                ))
                .hint("A key cannot change, since task ids hold it. Leave out --key."));
            }
            Some(project) => project.clone(),
            None => self.name_new(
                name,
                new.key.as_deref(),
                &[all.clone(), self.vault.binned_projects()?].concat(),
            )?,
        };

        let keeps_base =
            named_base.is_none() && existing.is_some() && self.settings(&project.slug).base.is_some();
        let statuses = new.settings.statuses.clone().map(fields::statuses).transpose()?;
        let settings = ProjectChange { base: base.filter(|_| !keeps_base).map(Some), ..new.settings };
        let path = root.map(|root| ("path", Some(root.display().to_string().into())));
        let folder = folder.map(|folder| ("folder", Some(folder.display().to_string().into())));
        let values: Vec<_> = path.into_iter().chain(folder).chain(self.values(settings)?).collect();
        if let Some(statuses) = statuses {
            project.statuses =
                if existing.is_some() { self.set_statuses(&project, statuses)? } else { statuses };
        }
        if existing.is_none() {
            block_in_place(|| self.vault.create_project(&project))
                .inspect_err(|_| self.take_back(&project))?;
        }
        let written = if values.is_empty() {
            Ok(())
        } else {
            self.machine.config.set(&["projects", &project.slug], values)
        };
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

    /// Clones a repository and adds it.
    pub async fn clone_and_add(&self, NewClone { url, parent }: NewClone) -> Result<Project> {
        let parent = self.allowed_folder(&parent)?;
        let path = self.machine.git().await.clone_into(url.trim(), &parent).await?;
        let added = self.add(NewProject { path: Some(path.clone()), ..NewProject::default() }).await;
        added.map_err(|error| Error {
            message: format!("It is cloned into {}. {}", path.display(), error.message),
            ..error
        })
    }

    /// The repository, and the name of its base.
    async fn inspect(&self, path: &Path, base: Option<&str>) -> Result<(Repository, String)> {
        if path.is_relative() {
            return Err(Error::usage(format!("The path {} is not absolute.", path.display())));
        }
        canonicalize(path).iter().try_for_each(|real| self.require_allowed(real))?;
        let git = self.machine.git().await;
        git.version().await?;
        let mut repository = git.open(path).await?;
        let homes = self
            .machine
            .settings()
            .projects
            .keys()
            .flat_map(|slug| self.worktree_homes(slug))
            .collect::<Vec<_>>();
        if homes
            .iter()
            .chain([&self.machine.home.worktrees()])
            .any(|home| repository.root().starts_with(home))
        {
            repository = git.open(repository.main_checkout()).await?;
        }
        [repository.root(), repository.main_checkout()]
            .into_iter()
            .try_for_each(|it| self.require_allowed(it))?;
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
                return Err(Error::refused(format!(
                    "Another project, perhaps in the bin, has the key {key}."
                ))
                .hint("Choose another."));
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
        let is_free = |slug: &String| {
            !self.vault.projects_dir().join(slug).exists() && all.iter().all(|it| it.slug != *slug)
        };
        let slug = first_free(slug, "-", is_free);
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
}

/// The name itself, or the name with the lowest number from 2 that makes it free.
fn first_free(name: &str, separator: &str, is_free: impl Fn(&String) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}{separator}{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}
