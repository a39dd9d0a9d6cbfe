//! Changing the files of the user's checkout wholly or not at all. When the disk fills or git is killed, it leaves
//! some files new, one half written and the rest old, and from then on takes them for the user's own changes.

use std::{collections::HashSet, fs};

use agentboard_model::{Context, Error, text::listed};
use agentboard_os::{command::Output, files, lock::Lock};

use crate::{
    Failure, Git, Result, Worktree,
    mark::{EXTENSION, Mark},
    runner::{Call, LONG, failure},
    work::Change,
};

/// The turn to change a checkout. It is held while a mark is there, so that one which is found is an old one.
pub(crate) struct Rewriting<'a> {
    checkout: &'a Worktree,
    _turn: Lock,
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
                repository.checkout().await?.rewriting().await.map(drop)
            };
            failures.extend(undo.await.err().map(Error::from));
        }
        failures
    }
}

impl Worktree {
    /// Waits for its turn, and puts back what a rewrite that was cut short has written.
    pub(crate) async fn rewriting(&self) -> Result<Rewriting<'_>> {
        let turn =
            Lock::take(&self.mark_file().with_extension("turn")).await.context("take a turn at git")?;
        let rewriting = Rewriting { checkout: self, _turn: turn };
        if let Some(mark) = Mark::read(&self.mark_file()) {
            for what in [&self.repository.common, &self.admin] {
                self.repository.git.await_writers(&self.path, what).await?;
            }
            rewriting.settle(self.follow_old_mark(&mark).await)?;
        }
        Ok(rewriting)
    }
}

impl Rewriting<'_> {
    /// Runs `change`, which takes HEAD, the index and the files to the commit `to`.
    pub async fn move_head(&self, to: &str, change: Call, action: &str) -> Result<()> {
        let checkout = self.checkout;
        let Some(head) = checkout.call(["rev-parse", "--quiet", "--verify", "HEAD"]).maybe(action).await?
        else {
            return self.outcome(&change.output().await?, action);
        };
        let branch = checkout.current_branch().await?;
        let edited = HashSet::from_iter(checkout.unlike_head("--untracked-files=no").await?);
        let mark = self.mark([&head, &head, to], &edited).await?;
        let output = change.output().await?;
        // A switch goes on past files that it cannot write, and may even say that all is well.
        if output.all_text().contains("error: ")
            && (branch.is_none() || branch != checkout.current_branch().await?)
            && checkout.is_half_written(&mark).await?
        {
            let back = match branch {
                Some(branch) => checkout.write(["symbolic-ref", "HEAD", &format!("refs/heads/{branch}")]),
                None => checkout.write(["update-ref", "--no-deref", "HEAD", &head]),
            };
            back.run("put HEAD back").await?;
            return Err(self.undo(&mark, failure(action, &output, LONG)).await);
        }
        self.finish(&mark, &output, action).await
    }

    /// Runs `change`, which takes only the files from the tree that they are to another.
    pub async fn move_files(&self, [from, to]: [&str; 2], change: Call, action: &str) -> Result<()> {
        let mark = self.mark([&self.checkout.head().await?, from, to], &HashSet::new()).await?;
        self.finish(&mark, &change.output().await?, action).await
    }

    async fn mark(&self, [head, from, to]: [&str; 3], edited: &HashSet<Vec<u8>>) -> Result<Mark> {
        let checkout = self.checkout;
        self.require_room()?;
        let is_taken = |path: &[u8]| checkout.file(path).symlink_metadata().is_ok_and(|it| !it.is_dir());
        let is_touched = |it: &Change| edited.contains(&it.path) || it.is_addition() && is_taken(&it.path);
        let changes = checkout.changes(from, to).await?;
        let mark = Mark {
            checkout: checkout.path.clone(),
            is_sandboxed: checkout.is_sandboxed(),
            head: head.into(),
            from: from.into(),
            to: to.into(),
            untouched: changes.into_iter().filter(|it| !is_touched(it)).map(|it| it.path).collect(),
        };
        mark.write(&checkout.mark_file()).context("note which files are about to change")?;
        Ok(mark)
    }

    async fn finish(&self, mark: &Mark, output: &Output, action: &str) -> Result<()> {
        match self.outcome(output, action) {
            Err(failure) if in_the_way(output).is_empty() => Err(self.undo(mark, failure).await),
            outcome => self.settle(Ok(())).and(outcome),
        }
    }

    fn outcome(&self, output: &Output, action: &str) -> Result<()> {
        if output.success() {
            return Ok(());
        }
        let (files, checkout) = (in_the_way(output), self.checkout.path.display());
        if files.is_empty() {
            return Err(failure(action, output, LONG));
        }
        Err(Error::refused(format!("Your own changes in {checkout} are in the way: {}.", listed(&files)))
            .hint("Nothing was changed. Commit, stash or move them, then try again.")
            .into())
    }

    /// Puts the files back, and returns all that has gone wrong.
    async fn undo(&self, mark: &Mark, failure: Failure) -> Failure {
        // Git often fails to say so, and putting the files back makes room.
        let mut failure = self.require_room().err().unwrap_or(failure);
        if let Err(Failure { error, .. }) = self.settle(self.checkout.put_back_marked(mark).await) {
            failure.error.message += &format!(" {}", error.message);
            failure.error.hint = error.hint.or(failure.error.hint);
        }
        failure
    }

    /// Only for want of room is putting back tried again. An old mark would take a person's later work for git's.
    fn settle(&self, outcome: Result<()>) -> Result<()> {
        if outcome.as_ref().is_err_and(|it| it.error.is_full_disk() || files::is_full(&self.checkout.path)) {
            return outcome;
        }
        fs::remove_file(self.checkout.mark_file()).context("note that the files have changed")?;
        outcome
    }

    fn require_room(&self) -> Result<()> {
        if files::is_full(&self.checkout.path) {
            let cause = format!("No space left on device for the files of {}.", self.checkout.path.display());
            return Err(Error::failed(cause).mind_full_disk().into());
        }
        Ok(())
    }
}

/// The user's files for whose sake git has refused to change any. A filter or a hook may indent lines too.
fn in_the_way(output: &Output) -> Vec<String> {
    let (printed, mut is_listing) = (output.all_text(), false);
    let file = |line: &str| {
        let file = line.strip_prefix('\t');
        if file.is_none() {
            is_listing = line.starts_with("error: ") && line.contains("he following ");
        }
        file.filter(|_| is_listing).map(str::to_owned)
    };
    printed.lines().filter_map(file).collect()
}
