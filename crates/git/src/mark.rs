//! The note of which files git is about to change in the user's checkout, and putting those back.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use agentboard_model::{Context, Error, Time, text::listed};
use agentboard_os::files::{self, path_of};

use crate::{Result, Worktree, guards::GITLINK, runner::ended, work::Change};

/// Of a mark's file, which is there for as long as git is at work.
pub(crate) const EXTENSION: &str = "rewriting";
/// What was written later than this after an old mark is taken for a person's.
const WRITING: Duration = Duration::from_secs(120);

pub(crate) struct Mark {
    pub checkout: PathBuf,
    pub is_sandboxed: bool,
    pub head: String,
    /// The same as `head` if that moves too, and otherwise a tree.
    pub from: String,
    pub to: String,
    /// The files that change, and that were as `from` has them.
    pub untouched: HashSet<Vec<u8>>,
}

/// How far git has got with one file.
#[derive(Clone, Copy, PartialEq)]
enum Written {
    Not,
    Partly,
    Wholly,
    /// It holds something that git did not write.
    Otherwise,
}

impl Mark {
    pub fn read(file: &Path) -> Option<Self> {
        let bytes = fs::read(file).ok()?;
        let mut fields = bytes.split(|byte| *byte == 0);
        let checkout = PathBuf::from(&*path_of(fields.next()?));
        let [sandboxed, head, from, to] =
            [(); 4].map(|()| String::from_utf8_lossy(fields.next().unwrap_or_default()).into_owned());
        let (is_sandboxed, untouched) = (sandboxed == "true", fields.map(Vec::from).collect());
        Some(Self { checkout, is_sandboxed, head, from, to, untouched })
    }

    pub fn write(&self, file: &Path) -> io::Result<()> {
        let sandboxed = self.is_sandboxed.to_string();
        let facts = [&sandboxed, &self.head, &self.from, &self.to].map(String::as_bytes);
        let fields = [self.checkout.as_os_str().as_encoded_bytes()].into_iter().chain(facts);
        files::write_private(file, ended(fields.chain(self.untouched.iter().map(Vec::as_slice))))
    }

    fn moves_head(&self) -> bool {
        self.from == self.head
    }
}

impl Worktree {
    pub(crate) fn mark_file(&self) -> PathBuf {
        self.repository.git.lock_file(&self.admin).with_extension(EXTENSION)
    }

    pub(crate) fn file(&self, path: &[u8]) -> PathBuf {
        self.path.join(path_of(path))
    }

    pub(crate) async fn is_half_written(&self, mark: &Mark) -> Result<bool> {
        Ok(is_unfinished(&self.progress(mark).await?))
    }

    /// For a change that has just failed.
    pub(crate) async fn put_back_marked(&self, mark: &Mark) -> Result<()> {
        if mark.head != self.head().await? {
            return Ok(());
        }
        self.put_back_written(mark, self.progress(mark).await?).await
    }

    /// For one of the last daemon's, since which a person may have been at work.
    pub(crate) async fn follow_old_mark(&self, mark: &Mark) -> Result<()> {
        if self.operation().is_some() || mark.head != self.head().await? {
            return Ok(());
        }
        let modified = |file: PathBuf| file.symlink_metadata().and_then(|it| it.modified()).ok();
        let (mut progress, end) =
            (self.progress(mark).await?, modified(self.mark_file()).map(|at| at + WRITING));
        progress
            .retain(|(change, written)| *written == Written::Not || modified(self.file(&change.path)) <= end);
        if !mark.moves_head() && !is_unfinished(&progress) {
            return Ok(());
        }
        // Cutting the end off a file can be a person's doing too.
        if progress.iter().any(|(_, written)| *written == Written::Partly) && !files::is_full(&self.path) {
            let name = format!("snapshots/overwritten/checkout-{}", Time::now().millis());
            self.checkpoint(&name, &self.files_without(&[]).await?, &mark.head).await?;
        }
        self.put_back_written(mark, progress).await
    }

