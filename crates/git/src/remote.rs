//! Fetching and pushing. Nothing is ever pushed by force.

use std::time::Duration;

use agentboard_model::{Error, text::one_line};
use agentboard_os::command::Output;

use crate::{
    Base, Failure, Repository, Result, Worktree,
    runner::{Call, FETCH},
};

/// A task waits this long for its base.
const FETCH_LIMIT: Duration = Duration::from_secs(30);
/// In the order in which GitHub looks. Case does not matter.
const TEMPLATE_FOLDERS: [&str; 3] = [".github/", "", "docs/"];

impl Repository {
    /// The remote whose branch of the same name the base follows.
    pub async fn remote_of(&self, base: &Base) -> Result<Option<String>> {
        let Base { name, target, .. } = base;
        if let Some(remote) = name.strip_suffix(&format!("/{target}")) {
            return Ok(Some(remote.into()));
        }
        if self.setting(&format!("branch.{target}.merge")).await? == Some(format!("refs/heads/{target}")) {
            return Ok(self.setting(&format!("branch.{target}.remote")).await?.filter(|it| it != "."));
        }
        Ok(self.tip(&format!("refs/remotes/origin/{target}")).await?.map(|_| "origin".into()))
    }

    /// Where new branches go: the user's fork, if they have set one.
    pub async fn push_remote(&self, usual: &str) -> Result<String> {
        Ok(self.setting("remote.pushDefault").await?.unwrap_or(usual.into()))
    }

    /// As git uses it, and as it is written, which differ where `insteadOf` applies.
    pub async fn addresses_of(&self, remote: &str) -> Result<Vec<String>> {
        let Some(written) = self.setting(&format!("remote.{remote}.url")).await? else {
            return Ok(Vec::new());
        };
        Ok(vec![self.call(["remote", "get-url", "--", remote]).text("read a remote").await?, written])
    }

    pub async fn fetch(&self, remote: &str, branch: &str) -> Result<()> {
        self.fetch_as(remote, branch, &format!("+refs/heads/{branch}:refs/remotes/{remote}/{branch}")).await
    }

    /// Fetches work whose branch may be gone, and returns where it left the history that it was merged into.
    pub async fn fetch_merged(&self, remote: &str, head: &str, merged_as: &str) -> Result<String> {
        self.fetch_as(remote, head, &format!("{head}:refs/agentboard/merged/{head}")).await?;
        self.call(["merge-base", "--", head, &format!("{merged_as}^")]).text("find the merge base").await
    }

    async fn fetch_as(&self, remote: &str, name: &str, refspec: &str) -> Result<()> {
        // A turn of its own, so that a slow network holds up no worktree.
        let fetch = self.call(FETCH).args(["--", remote, refspec]).writing(&self.common.join("remotes"));
        over_network(fetch.within(FETCH_LIMIT), &format!("fetch {name} from {remote}")).await.map(drop)
    }

    /// Asks the remote itself.
    pub async fn tip_on(&self, remote: &str, branch: &str) -> Result<Option<String>> {
        let reference = format!("refs/heads/{branch}");
        let ask = self.call(["ls-remote", "--", remote, &reference]).within(FETCH_LIMIT);
        let listed = over_network(ask, &format!("reach {remote}")).await?.text();
        Ok(listed.lines().find_map(|line| line.strip_suffix(&format!("\t{reference}"))).map(Into::into))
    }

    pub async fn pull_request_template(&self, commit: &str) -> Result<String> {
        let list = self.call(["ls-tree", "--name-only", commit, ".", ".github/", "docs/"]);
        let files = list.text("look for a template").await?;
        for folder in TEMPLATE_FOLDERS {
            let is_template = |path: &&str| {
                let wanted =
                    |ending| path.eq_ignore_ascii_case(&format!("{folder}pull_request_template{ending}"));
                wanted(".md") || wanted(".txt")
            };
            if let Some(path) = files.lines().find(is_template) {
                let text = self
                    .call(["cat-file", "blob", &format!("{commit}:{path}")])
                    .text("read the template")
                    .await?;
                return Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
            }
        }
        Ok(String::new())
    }

    async fn setting(&self, key: &str) -> Result<Option<String>> {
        self.call(["config", "--get", key]).maybe("read git's settings").await
    }
}

impl Worktree {
    /// It is pushed from here, where the project is set up and its hooks can run. A sandbox's work is pushed from
    /// the user's checkout, since LFS needs its hook.
    pub async fn push(&self, fork_point: &str, commit: &str, remote: &str, branch: &str) -> Result<()> {
        let hooked = match self.is_sandboxed() {
            true => self.repository.call([""; 0]).with_hook_limit(),
            false => self.with_hooks(fork_point, commit).await?,
        };
        let push = hooked.args([
            "push",
            "--quiet",
            "--no-follow-tags",
            "--",
            remote,
            &format!("{commit}:refs/heads/{branch}"),
        ]);
        over_network(push, &format!("push {branch} to {remote}")).await?;
        // A clone of a single branch cannot follow another, and needs not.
        let upstream = format!("--set-upstream-to={remote}/{branch}");
        self.repository.write(["branch", "--quiet", &upstream, "--", &self.branch]).output().await.map(drop)
    }
}

/// The cause is in what the other side or a hook says, and seldom in git's own last words.
pub(crate) async fn over_network(call: Call, action: &str) -> Result<Output> {
    let output = call.output().await?;
    if output.success() {
        return Ok(output);
    }
    let printed = output.all_text();
    let is_telling =
        |line: &&str| !["hint:", "To ", "error: failed to push"].iter().any(|it| line.starts_with(it));
    let lines: Vec<&str> =
        printed.lines().filter(is_telling).map(|it| it.trim_start_matches("fatal: ")).collect();
    let cause = match output.status {
        None => "there was no answer in time".into(),
        Some(_) => one_line(&lines[lines.len().saturating_sub(8)..].join("\n"), 600),
    };
    Err(Failure::from(Error::failed(format!("Could not {action}: {}.", cause.trim_end_matches('.')))))
}
