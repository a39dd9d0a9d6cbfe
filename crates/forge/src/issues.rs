use agentboard_model::{Error, Issue, IssueFilter, Result, Time};
use serde::{Deserialize, de::IgnoredAny};

use crate::{
    Forge,
    remarks::{Author, User},
};

#[derive(Deserialize)]
struct Listed {
    number: u64,
    title: String,
    body: Option<String>,
    html_url: String,
    state: String,
    #[serde(flatten)]
    author: Author,
    labels: Vec<Label>,
    assignees: Option<Vec<User>>,
    comments: usize,
    created_at: Time,
    /// GitHub counts each pull request as an issue too.
    pull_request: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Label {
    name: String,
}

impl Forge {
    /// The open ones, the latest first.
    pub async fn issues(&self, filter: &IssueFilter) -> Result<Vec<Issue>> {
        let query = [("labels", &filter.label), ("creator", &filter.author), ("assignee", &filter.assignee)];
        let query: Vec<_> =
            query.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?))).collect();
        let words = filter.text.as_deref().unwrap_or_default().to_lowercase();
        let has_words = |issue: &Issue| {
            let text = format!("{} {}", issue.title, issue.body).to_lowercase();
            words.split_whitespace().all(|word| text.contains(word))
        };
        Ok(self
            .list("issues", &query, None)
            .await?
            .into_iter()
            .filter_map(open_issue)
            .filter(has_words)
            .collect())
    }

    pub async fn issue(&self, number: u64) -> Result<Issue> {
        open_issue(self.get(&format!("issues/{number}")).await?).ok_or_else(|| {
            Error::not_found(format!("#{number} is not an open issue."))
                .hint("`agentboard issue list` shows those.")
        })
    }
}

fn open_issue(it: Listed) -> Option<Issue> {
    let body = it.body.unwrap_or_default();
    (it.pull_request.is_none() && it.state == "open").then(|| Issue {
        version: agentboard_os::digest(format!("{}\n{body}", it.title).as_bytes())[..12].into(),
        number: it.number,
        title: it.title,
        body,
        url: it.html_url,
        author: it.author.login(),
        outsider: it.author.is_outsider(),
        labels: it.labels.into_iter().map(|label| label.name).collect(),
        assignees: it.assignees.into_iter().flatten().map(|user| user.login).collect(),
        comments: it.comments,
        created: it.created_at,
        task: None,
    })
}
