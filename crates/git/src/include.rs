//! `.worktreeinclude`: the ignored files, such as `.env`, that a new worktree gets from the user's checkout.

use std::{fs, io, path::Path};

use agentboard_os::files::{link, path_of};

use agentboard_model::Context;

use crate::{Result, Worktree, runner::Call};

const LIST: &str = ".worktreeinclude";

impl Worktree {
    /// A file that it has already stays. `folder` is the part of a monorepo, which may have a list of its own.
    pub async fn copy_included(&self, folder: &Path) -> Result<()> {
        let repository = &self.repository;
        if [Path::new(""), folder].iter().all(|it| !repository.root().join(it).join(LIST).is_file()) {
            return Ok(());
        }
        let listed =
            repository.call(["ls-files", "-z", "--others", "--ignored", "--exclude-per-directory", LIST]);
        let listed = listed.run("read .worktreeinclude").await?.stdout;
        // One that is not ignored here too would be committed.
        let files = ignored(self.call([""; 0]), ignored(repository.call([""; 0]), listed).await?).await?;
        let copy_all = || {
            let files =
                files.split(|byte| *byte == 0).filter(|file| !file.is_empty() && !file.ends_with(b"/"));
            let copied = files.map(path_of).map(|file| {
                copy(&repository.root().join(&file), &self.path.join(&file))
                    .context(format!("copy {}", file.display()))
            });
            copied.fold(Ok(()), std::result::Result::and)
        };
        Ok(tokio::task::block_in_place(copy_all)?)
    }
}

/// Those of the files that git ignores. A NUL ends each.
pub(crate) async fn ignored(git: Call, files: Vec<u8>) -> Result<Vec<u8>> {
    if files.is_empty() {
        return Ok(files);
    }
    let check = git.args(["check-ignore", "-z", "--stdin"]).input(files);
    Ok(check.maybe("see which files are ignored").await?.unwrap_or_default().into())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if to.symlink_metadata().is_ok() {
        return Ok(());
    }
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    match fs::read_link(from) {
        Ok(target) => link(to, &target),
        Err(_) => fs::copy(from, to).map(drop),
    }
}
