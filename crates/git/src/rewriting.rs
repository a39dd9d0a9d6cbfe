//! Changing the files of the user's checkout wholly or not at all. When the disk fills or git is killed, it leaves
//! some files new, one half written and the rest old, and from then on takes them for the user's own changes.

use std::{collections::HashSet, fs, path::PathBuf};

use agentboard_model::{Context, Error};
use agentboard_os::{
    command::Output,
    files::{self, path_of},
    lock::Lock,
};

use crate::{Result, Worktree, runner::Call, work::Change};

/// In the checkout's part of `.git`, while git is at work. It holds HEAD, the two versions, and the files that were as
/// the first has them, each ended by a zero.
const MARK: &str = "agentboard-rewriting";

impl Worktree {
    /// Runs `change`, which takes the files from one version to another, and puts them back if it fails.
    /// `from` is HEAD's commit if the index moves too, and otherwise a tree of the files as they are.
    pub(crate) async fn rewrite(&self, [from, to]: [&str; 2], change: Call) -> Result<Output> {
        let _turn = self.rewriting_turn().await?;
        self.put_back_begun().await?;
        self.require_room()?;
        let head = self.head().await?;
        let edited = if from == head { self.unlike_head("--untracked-files=no").await? } else { Vec::new() };
        let edited = HashSet::<Vec<u8>>::from_iter(edited);
        let is_untouched = |it: &Change| {
            !(edited.contains(&it.path) || it.is_addition() && self.file(&it.path).symlink_metadata().is_ok())
        };
        let untouched = self.changes(from, to).await?.into_iter().filter(is_untouched).map(|it| it.path);
        let mark = ended([&head, from, to].map(Vec::from).into_iter().chain(untouched));
        files::write(&self.admin.join(MARK), mark).context("note which files are about to change")?;

        let output = change.output().await?;
        if output.success() {
            return self.forget_rewrite().map(|()| output);
        }
        // Git often fails to say so, and putting the files back makes room.
        let room = self.require_room();
        self.put_back_begun().await?;
        room.map(|()| output)
    }

    /// Puts back what a [`Worktree::rewrite`] that was cut short has written. A file that holds anything else stays.
    pub(crate) async fn undo_rewrite(&self) -> Result<()> {
        let _turn = self.rewriting_turn().await?;
        self.put_back_begun().await
    }

    async fn put_back_begun(&self) -> Result<()> {
        let Ok(mark) = fs::read(self.admin.join(MARK)) else { return Ok(()) };
        for what in [&self.repository.common, &self.admin] {
            self.repository.git.await_writers(&self.path, what).await?;
        }
        let mut fields = mark.split(|byte| *byte == 0);
        let [head, from, to] = [(); 3].map(|()| String::from_utf8_lossy(fields.next().unwrap_or_default()));
        // Git has finished after all, or a person has been at work here since.
        if head != self.head().await? {
            return self.forget_rewrite();
        }
        let (untouched, index) = (HashSet::<&[u8]>::from_iter(fields), self.scratch_index()?);
        index.call(["read-tree", "--reset", &from]).run("read the files as they were").await?;
        let unlike = index.call(["diff", "-z", "--name-only", "--no-renames"]);
        let unlike = HashSet::<Vec<u8>>::from_iter(unlike.fields("compare the files").await?);

        let (mut undone, mut missing) = (Vec::new(), Vec::new());
        for change in self.changes(&from, &to).await? {
            let may_be_written = change.is_addition() || unlike.contains(&change.path);
            if may_be_written && untouched.contains(&change.path[..]) && self.remove_if_begun(&change).await?
            {
                missing.extend((!change.is_addition()).then(|| change.path.clone()));
                undone.push(change.path);
            }
        }
        let restore = index.call(["checkout-index", "-z", "--stdin"]).input(ended(missing));
        restore.run("put back the files that were half changed").await?;
        if from == head && !undone.is_empty() {
            let reset =
                ["--literal-pathspecs", "reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul"];
            self.write(reset).input(ended(undone)).run("put back the index").await?;
        }
        self.forget_rewrite()
    }

    /// Whether the file is gone now, having held nothing but its new contents or the start of them.
    async fn remove_if_begun(&self, change: &Change) -> Result<bool> {
        let file = self.file(&change.path);
        let Ok(kind) = file.symlink_metadata() else { return Ok(true) };
        // A folder of new files has taken its place. They come next, and the last takes the folder along.
        if kind.is_dir() {
            return Ok(change.is_removal());
        }
        if change.is_removal() {
            return Ok(false);
        }
        let action = format!("put back {}", file.display());
        let (written, whole) = if kind.is_symlink() {
            let link = fs::read_link(&file).map(|it| it.into_os_string().into_encoded_bytes());
            (link, self.call(["cat-file", "blob", &change.new_id]))
        } else {
            let filtered = self.call(["cat-file", "--filters", "--path"]).arg(path_of(&change.path));
            (fs::read(&file), filtered.arg(&change.new_id))
        };
        if !whole.run(&action).await?.stdout.starts_with(&written.context(&action)?) {
            return Ok(false);
        }
        fs::remove_file(&file).context(&action)?;
        let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != self.path);
        let _ = folders.try_for_each(fs::remove_dir);
        Ok(true)
    }

    /// Held while the mark is there, so that a mark which is found is never one of a rewrite under way.
    async fn rewriting_turn(&self) -> Result<Lock> {
        Ok(Lock::take(&self.repository.git.lock_file(&self.admin.join(MARK)))
            .await
            .context("take a turn at git")?)
    }

    fn require_room(&self) -> Result<()> {
        if files::is_full(&self.path) {
            let cause = format!("No space left on device for the files of {}.", self.path.display());
            return Err(Error::failed(cause).mind_full_disk().into());
        }
        Ok(())
    }

    fn forget_rewrite(&self) -> Result<()> {
        Ok(fs::remove_file(self.admin.join(MARK)).context("note that the files have changed")?)
    }

    fn file(&self, path: &[u8]) -> PathBuf {
        self.path.join(path_of(path))
    }
}

fn ended(fields: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    fields.into_iter().flat_map(|field| field.into_iter().chain([0])).collect()
}
