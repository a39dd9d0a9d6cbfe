//! Files that a sandbox writes. Git runs outside it, so it must run nothing that is among them: no hook or driver,
//! which might run the project's code, and nothing in a repository that was made there.

use std::{
    fs,
    path::{Path, PathBuf},
};

use agentboard_model::{Context, Error, text::listed};
use agentboard_os::files::{canonicalize, path_of};

use crate::{Result, Worktree, guards::GITLINK, runner::Call};

/// In a worktree's own part of `.git`, which no sandbox may write. It lists the submodules that none may either.
const MARK: &str = "agentboard-sandboxed";

pub(crate) const NO_HOOKS: [&str; 2] = ["-c", "core.hooksPath=/dev/null"];

/// The settings whose commands git runs in a worktree, on whichever files its attributes name.
pub(crate) const DRIVERS: &str = r"^(filter\..*\.(clean|smudge|process)|merge\..*\.driver)$";
/// They run nothing from the worktree.
const HARMLESS_FILTERS: [&str; 2] = ["git-lfs", "git-crypt"];

/// The options that keep git from running hooks, and those drivers as `config -z` has listed them. A filter fails, since
/// without it the wrong contents would be committed; a merge driver leaves a conflict.
pub(crate) fn overrides(drivers: &str) -> Vec<String> {
    let mut settings = vec![NO_HOOKS[1].to_owned(), "core.fsmonitor=false".into()];
    for (key, command) in drivers.split('\0').filter_map(|entry| entry.split_once('\n')) {
        let program = command.split(' ').next().unwrap_or_default().trim_matches(['"', '\'']);
        let name = program.strip_prefix('/').map_or(program, |path| path.rsplit('/').next().unwrap_or(path));
        if !HARMLESS_FILTERS.contains(&name) {
            settings.push(format!("{key}=false # with a sandbox, no git filter runs but LFS and git-crypt"));
            settings.extend(
                key.rsplit_once('.')
                    .filter(|_| key.starts_with("filter."))
                    .map(|(filter, _)| format!("{filter}.required=true")),
            );
        }
    }
    settings.into_iter().flat_map(|setting| ["-c".into(), setting]).collect()
}

impl Worktree {
    /// Notes that a sandbox is about to have it. Returns all that git reads there and may run, which must stay as it is.
    pub async fn confine(&self) -> Result<Vec<PathBuf>> {
        let entries = self.call(["ls-files", "-z", "--stage"]).fields("list the submodules").await?;
        let submodule = |entry: &Vec<u8>| {
            Some(
                String::from_utf8_lossy(entry.strip_prefix(GITLINK.as_bytes())?)
                    .split_once('\t')?
                    .1
                    .to_owned(),
            )
        };
        let submodules = Vec::from_iter(entries.iter().filter_map(submodule));
        if self.admin != self.repository.common {
            fs::write(self.admin.join(MARK), submodules.join("\0")).context("mark the worktree")?;
        }
        let mut kept = Vec::from_iter(submodules.iter().map(|folder| self.path.join(folder)));
        let ask = self
            .call_as_configured(["rev-parse", "--path-format=absolute", "--git-path", "hooks"])
            .confined(false);
        let hooks = PathBuf::from(ask.text("find the hooks").await?);
        // Those of a linked worktree are never run. A hook manager keeps what they call in the folder around them.
        if let Some(top) = hooks.strip_prefix(&self.path).ok().and_then(|within| within.iter().next())
            && self.admin == self.repository.common
        {
            let _ = fs::create_dir(self.path.join(top));
            kept.push(self.path.join(top));
        }
        kept.extend(self.included_settings().await?);
        let origins = self
            .call(["config", "--list", "--name-only", "--show-origin", "-z"])
            .fields("read git's settings")
            .await?;
        let files = origins.iter().filter_map(|origin| origin.strip_prefix(b"file:"));
        kept.extend(files.filter_map(|file| canonicalize(self.path.join(path_of(file))).ok()));
        Ok(kept.into_iter().chain([self.path.join(".git")]).collect())
    }

