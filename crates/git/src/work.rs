//! What a worktree holds, as a tree, worked out without touching its index.

use std::{collections::HashSet, fs, io, path::PathBuf};

use agentboard_model::Context;
use tempfile::TempDir;

use crate::{Result, Worktree, runner::Call};

/// The trees from before and after a set-up command or a check. What it changed is not the task's work,
/// unless it has been staged, committed or changed again since.
#[derive(Debug, Clone, Copy)]
pub struct Byproduct<'a> {
    pub before: &'a str,
    pub after: &'a str,
    pub only_added: bool,
}

/// One line of `git diff-tree --raw`.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Change {
    pub old_mode: String,
    pub new_mode: String,
    pub old_id: String,
    pub new_id: String,
    pub path: Vec<u8>,
}

impl Change {
    pub fn is_addition(&self) -> bool {
        self.old_mode == "000000"
    }

    pub fn is_removal(&self) -> bool {
        self.new_mode == "000000"
    }
}

/// A private copy of a worktree's index.
pub(crate) struct ScratchIndex<'a> {
    worktree: &'a Worktree,
    file: PathBuf,
    _dir: TempDir,
}

impl Worktree {
    /// Every file that git does not ignore, committed or not, less the byproducts.
    pub async fn work(&self, byproducts: &[Byproduct<'_>]) -> Result<String> {
        let index = self.scratch_index()?;
        let staged =
            if byproducts.is_empty() { String::new() } else { self.scratch_index()?.staged().await? };
        let mut tree = index.add_all().await?;
        for byproduct in byproducts.iter().rev() {
            // Git may have collected these trees by now, and then we no longer know what they held.
            let Ok(made) = self.changes(byproduct.before, byproduct.after).await else { continue };
            let made: HashSet<&Change> =
                made.iter().filter(|change| change.is_addition() || !byproduct.only_added).collect();
            // Only the very change that the job made, and only while nobody has staged or committed it.
            let unstaged = self.changes(&staged, &tree).await?;
            let entries = unstaged.iter().filter(|change| made.contains(change)).flat_map(|change| {
                [format!("{} {}\t", change.old_mode, change.old_id).as_bytes(), &change.path, b"\0"].concat()
            });
            let revert = index.call(["update-index", "-z", "--index-info"]).input(entries.collect());
            revert.run("leave out generated files").await?;
            tree = index.tree().await?;
        }
        Ok(tree)
    }

    pub(crate) async fn changes(&self, from: &str, to: &str) -> Result<Vec<Change>> {
        let fields =
            self.call(["diff-tree", "-r", "-z", "--raw", from, to]).fields("list the changes").await?;
        let change = |pair: &[Vec<u8>]| {
            let facts = String::from_utf8_lossy(&pair[0]);
            let mut facts = facts.trim_start_matches(':').split(' ').map(str::to_owned);
            Some(Change {
                old_mode: facts.next()?,
                new_mode: facts.next()?,
                old_id: facts.next()?,
                new_id: facts.next()?,
                path: pair[1].clone(),
            })
        };
        Ok(fields.chunks_exact(2).filter_map(change).collect())
    }

    pub(crate) fn scratch_index(&self) -> Result<ScratchIndex<'_>> {
        let copy = || -> io::Result<ScratchIndex> {
            let dir = TempDir::with_prefix_in("index-", &self.repository.git.scratch)?;
            let file = dir.path().join("index");
            if let Ok(mut real) = fs::File::open(self.admin.join("index")) {
                let mut copy = fs::File::create(&file)?;
                io::copy(&mut real, &mut copy)?;
                // Git compares this time with each file's to notice edits made in the same instant.
                copy.set_modified(real.metadata()?.modified()?)?;
            }
            Ok(ScratchIndex { worktree: self, file, _dir: dir })
        };
        Ok(copy().context("copy the worktree's index")?)
    }
}

impl ScratchIndex<'_> {
    pub fn call<const N: usize>(&self, args: [&str; N]) -> Call {
        self.worktree.call(["-c", "core.splitIndex=false"]).args(args).env("GIT_INDEX_FILE", &self.file)
    }

    pub async fn add_all(&self) -> Result<String> {
        let add = || self.call(["add", "--all"]).run("read the worktree's files");
        // A file that an agent removes while git reads it fails one attempt.
        if add().await.is_err() && add().await.is_err() {
            let path = self.worktree.path.display();
            let hint = match self.worktree.is_sandboxed() {
                true => {
                    format!("Read the work in {path} before you run git there: a filter may run its code.")
                }
                false => format!("`git add --all --dry-run` in {path} shows what git cannot take."),
            };
            add().await.map_err(|failure| failure.or_hint(&hint))?;
        }
        self.tree().await
    }

    /// Ignored files, and folders that are ignored as a whole.
    pub async fn ignored(&self) -> Result<Vec<Vec<u8>>> {
        let list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        let entries = self.call(list).fields("list the ignored files").await?;
        // Git also lists a folder that holds only ignored entries, just before those entries.
        let is_mere_parent = |at: usize| {
            entries[at].ends_with(b"/")
                && entries.get(at + 1).is_some_and(|next| next.starts_with(&entries[at]))
        };
        Ok((0..entries.len()).filter(|at| !is_mere_parent(*at)).map(|at| entries[at].clone()).collect())
    }

    /// What is staged, less the files that are in conflict.
    pub async fn staged(&self) -> Result<String> {
        if let Ok(tree) = self.tree().await {
            return Ok(tree);
        }
        let unmerged = self
            .call(["diff-files", "-z", "--name-only", "--diff-filter=U"])
            .run("look for conflicts")
            .await?;
        let set_aside = self.call(["update-index", "--force-remove", "-z", "--stdin"]).input(unmerged.stdout);
        set_aside.run("set the conflicts aside").await?;
        self.tree().await
    }

    pub async fn tree(&self) -> Result<String> {
        self.call(["write-tree"]).text("record the worktree's files").await
    }
}
