//! Submodules in a worktree. Each is a clone of the one in the user's checkout, so it needs no network and no
//! password; and what is committed in it is copied back there, so it outlasts the worktree.

use std::path::{Path, PathBuf};

use crate::{
    Result, Worktree,
    guards::GITLINK,
    runner::{Call, FETCH},
};

impl Worktree {
    /// Has each submodule at the commit that `version`, or else the index, names. Returns those that stay empty.
    pub async fn fill_submodules(&self, version: Option<&str>) -> Result<Vec<String>> {
        if !self.path.join(".gitmodules").exists() {
            return Ok(Vec::new());
        }
        let tree = match version {
            Some(version) => version.to_owned(),
            None => self.scratch_index()?.staged().await?,
        };
        let (mut pending, mut empty) = (self.gitlinks(Path::new(""), &tree).await?, Vec::new());
        while let Some((folder, commit)) = pending.pop() {
            let (ours, users) = (self.path.join(&folder), self.repository.root().join(&folder));
            if !ours.join(".git").exists() {
                // A sparse checkout leaves its folder out.
                if !ours.exists() {
                    continue;
                } else if !users.join(".git").exists() {
                    empty.push(folder.display().to_string());
                    continue;
                }
                self.clone_submodule(&users, &folder).await?;
            } else if !self.may_enter(&folder) {
                continue;
            }
            let action = format!("fill in the submodule {}", folder.display());
            let checkout = || self.inside(&folder, ["checkout", "--quiet", "--detach", &commit]).run(&action);
            if checkout().await.is_err() {
                self.inside(&folder, ["fetch", "--quiet", "--no-tags"])
                    .arg(&users)
                    .arg(&commit)
                    .output()
                    .await?;
            }
            if checkout().await.is_err() {
                self.inside(&folder, ["fetch", "--quiet", "origin", &commit])
                    .with_hook_limit()
                    .output()
                    .await?;
                checkout().await?;
            }
            pending.extend(self.gitlinks(&folder, &commit).await?);
        }
        Ok(empty)
    }

    async fn clone_submodule(&self, users: &Path, folder: &Path) -> Result<()> {
        let clone = self
            .call(["clone", "--quiet", "--no-checkout", "--origin", "origin", "--"])
            .arg(users)
            .arg(folder);
        clone.run("clone a submodule").await?;
        let url = self
            .repository
            .git
            .call(users, ["config", "remote.origin.url"])
            .maybe("read its address")
            .await?;
        if let Some(url) = url {
            self.inside(folder, ["config", "--", "remote.origin.url", &url]).run("clone a submodule").await?;
        }
        Ok(())
    }

    /// Copies the commits of the submodules that `tree` has to the user's own, under `refs/agentboard/`. Returns the
    /// folders that hold more than that saves.
    pub(crate) async fn keep_submodules(&self, tree: &str) -> Result<Vec<String>> {
        let (mut pending, mut unsaved) = (self.gitlinks(Path::new(""), tree).await?, Vec::new());
        while let Some((folder, _)) = pending.pop() {
            let (ours, users) = (self.path.join(&folder), self.repository.root().join(&folder));
            if !ours.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
                continue;
            } else if !users.join(".git").exists() || !self.is_committed(&folder).await? {
                unsaved.push(folder.display().to_string());
                continue;
            }
            let tips = self.inside(&folder, ["rev-parse", "HEAD", "--branches", "--glob=refs/stas[h]"]);
            let tips = tips.text("look into a submodule").await?;
            let refspecs = tips.lines().map(|tip| format!("{tip}:refs/agentboard/submodules/{tip}"));
            let fetch = self.repository.git.call(&users, FETCH).arg(&ours).args(refspecs);
            fetch.run("save a submodule's commits").await?;
            pending.extend(self.gitlinks(&folder, "HEAD").await?);
        }
        Ok(unsaved)
    }

    /// Whether a folder is a repository with nothing uncommitted.
    pub(crate) async fn is_committed(&self, folder: &Path) -> Result<bool> {
        Ok(self.path.join(folder).join(".git").exists()
            && self.may_enter(folder)
            && self.inside(folder, ["status", "--porcelain"]).text("look into a submodule").await?.is_empty())
    }

    /// The submodules of the repository in `folder`, each with its commit.
    pub(crate) async fn gitlinks(&self, folder: &Path, tree: &str) -> Result<Vec<(PathBuf, String)>> {
        let entries =
            self.inside(folder, ["ls-tree", "-r", "-d", "-z", tree]).fields("list the folders").await?;
        let link = |entry: &Vec<u8>| {
            let entry = String::from_utf8_lossy(entry.strip_prefix(GITLINK.as_bytes())?);
            let (commit, path) = entry.strip_prefix(" commit ")?.split_once('\t')?;
            Some((folder.join(path), commit.to_owned()))
        };
        Ok(entries.iter().filter_map(link).collect())
    }

    fn inside<const N: usize>(&self, folder: &Path, args: [&str; N]) -> Call {
        self.call(["-C"]).arg(folder).args(args)
    }
}
