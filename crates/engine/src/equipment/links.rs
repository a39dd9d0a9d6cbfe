//! Skills reach agents as links into the pool, in the folders where they work. Only such links are ours: all else
//! there is left alone. Git is told to ignore them, so that none is ever committed.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
};

use agentboard_journal::SessionRecord;
use agentboard_model::{Context, Result};
use agentboard_os::files;
use agentboard_os::files::canonicalize;

use super::Skills;

/// Each folder that has links, with the file in which its repository ignores them.
type Linked = BTreeMap<PathBuf, Option<PathBuf>>;

impl Skills {
    /// Gives a folder the skills of its project, of the groups that start there, and of the sessions that run
    /// there. Returns what could not be done.
    pub(crate) async fn place(&self, dir: &Path) -> Vec<String> {
        let _one_at_a_time = self.linking.lock().await;
        self.place_among(dir, &self.events.journal.live_sessions().await.unwrap_or_default()).await
    }

    async fn place_among(&self, dir: &Path, sessions: &[SessionRecord]) -> Vec<String> {
        let wanted = self.wanted_in(dir, sessions);
        self.link(dir, &wanted).await.unwrap_or_else(|error| vec![error.to_string()])
    }

    pub(crate) async fn place_all(&self) -> Vec<String> {
        let (_one_at_a_time, settings) = (self.linking.lock().await, self.machine.settings());
        let projects = settings.projects.keys().filter_map(|slug| self.projects.dir(slug));
        let groups = settings.groups.values().filter_map(|it| self.real(it.dir.as_ref()?));
        let live = self.events.journal.live_sessions().await.unwrap_or_default();
        let sessions =
            live.iter().filter(|it| it.errand.is_none() && it.pane.is_none()).map(|it| it.dir.clone());
        let dirs: BTreeSet<PathBuf> =
            projects.chain(groups).chain(sessions).chain(self.linked().into_keys()).collect();
        let mut notes = Vec::new();
        for dir in dirs {
            notes.extend(self.place_among(&dir, &live).await);
        }
        notes
    }

    /// Returns the folders that had links.
    pub(crate) async fn take_all_back(&self) -> Result<Vec<PathBuf>> {
        let (_one_at_a_time, dirs) = (self.linking.lock().await, Vec::from_iter(self.linked().into_keys()));
        for dir in &dirs {
            self.link(dir, &BTreeSet::new()).await?;
        }
        Ok(dirs)
    }

    fn wanted_in(&self, dir: &Path, sessions: &[SessionRecord]) -> BTreeSet<String> {
        let settings = self.machine.settings();
        let is_unused = settings.projects.values().all(|it| it.skills.is_empty())
            && settings.groups.values().all(|it| it.skills.is_empty());
        // In the user's home, these folders are those of every project.
        let is_home = std::env::home_dir().and_then(|home| canonicalize(&home).ok()).as_deref() == Some(dir);
        if is_unused || is_home || !dir.is_dir() {
            return BTreeSet::new();
        }
        let starts_here = settings
            .groups
            .iter()
            .filter(|(_, it)| it.dir.as_ref().and_then(|it| self.real(it)).as_deref() == Some(dir));
        let groups = sessions.iter().filter(|it| it.dir == dir).filter_map(|it| it.group.clone());
        let project = self.projects.holding(dir).map(|project| project.slug);
        let groups = groups.chain(starts_here.map(|(name, _)| name.clone())).map(Some).chain([None]);
        groups.flat_map(|group| self.of(project.as_deref(), group.as_deref()).into_keys()).collect()
    }