    /// The files in it that git's settings include. One that is missing is made, empty, so that no sandbox can make it.
    async fn included_settings(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for file in includes(self.call([""; 0]), &self.path).await? {
            let nearest = file.ancestors().find_map(|it| canonicalize(it).ok());
            if !file.exists() && nearest.is_some_and(|it| it.starts_with(&self.path)) {
                file.parent()
                    .map_or(Ok(()), fs::create_dir_all)
                    .and_then(|()| fs::File::create_new(&file))
                    .context(format!("create {}", file.display()))?;
            }
            files.extend(canonicalize(&file).ok());
        }
        Ok(files)
    }

    /// Refuses work that git would run in the user's checkout once it had landed: a hook, or a file of settings.
    pub(crate) async fn refuse_planted(&self, fork_point: &str, work: &str) -> Result<()> {
        let (repository, root) = (&self.repository, self.repository.root());
        let call = || repository.call([""; 0]).confined(false);
        let hooks =
            root.join(call().args(["rev-parse", "--git-path", "hooks"]).text("find the hooks").await?);
        // A file may be a link to another, and either may be what the work changes.
        let within = |path: &Path| {
            let itself = path.parent().zip(path.file_name()).map(|(folder, name)| real(folder).join(name));
            let both = itself.into_iter().chain([real(path)]);
            Vec::from_iter(both.filter_map(|it| Some(it.strip_prefix(root).ok()?.to_owned())))
        };
        // A hook manager keeps what its hooks call in the folder around them.
        let tops = within(&hooks).into_iter().map(|it| PathBuf::from_iter(it.iter().take(1)));
        let each_hook = fs::read_dir(&hooks).into_iter().flatten().flatten().map(|entry| entry.path());
        let files = each_hook.chain(includes(call(), root).await?).flat_map(|file| within(&file));
        let guarded = Vec::from_iter(tops.chain(files));
        let mut changed = repository.changed_files(fork_point, work).await?;
        changed
            .retain(|file| guarded.iter().any(|it| Path::new(file).starts_with(it) || it.starts_with(file)));
        if changed.is_empty() {
            return Ok(());
        }
        let cause = "The work adds git hooks or settings, which would run outside its sandbox";
        Err(Error::refused(format!("{cause}: {}.", listed(&changed)))
            .hint(format!("Read them, then commit and merge by hand in {}.", self.path.display()))
            .into())
    }

    /// All of the repository but its checkouts.
    pub fn history(&self) -> &Path {
        &self.repository.common
    }

    pub(crate) fn is_sandboxed(&self) -> bool {
        self.repository.is_sandboxed || self.admin.join(MARK).exists()
    }

    /// Whether git may be run in the repository that this folder holds.
    pub(crate) fn may_enter(&self, folder: &Path) -> bool {
        let listed = fs::read_to_string(self.admin.join(MARK));
        listed
            .ok()
            .is_none_or(|listed| listed.split_terminator('\0').any(|submodule| folder.starts_with(submodule)))
    }
}

/// The files that git's settings in `dir` include, whether they exist or not.
async fn includes(git: Call, dir: &Path) -> Result<Vec<PathBuf>> {
    let ask = git.args([
        "config",
        "-z",
        "--show-origin",
        "--type=path",
        "--get-regexp",
        r"^include(if\..*)?\.path$",
    ]);
    let listed = ask.maybe("read git's settings").await?.unwrap_or_default();
    let file = |[origin, entry]: &[&str; 2]| {
        Some(dir.join(origin.strip_prefix("file:")?).with_file_name("").join(entry.split_once('\n')?.1))
    };
    Ok(Vec::from_iter(listed.split('\0')).as_chunks().0.iter().filter_map(file).collect())
}

/// Without links, as far as it exists.
fn real(path: &Path) -> PathBuf {
    let resolved = |known: &Path| Some(canonicalize(known).ok()?.join(path.strip_prefix(known).ok()?));
    path.ancestors().find_map(resolved).unwrap_or(path.into())
}
