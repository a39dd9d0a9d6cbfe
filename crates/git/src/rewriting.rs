//! Changing the files of the user's checkout wholly or not at all. When the disk fills or git is killed, it leaves
//! some files new, one half written and the rest old, and from then on takes them for the user's own changes.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use agentboard_model::{Context, Error};
use agentboard_os::{
    command::Output,
    files::{self, path_of},
    lock::Lock,
};

use crate::{
    Git, Result, Worktree,
    runner::{Call, ended, in_the_way},
    work::Change,
};

/// Of a mark's file, which is there for as long as git is at work.
const EXTENSION: &str = "rewriting";

struct Mark {
    checkout: PathBuf,
    is_sandboxed: bool,
    head: String,
    from: String,
    to: String,
    /// The files that change, and that were as `from` has them.
    untouched: HashSet<Vec<u8>>,
}

impl Mark {
    fn read(file: &Path) -> Option<Self> {
        let bytes = fs::read(file).ok()?;
        let mut fields = bytes.split(|byte| *byte == 0);
        let checkout = PathBuf::from(&*path_of(fields.next()?));
        let [sandboxed, head, from, to] =
            [(); 4].map(|()| String::from_utf8_lossy(fields.next().unwrap_or_default()).into_owned());
        Some(Self {
            checkout,
            is_sandboxed: sandboxed == "true",
            head,
            from,
            to,
            untouched: fields.map(Vec::from).collect(),
        })
    }

    fn write(&self, file: &Path) -> io::Result<()> {
        let sandboxed = self.is_sandboxed.to_string();
        let facts = [&sandboxed, &self.head, &self.from, &self.to].map(String::as_bytes);
        let fields = [self.checkout.as_os_str().as_encoded_bytes()].into_iter().chain(facts);
        files::write_private(file, ended(fields.chain(self.untouched.iter().map(Vec::as_slice))))
    }
}

impl Git {
    /// Puts back what the last daemon left half changed, before a person can have built on it. Returns what failed.
    pub async fn undo_rewrites(&self) -> Vec<Error> {
        let entries = fs::read_dir(&self.scratch).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut failures = Vec::new();
        for file in entries.filter(|file| file.extension().is_some_and(|it| it == EXTENSION)) {
            let Some(mark) = Mark::read(&file) else { continue };
            let undo = async {
                let mut repository =
                    self.open(&mark.checkout).await.inspect_err(|_| drop(fs::remove_file(&file)))?;
                repository.is_sandboxed = mark.is_sandboxed;
                repository.checkout().await?.undo_rewrite().await
            };
            failures.extend(undo.await.err().map(Error::from));
        }
        failures
    }
}

impl Worktree {
    /// Runs `change`, which takes the files from one version to another, and puts them back if it fails.
    /// `from` is HEAD's commit if the index moves too, and otherwise a tree of the files as they are.
    pub(crate) async fn rewrite(&self, [from, to]: [&str; 2], change: Call) -> Result<Output> {
        let _turn = self.rewriting_turn().await?;
        self.follow_old_mark().await?;
        self.require_room()?;
        let head = self.head().await?;
        let edited = if from == head { self.unlike_head("--untracked-files=no").await? } else { Vec::new() };
        let edited = HashSet::<Vec<u8>>::from_iter(edited);
        let is_taken = |path: &[u8]| self.file(path).symlink_metadata().is_ok_and(|it| !it.is_dir());
        let is_touched = |it: &Change| edited.contains(&it.path) || it.is_addition() && is_taken(&it.path);
        let untouched =
            self.changes(from, to).await?.into_iter().filter(|it| !is_touched(it)).map(|it| it.path);
        let (checkout, is_sandboxed) = (self.path.clone(), self.is_sandboxed());
        let mark = Mark {
            checkout,
            is_sandboxed,
            head,
            from: from.into(),
            to: to.into(),
            untouched: untouched.collect(),
        };
        mark.write(&self.mark_file()).context("note which files are about to change")?;

        let output = change.output().await?;
        if output.success() || !in_the_way(&output).is_empty() {
            return self.settle(Ok(())).map(|()| output);
        }
        // Git often fails to say so, and putting the files back makes room.
        let room = self.require_room();
        self.settle(self.put_back_begun(&mark).await)?;
        room.map(|()| output)
    }