    async fn link(&self, dir: &Path, wanted: &BTreeSet<String>) -> Result<Vec<String>> {
        let (before, pool) = (self.linked(), self.machine.home.skills());
        if wanted.is_empty() && !before.contains_key(dir) {
            return Ok(Vec::new());
        }
        let (mut notes, mut links) = (Vec::new(), BTreeSet::new());
        let folders = agentboard_agents::skill_folders().into_iter().map(|it| resolved(&dir.join(it)));
        let (folders, shared): (BTreeSet<_>, BTreeSet<_>) = folders.partition(|it| it.starts_with(dir));
        for folder in shared.iter().filter(|_| !wanted.is_empty()) {
            notes.push(format!("{} is linked from {}, and was left alone.", folder.display(), dir.display()));
        }
        let is_ours = |link: &Path| fs::read_link(link).is_ok_and(|target| target.starts_with(&pool));
        for name in wanted {
            if let Err(error) = self.get(name) {
                notes.push(error.message);
                continue;
            }
            for link in folders.iter().map(|folder| folder.join(name)) {
                if link.symlink_metadata().is_err() || is_ours(&link) {
                    links.insert(link);
                } else {
                    notes.push(format!("{} is not ours, and was left alone.", link.display()));
                }
            }
        }
        let action = format!("link skills into {}", dir.display());
        for folder in &folders {
            let present = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
            for link in present.filter(|it| is_ours(it) && !links.contains(it)) {
                files::unlink(&link).context(&action)?;
                let _ = folder.ancestors().take_while(|it| *it != dir).try_for_each(fs::remove_dir);
            }
        }
        // Git ignores a link before it is there, and it is on record before either.
        let repository = self.machine.git().await.open(dir).await.ok();
        let mut linked = before.clone();
        for (gone, exclude) in linked.extract_if(.., |it, _| (it == dir && links.is_empty()) || !it.exists())
        {
            exclude.map_or(Ok(()), |file| set_ignored(&file, &gone, Vec::new())).context(&action)?;
        }
        if !links.is_empty() {
            linked.insert(dir.into(), repository.as_ref().map(|it| it.exclude_file()));
        }
        if linked != before {
            let json = serde_json::to_vec(&linked).map_err(io::Error::from);
            json.and_then(|json| files::write_private(&self.machine.home.skill_links(), json))
                .context(&action)?;
        }
        if let Some(repository) = repository.filter(|_| !links.is_empty()) {
            let paths = links.iter().flat_map(|link| link.strip_prefix(repository.root())).collect();
            set_ignored(&repository.exclude_file(), dir, paths).context(&action)?;
        }
        for link in links.iter().filter(|link| !is_ours(link)) {
            let target = pool.join(link.file_name().unwrap_or_default());
            link.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| files::link(link, &target))
                .context(&action)?;
        }
        Ok(notes)
    }

    fn linked(&self) -> Linked {
        serde_json::from_slice(&fs::read(self.machine.home.skill_links()).unwrap_or_default())
            .unwrap_or_default()
    }

    fn real(&self, configured: &Path) -> Option<PathBuf> {
        canonicalize(self.machine.home.resolve(configured)).ok()
    }
}

/// Without links in the part of it that exists.
fn resolved(path: &Path) -> PathBuf {
    let within = || Some(resolved(path.parent()?).join(path.file_name()?));
    canonicalize(path).ok().or_else(within).unwrap_or(path.into())
}

/// Replaces one folder's block of an exclude file.
fn set_ignored(file: &Path, dir: &Path, links: Vec<&Path>) -> io::Result<()> {
    const END: &str = "# agentboard: end\n";
    let (old, start) =
        (files::read_if_present(file)?.unwrap_or_default(), format!("\n# agentboard: skills in {dir:?}\n"));
    let rest = old
        .split_once(&start)
        .and_then(|(before, rest)| Some(format!("{before}{}", rest.split_once(END)?.1)));
    let mut new = rest.unwrap_or(old.clone());
    if !links.is_empty() {
        let literal = |c: char| "\\*?[".contains(c).then_some('\\').into_iter().chain([c]);
        let patterns =
            links.iter().map(|link| link.to_string_lossy().chars().flat_map(literal).collect::<String>());
        // Every worktree shares this file, and in another a real folder of that name is someone's work.
        new += &format!("{start}{}{END}", patterns.map(|it| format!("/{it}\n!/{it}/\n")).collect::<String>());
    }
    if new == old {
        return Ok(());
    }
    file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| files::write(file, new))
}
