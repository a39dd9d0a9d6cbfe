//! Which of the machine's files a sandbox has.

use std::{
    collections::BTreeMap,
    fs,
    path::{Component, Path, PathBuf},
};

use agentboard_model::Result;
use agentboard_os::environment::Environment;

use crate::cannot_start;

/// Under bubblewrap they are this machine's, and in a container the image's.
pub const SYSTEM: [&str; 11] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/opt",
    "/nix",
    "/run/current-system",
    "/sys",
];
const MAX_LINKS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
    /// An empty folder, in memory, stands in its place.
    Hidden,
}

/// Each folder comes before what is in it.
pub struct Mounts {
    all: BTreeMap<PathBuf, Access>,
    /// No mount may hold one of these whole.
    private: Vec<PathBuf>,
}

impl Mounts {
    pub fn hiding(private: Vec<PathBuf>) -> Self {
        let hidden =
            private.iter().filter(|path| path.parent().is_some()).map(|path| (path.clone(), Access::Hidden));
        Self { all: hidden.collect(), private }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Path, Access)> {
        self.all.iter().map(|(path, access)| (path.as_path(), *access))
    }

    /// It does nothing for what is not there.
    pub fn add(&mut self, path: &Path, access: Access) -> Result<()> {
        if let Some(private) = self.exposed_by(path) {
            return Err(cannot_start(&format!(
                "with {} it would have all of {}",
                path.display(),
                private.display()
            ))
            .hint("Give it a folder further in."));
        }
        if path.exists() && (access == Access::Write || self.access(path) == Access::Hidden) {
            self.all.insert(path.into(), access);
        }
        Ok(())
    }

    /// For a socket that is yet to be made.
    pub fn expect(&mut self, path: &Path) {
        self.all.insert(path.into(), Access::Write);
    }

    /// Makes something read-only inside a folder that is not. A link is left alone: it may be one that a sandbox has made.
    pub fn protect(&mut self, path: &Path) {
        if self.access(path) == Access::Write && fs::canonicalize(path).is_ok_and(|real| real == path) {
            // A mount point cannot be renamed, so nothing can take its place.
            let around =
                Vec::from_iter(path.ancestors().skip(1).take_while(|it| !self.all.contains_key(*it)));
            self.all.extend(around.into_iter().map(|folder| (folder.into(), Access::Write)));
            self.all.insert(path.into(), Access::Read);
        }
    }

    /// The folders on PATH, and what `programs` need where they are installed.
    pub fn add_tools(&mut self, programs: &[&str], environment: &Environment) {
        let mut paths = Vec::from_iter(environment.path().into_iter().filter(|folder| folder.is_absolute()));
        // Most agents are its scripts.
        for program in programs.iter().chain(&["node"]).filter_map(|name| environment.find(name)) {
            let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
            // A folder on the way may be a link too, which is then there as a folder.
            let files =
                std::iter::successors(Some(program), next).take(MAX_LINKS).flat_map(|it| [resolved(&it), it]);
            let plain = files.filter(|file| file.components().all(|part| part != Component::ParentDir));
            paths.extend(plain.flat_map(|file| installation(&file)));
        }
        paths.sort();
        for path in paths {
            // What is behind a link that a sandbox could have made is no tool.
            if self.access(&path) != Access::Write {
                let _ = self.add(&path, Access::Read);
            }
        }
    }

    fn access(&self, path: &Path) -> Access {
        let is_system = |folder: &Path| SYSTEM.iter().any(|system| folder == Path::new(system));
        let nearest = path
            .ancestors()
            .find_map(|it| self.all.get(it).copied().or(is_system(it).then_some(Access::Read)));
        nearest.unwrap_or(Access::Hidden)
    }

    fn exposed_by(&self, path: &Path) -> Option<&PathBuf> {
        let real = fs::canonicalize(path).ok()?;
        self.private
            .iter()
            .find(|private| fs::canonicalize(private).is_ok_and(|private| private.starts_with(&real)))
    }
}

/// With no link or `..` in its folder.
fn resolved(file: &Path) -> PathBuf {
    let folder = file.parent().and_then(|folder| fs::canonicalize(folder).ok());
    folder.zip(file.file_name()).map_or(file.into(), |(folder, name)| folder.join(name))
}

fn installation(program: &Path) -> Vec<PathBuf> {
    let packages = program.ancestors().filter(|folder| folder.ends_with("node_modules")).last();
    let prefix = program.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    match (packages, prefix) {
        (Some(packages), _) => vec![packages.into()],
        (None, Some(prefix)) => ["bin", "lib", "pyvenv.cfg"].map(|part| prefix.join(part)).into(),
        (None, None) => vec![program.into()],
    }
}