    /// Puts back what a [`Worktree::rewrite`] that was cut short has written.
    pub(crate) async fn undo_rewrite(&self) -> Result<()> {
        let _turn = self.rewriting_turn().await?;
        self.follow_old_mark().await
    }

    async fn follow_old_mark(&self) -> Result<()> {
        let Some(mark) = Mark::read(&self.mark_file()) else { return Ok(()) };
        for what in [&self.repository.common, &self.admin] {
            self.repository.git.await_writers(&self.path, what).await?;
        }
        let undo = async {
            // Git has finished after all, or a person is at work here.
            if self.operation().is_some() || self.unlike(&mark.to).await?.is_disjoint(&mark.untouched) {
                return Ok(());
            }
            self.put_back_begun(&mark).await
        };
        self.settle(undo.await)
    }

    /// Only for want of room is putting back tried again. An old mark would take a person's later work for git's.
    fn settle(&self, outcome: Result<()>) -> Result<()> {
        if outcome.as_ref().is_err_and(|it| it.error.is_full_disk() || files::is_full(&self.path)) {
            return outcome;
        }
        fs::remove_file(self.mark_file()).context("note that the files have changed")?;
        outcome
    }

    /// A file that holds anything but the start of its new contents stays.
    async fn put_back_begun(&self, Mark { head, from, to, untouched, .. }: &Mark) -> Result<()> {
        if *head != self.head().await? {
            return Ok(());
        }
        let (unlike, mut undone) = (self.unlike(from).await?, Vec::new());
        for change in self.changes(from, to).await? {
            let may_be_written = change.is_addition() || unlike.contains(&change.path);
            if may_be_written && untouched.contains(&change.path) && self.remove_if_begun(&change).await? {
                undone.push(change);
            }
        }
        let has_place = |it: &&Change| {
            !it.is_addition()
                && self
                    .file(&it.path)
                    .symlink_metadata()
                    .is_err_and(|it| it.kind() == io::ErrorKind::NotFound)
        };
        let index = self.scratch_index()?;
        index.call(["read-tree", "--reset", from]).run("read the files as they were").await?;
        let missing = ended(undone.iter().filter(has_place).map(|it| &it.path));
        let restore = index.call(["checkout-index", "-z", "--stdin"]).input(missing);
        restore.run("put back the files that were half changed").await?;
        if from != head {
            return Ok(());
        }
        // What is staged is git's doing only where it is just the new version.
        let otherwise =
            self.call(["diff-index", "--cached", "-z", "--name-only", to]).fields("read the index").await?;
        let otherwise = HashSet::<Vec<u8>>::from_iter(otherwise);
        let staged = ended(undone.iter().map(|it| &it.path).filter(|path| !otherwise.contains(*path)));
        if !staged.is_empty() {
            self.write(["--literal-pathspecs", "reset", "-q"])
                .paths(staged)
                .run("put back the index")
                .await?;
        }
        Ok(())
    }

    /// The files of a version that are not as it has them.
    async fn unlike(&self, version: &str) -> Result<HashSet<Vec<u8>>> {
        let index = self.scratch_index()?;
        index.call(["read-tree", "--reset", version]).run("read a version of the files").await?;
        Ok(index
            .call(["diff", "-z", "--name-only", "--no-renames"])
            .fields("compare the files")
            .await?
            .into_iter()
            .collect())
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
        Ok(Lock::take(&self.mark_file().with_extension("turn")).await.context("take a turn at git")?)
    }

    fn mark_file(&self) -> PathBuf {
        self.repository.git.lock_file(&self.admin).with_extension(EXTENSION)
    }

    fn require_room(&self) -> Result<()> {
        if files::is_full(&self.path) {
            let cause = format!("No space left on device for the files of {}.", self.path.display());
            return Err(Error::failed(cause).mind_full_disk().into());
        }
        Ok(())
    }

    pub(crate) fn file(&self, path: &[u8]) -> PathBuf {
        self.path.join(path_of(path))
    }
}