    async fn put_back_written(&self, mark: &Mark, mut progress: Vec<(Change, Written)>) -> Result<()> {
        progress.retain(|(_, written)| *written != Written::Otherwise);
        let written = Vec::from_iter(progress.iter().filter(|it| it.1 != Written::Not).map(|it| &it.0));
        for file in written.iter().map(|change| self.file(&change.path)) {
            // A folder of new files goes with the last of them.
            if fs::remove_file(&file).is_ok() {
                let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != self.path);
                let _ = folders.try_for_each(fs::remove_dir);
            }
        }
        let old = Vec::from_iter(written.iter().filter(|it| !it.is_addition()).map(|it| it.path.as_slice()));
        let restored = self.restore_missing(&mark.from, &old).await;
        if mark.moves_head() {
            // What is staged is git's doing only where it is just the new version.
            let otherwise = self.call(["diff-index", "--cached", "-z", "--name-only", &mark.to]);
            let otherwise = HashSet::<Vec<u8>>::from_iter(otherwise.fields("read the index").await?);
            let staged =
                ended(progress.iter().map(|it| &it.0.path).filter(|path| !otherwise.contains(*path)));
            if !staged.is_empty() {
                let reset = self.write(["--literal-pathspecs", "reset", "-q"]);
                reset.paths(staged).run("put back the index").await?;
            }
        }
        restored
    }

    async fn restore_missing(&self, version: &str, paths: &[&[u8]]) -> Result<()> {
        let missing = || {
            let is_missing = |path: &&[u8]| {
                self.file(path).symlink_metadata().is_err_and(|it| it.kind() == io::ErrorKind::NotFound)
            };
            Vec::from_iter(paths.iter().copied().filter(is_missing))
        };
        let index = self.scratch_index()?;
        index.call(["read-tree", "--reset", version]).run("read the files as they were").await?;
        let restore = async |paths: &[&[u8]]| {
            index.call(["checkout-index", "-z", "--stdin"]).input(ended(paths)).run("put them back").await
        };
        let Err(failure) = restore(&missing()).await else { return Ok(()) };
        if files::is_full(&self.path) {
            return Err(failure);
        }
        // Git gives up at the first file whose filter fails.
        for path in missing() {
            let _ = restore(&[path]).await;
        }
        let names = Vec::from_iter(missing().into_iter().map(String::from_utf8_lossy));
        if names.is_empty() {
            return Ok(());
        }
        Err(Error::failed(format!("{} could not be put back in {}.", listed(&names), self.path.display()))
            .hint(format!("Put that right, then run `git restore --source {version:.12} FILE`."))
            .into())
    }

    async fn progress(&self, mark: &Mark) -> Result<Vec<(Change, Written)>> {
        let (unlike_old, mut progress) = (self.unlike(&mark.from).await?, Vec::new());
        for change in self.changes(&mark.from, &mark.to).await? {
            if mark.untouched.contains(&change.path) {
                let is_old = !change.is_addition() && !unlike_old.contains(&change.path);
                let written = if is_old { Written::Not } else { self.written(&change).await? };
                progress.push((change, written));
            }
        }
        Ok(progress)
    }

    /// Of a file that is not as it was, or is a new one.
    async fn written(&self, change: &Change) -> Result<Written> {
        let file = self.file(&change.path);
        let kind = match file.symlink_metadata() {
            Ok(kind) if !kind.is_dir() && !change.is_removal() => kind,
            Ok(kind) if !kind.is_dir() => return Ok(Written::Otherwise),
            _ if change.is_removal() => return Ok(Written::Wholly),
            // A submodule is only a folder here, and so is what a new file has yet to replace.
            Ok(_) => return Ok(Written::Otherwise),
            Err(_) if change.is_addition() => return Ok(Written::Not),
            Err(_) => return Ok(Written::Partly),
        };
        let (present, whole) = if kind.is_symlink() {
            let link = fs::read_link(&file).map(|it| it.into_os_string().into_encoded_bytes());
            (link, self.call(["cat-file", "blob", &change.new_id]))
        } else {
            let filtered = self.call(["cat-file", "--filters", "--path"]).arg(path_of(&change.path));
            (fs::read(&file), filtered.arg(&change.new_id))
        };
        let (present, whole) = (present.context(format!("read {}", file.display()))?, whole.output().await?);
        Ok(match whole.stdout.strip_prefix(present.as_slice()).filter(|_| whole.success()) {
            Some([]) => Written::Wholly,
            Some(_) => Written::Partly,
            None => Written::Otherwise,
        })
    }

    /// The files of a version that are not as it has them.
    pub(crate) async fn unlike(&self, version: &str) -> Result<HashSet<Vec<u8>>> {
        let index = self.scratch_index()?;
        index.call(["read-tree", "--reset", version]).run("read a version of the files").await?;
        let unlike = index.call(["diff", "-z", "--name-only", "--no-renames"]);
        Ok(HashSet::from_iter(unlike.fields("compare the files").await?))
    }
}

fn is_unfinished(progress: &[(Change, Written)]) -> bool {
    progress.iter().any(|(change, written)| {
        // Git leaves a submodule's folder as it is.
        matches!(written, Written::Not | Written::Partly) && change.old_mode != GITLINK
    })
}
