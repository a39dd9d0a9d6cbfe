//! The pool of skills, and which of them a project or a group has.

use std::{collections::BTreeMap, fs, io, path::Path, sync::Arc};

use agentboard_model::{
    Change, Context, Error, NewSkill, Result, Skill, Switched, Toggle, fields, text::one_line,
};
use agentboard_os::files;
use tokio::{sync::Mutex, task::block_in_place};

use super::List;
use crate::{Events, Machine, Projects, folders::existing_folder};

const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 100 << 20;

#[derive(Clone)]
pub struct Skills {
    pub(super) machine: Arc<Machine>,
    pub(super) events: Events,
    pub(super) projects: Projects,
    pub(super) linking: Arc<Mutex<()>>,
}

impl Skills {
    pub(crate) fn new(machine: Arc<Machine>, events: Events, projects: Projects) -> Self {
        Self { machine, events, projects, linking: Arc::default() }
    }

    pub fn list(&self) -> Vec<Skill> {
        let entries = fs::read_dir(self.machine.home.skills()).into_iter().flatten().flatten();
        let mut skills: Vec<Skill> =
            entries.filter_map(|it| self.get(it.file_name().to_str()?).ok()).collect();
        skills.sort_by(|left, right| left.name.cmp(&right.name));
        skills
    }

    pub(super) fn get(&self, name: &str) -> Result<Skill> {
        let path = self.machine.home.skills().join(name);
        let is_plain =
            !name.starts_with('.') && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        let text = is_plain.then(|| fs::read(path.join("SKILL.md")).ok()).flatten().ok_or_else(|| {
            Error::not_found(format!("The pool has no skill `{name:.60}`."))
                .hint("`agentboard skill list` shows them.")
        })?;
        let description = agentboard_vault::description(&String::from_utf8_lossy(&text)).unwrap_or_default();
        let (projects, groups) = List::Skills.holders(&self.machine.settings(), &name.into());
        Ok(Skill { name: name.into(), description: one_line(&description, 300), path, projects, groups })
    }

    /// Copies a folder into the pool.
    pub async fn add(&self, NewSkill { path, name }: NewSkill) -> Result<Skill> {
        let from = existing_folder(path.parent().filter(|_| path.ends_with("SKILL.md")).unwrap_or(&path))?;
        if !from.join("SKILL.md").is_file() {
            return Err(Error::usage(format!("{} has no SKILL.md.", from.display()))
                .hint("Give a skill's own folder."));
        }
        let name = fields::key(
            "skill",
            &name.unwrap_or(from.file_name().unwrap_or_default().display().to_string()),
        )?;
        let pool = self.machine.home.skills();
        if pool.join(&name).symlink_metadata().is_ok() {
            return Err(Error::refused(format!("The pool already has {name}."))
                .hint(format!("Edit it in {}, or give this one another name.", pool.display())));
        }
        let partial = pool.join(format!(".{}", agentboard_os::random_hex(4)));
        let copied =
            block_in_place(|| copy(&from, &partial)).and_then(|()| fs::rename(&partial, pool.join(&name)));
        let _ = fs::remove_dir_all(&partial);
        copied.context(format!("copy {}", from.display()))?;
        self.changed().await;
        self.get(&name)
    }

    /// The pool's may be the only copy, so it is set aside there and not deleted.
    pub async fn remove(&self, name: &str) -> Result<Skill> {
        let skill = self.get(name)?;
        List::Skills.strike_off(&self.machine, &skill.name)?;
        let aside = self.machine.home.skills().join(".removed");
        let path = aside.join(format!("{name}-{}", agentboard_os::random_hex(3)));
        files::create_private_dir(&aside)
            .and_then(|()| fs::rename(&skill.path, &path))
            .context(format!("remove {name}"))?;
        self.changed().await;
        Ok(Skill { path, ..skill })
    }

    pub async fn switch(&self, name: &str, switch: Toggle) -> Result<Switched> {
        // One that has left the pool can still be taken off.
        if switch.on || List::Skills.holders(&self.machine.settings(), &name.into()) == Default::default() {
            self.get(name)?;
        }
        if !List::Skills.switch(&self.machine, &self.projects, name, &switch)? {
            return Err(Error::usage("A skill is attached to a project or a group.").hint("Name one."));
        }
        Ok(Switched { notes: self.changed().await, ..Switched::default() })
    }

    /// Each with where it comes from.
    pub(crate) fn of(&self, project: Option<&str>, group: Option<&str>) -> BTreeMap<String, String> {
        let (settings, mut skills) = (self.machine.settings(), BTreeMap::new());
        if let Some(slug) = project {
            skills.extend(
                self.projects.settings(slug).skills.into_iter().map(|it| (it, format!("the project {slug}"))),
            );
        }
        for (name, group) in settings.lineage(group) {
            skills.extend(group.skills.iter().map(|it| (it.clone(), format!("the group {name}"))));
        }
        skills
    }

    async fn changed(&self) -> Vec<String> {
        let notes = self.place_all().await;
        self.events.announce(Change::Settings).await;
        notes
    }
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let walk = ignore::WalkBuilder::new(from)
        .standard_filters(false)
        .follow_links(true)
        .filter_entry(|it| it.file_name() != ".git")
        .build();
    let entries = walk.take(MAX_FILES + 1).collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
    let bytes: u64 = entries.iter().flat_map(|entry| entry.metadata()).map(|file| file.len()).sum();
    if entries.len() > MAX_FILES || bytes > MAX_BYTES {
        return Err(io::Error::other("a skill has at most 10,000 files and 100 MiB"));
    }
    for entry in entries {
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.path().is_dir() {
            files::create_private_dir(&copy)?;
        } else if entry.path().is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
