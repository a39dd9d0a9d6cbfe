//! Files that a sandbox writes. Git runs outside it, so it must run nothing that is among them: no hook or driver,
//! which might run the project's code, and nothing in a repository that was made there.

use std::{
    fs,
    path::{Path, PathBuf},
};

use agentboard_model::Context;

use crate::{Result, Worktree, guards::GITLINK};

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
        kept.extend(
            files.filter_map(|file| self.path.join(&*String::from_utf8_lossy(file)).canonicalize().ok()),
        );
        Ok(kept.into_iter().chain([self.path.join(".git")]).collect())
    }

    /// The files in it that git's settings include. One that is missing is made, empty, so that no sandbox can make it.
    async fn included_settings(&self) -> Result<Vec<PathBuf>> {
        let ask = self.call([
            "config",
            "-z",
            "--show-origin",
            "--type=path",
            "--get-regexp",
            r"^include(if\..*)?\.path$",
        ]);
        let listed = ask.maybe("read git's settings").await?.unwrap_or_default();
        let mut files = Vec::new();
        for [origin, entry] in Vec::from_iter(listed.split('\0')).as_chunks().0 {
            let (Some(origin), Some((_, included))) = (origin.strip_prefix("file:"), entry.split_once('\n'))
            else {
                continue;
            };
            let file = self.path.join(origin).with_file_name("").join(included);
            let nearest = file.ancestors().find_map(|it| it.canonicalize().ok());
            if !file.exists() && nearest.is_some_and(|it| it.starts_with(&self.path)) {
                file.parent()
                    .map_or(Ok(()), fs::create_dir_all)
                    .and_then(|()| fs::File::create_new(&file))
                    .context(format!("create {}", file.display()))?;
            }
            files.extend(file.canonicalize().ok());
        }
        Ok(files)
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
