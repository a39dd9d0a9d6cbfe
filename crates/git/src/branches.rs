//! A repository's branches and history, as a person looks through them.

use agentboard_model::{Branch, Commit, Error, Push, Time, review::FileChange};

use crate::{Repository, Result, Worktree};

/// The latest, of each of local and remote ones.
const MAX_BRANCHES: &str = "--count=1000";

impl Repository {
    /// Local branches, then those that only a remote has, the latest first. Only what the refs tell is filled in.
    pub async fn all_branches(&self) -> Result<Vec<Branch>> {
        const FORMAT: &str = "--format=%(refname:lstrip=2)%00%(symref)%00%(upstream:lstrip=2)%00%(upstream:track,nobracket)\
                              %00%(objectname)%00%(parent)%00%(authorname)%00%(committerdate:unix)%00%(subject)";
        let mut branches: Vec<Branch> = Vec::new();
        for (kind, is_remote) in [("refs/heads", false), ("refs/remotes", true)] {
            let list = self.call(["for-each-ref", "--sort=-committerdate", MAX_BRANCHES, FORMAT, kind]);
            for line in list.text("list the branches").await?.lines() {
                let fields: Vec<&str> = line.split('\0').collect();
                let [name, "", upstream, track, ref last @ ..] = fields[..] else { continue };
                let is_local_too = |it: &Branch| it.push.as_ref().is_some_and(|push| push.upstream == name);
                if is_remote && branches.iter().any(is_local_too) {
                    continue;
                }
                let count =
                    |word| track.split(", ").find_map(|it| it.strip_prefix(word)?.parse().ok()).unwrap_or(0);
                let push = Push {
                    upstream: upstream.into(),
                    ahead: count("ahead "),
                    behind: count("behind "),
                    gone: track == "gone",
                };
                let (push, commit) =
                    ((!upstream.is_empty()).then_some(push), commit(last).unwrap_or_default());
                branches.push(Branch { name: name.into(), is_remote, push, commit, ..Branch::default() });
            }
        }
        Ok(branches)
    }

    /// How many commits `commit` has that `base` lacks, and lacks that `base` has.
    pub async fn distance(&self, commit: &str, base: &str) -> Result<(usize, usize)> {
        let count = self.call(["rev-list", "--left-right", "--count", &format!("{commit}...{base}")]);
        let counts = count.text("compare branches").await?;
        let mut counts = counts.split_whitespace().flat_map(str::parse);
        Ok((counts.next().unwrap_or(0), counts.next().unwrap_or(0)))
    }

    /// Of all branches, the latest first, and none before any of its children.
    pub async fn history(&self, count: usize) -> Result<Vec<Commit>> {
        let format =
            ["--no-commit-header", "--format=%H%x00%P%x00%an%x00%ct%x00%s", &format!("--max-count={count}")];
        let list = self.call(["rev-list", "--date-order", "--branches", "--remotes"]).args(format);
        let lines = list.text("read the history").await?;
        Ok(lines.lines().filter_map(|line| commit(&line.split('\0').collect::<Vec<_>>())).collect())
    }

    /// Against its first parent.
    pub async fn files_of(&self, commit: &str) -> Result<Vec<FileChange>> {
        self.require_tree(commit).await?;
        let parent = self
            .call(["rev-parse", "--quiet", "--verify", &format!("{commit}^")])
            .maybe("read a commit")
            .await?;
        let from = match parent {
            Some(parent) => parent,
            None => self.call(["hash-object", "-t", "tree", "/dev/null"]).text("read a commit").await?,
        };
        self.file_changes(&from, commit).await
    }

    pub async fn create_branch(&self, name: &str, commit: &str) -> Result<()> {
        self.require_branch_name(name).await?;
        if self.branch_tip(name).await?.is_some() {
            return Err(Error::refused(format!("There is already a branch {name}."))
                .hint("Choose another name.")
                .into());
        }
        self.write(["branch", "--no-track", name, commit]).run("make the branch").await.map(drop)
    }
}

impl Worktree {
    pub async fn current_branch(&self) -> Result<Option<String>> {
        let head = self.call(["symbolic-ref", "--quiet", "HEAD"]).maybe("read HEAD").await?;
        Ok(head.and_then(|head| Some(head.strip_prefix("refs/heads/")?.into())))
    }

    /// A new folder counts as one.
    pub async fn uncommitted(&self, with_new: bool) -> Result<Vec<String>> {
        let new = if with_new { "--untracked-files=normal" } else { "--untracked-files=no" };
        Ok(self.unlike_head(new).await?.iter().map(|path| String::from_utf8_lossy(path).into()).collect())
    }

    /// The files that differ from HEAD, in the index or outside it. `new` is git's option about untracked ones.
    pub(crate) async fn unlike_head(&self, new: &str) -> Result<Vec<Vec<u8>>> {
        let status = self.call(["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules", new]);
        let entries = status.fields("list the uncommitted changes").await?;
        Ok(entries.iter().filter_map(|entry| Some(entry.get(3..)?.to_vec())).collect())
    }

    /// As `git switch` does: uncommitted changes come along, or it is refused.
    pub async fn switch(&self, name: &str) -> Result<()> {
        let (rewriting, branch) = (self.rewriting().await?, self.repository.base(name).await?);
        if self.current_branch().await?.as_ref() != Some(&branch.target)
            && let Some(other) = self.repository.checkout_of(&branch.target).await?
        {
            return Err(Error::refused(format!("{} is checked out in {}.", branch.target, other.display()))
                .hint(
                    "Git allows a branch in one folder at a time. Work there, or make a new branch from it.",
                )
                .into());
        }
        let switch =
            self.call_as_configured(["switch", "--quiet", "--no-overwrite-ignore"]).writing(&self.admin);
        let (switch, to) = match self.repository.branch_tip(&branch.target).await? {
            Some(tip) => (switch.args(["--", &branch.target]), Some(tip)),
            None => (
                switch.args(["--track", &format!("refs/remotes/{}", branch.name)]),
                self.repository.base_tip(&branch).await?,
            ),
        };
        rewriting.move_head(&to.unwrap_or_default(), switch, &format!("switch to {name}")).await
    }
}

fn commit(fields: &[&str]) -> Option<Commit> {
    let [id, parents, author, seconds, subject] = *fields else { return None };
    Some(Commit {
        id: id.into(),
        parents: parents.split_whitespace().map(str::to_owned).collect(),
        author: author.into(),
        at: Time::from_millis(seconds.parse::<i64>().ok()?.checked_mul(1000)?),
        subject: subject.into(),
    })
}
