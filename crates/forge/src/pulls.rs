use agentboard_model::{PullRequest, PullState, Result};
use serde::Deserialize;
use serde_json::json;

use crate::Forge;

/// What a pull request is opened with.
pub struct Opening<'a> {
    pub title: &'a str,
    pub body: &'a str,
    pub draft: bool,
    /// The repository that has the branch: this one, or a fork.
    pub from: &'a Forge,
    pub branch: &'a str,
    pub base: &'a str,
}

/// A pull request as it is now, without its checks and comments.
pub struct Standing {
    pub request: PullRequest,
    /// Its latest commit.
    pub head: String,
    /// Once it is merged, the commit that its base was moved to.
    pub merged_as: Option<String>,
    pub conflicts: bool,
    /// Changes when its comments or reviews do.
    pub stamp: String,
}

#[derive(Deserialize)]
struct Pull {
    number: u64,
    html_url: String,
    state: String,
    #[serde(default)]
    draft: bool,
    head: Side,
    base: Side,
    merged_at: Option<String>,
    merge_commit_sha: Option<String>,
    mergeable: Option<bool>,
    updated_at: String,
    comments: Option<u64>,
    review_comments: Option<u64>,
}

#[derive(Deserialize)]
struct Side {
    #[serde(rename = "ref")]
    branch: String,
    /// Its owner and its branch.
    label: String,
    sha: String,
}

impl Forge {
    pub async fn open_pull(
        &self,
        Opening { title, body, draft, from, branch, base }: Opening<'_>,
    ) -> Result<PullRequest> {
        let new =
            json!({"title": title, "body": body, "draft": draft, "head": from.label(branch), "base": base});
        Ok(Standing::from(self.send::<Pull>("POST", "pulls", new).await?).request)
    }

    pub async fn pull(&self, number: u64) -> Result<Standing> {
        self.get::<Pull>(&format!("pulls/{number}")).await.map(Into::into)
    }

    /// The open ones whose work is in `from`: on this branch, or on any.
    pub async fn open_pulls(&self, from: &Self, branch: Option<&str>) -> Result<Vec<PullRequest>> {
        let label = branch.map(|branch| from.label(branch));
        let pulls: Vec<Pull> =
            self.list("pulls", &Vec::from_iter(label.as_deref().map(|it| ("head", it))), None).await?;
        // GitHub passes over a filter that it does not understand.
        let is_wanted =
            |it: &Pull| it.head.label.eq_ignore_ascii_case(&from.label(branch.unwrap_or(&it.head.branch)));
        Ok(pulls.into_iter().filter(is_wanted).map(|pull| Standing::from(pull).request).collect())
    }

    pub async fn retarget(&self, number: u64, base: &str) -> Result<()> {
        self.call("PATCH", &format!("pulls/{number}"), Some(json!({"base": base}))).await.map(drop)
    }

    fn label(&self, branch: &str) -> String {
        format!("{}:{branch}", self.owner)
    }
}

impl From<Pull> for Standing {
    fn from(pull: Pull) -> Self {
        let state = match pull.state.as_str() {
            _ if pull.merged_at.is_some() => PullState::Merged,
            "closed" => PullState::Closed,
            _ if pull.draft => PullState::Draft,
            _ => PullState::Open,
        };
        let (branch, base) = (pull.head.branch, pull.base.branch);
        Self {
            request: PullRequest {
                number: pull.number,
                url: pull.html_url,
                state,
                branch,
                base,
                ..PullRequest::default()
            },
            head: pull.head.sha,
            merged_as: pull.merge_commit_sha.filter(|_| state == PullState::Merged),
            conflicts: pull.mergeable == Some(false),
            stamp: json!([pull.updated_at, pull.comments, pull.review_comments]).to_string(),
        }
    }
}
