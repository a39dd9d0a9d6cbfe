//! Comments and reviews.

use std::collections::HashMap;

use agentboard_model::{PullReview, Remark, Result};
use serde::Deserialize;

use crate::Forge;

const MAX_CHARS: usize = 10_000;

#[derive(Deserialize)]
pub(crate) struct User {
    pub login: String,
    #[serde(default, rename = "type")]
    kind: String,
}

/// Who has written something.
#[derive(Deserialize)]
pub(crate) struct Author {
    /// None if the account has been deleted.
    user: Option<User>,
    author_association: String,
}

impl Author {
    pub fn login(&self) -> String {
        self.user.as_ref().map_or("ghost".into(), |user| user.login.clone())
    }

    pub fn is_outsider(&self) -> bool {
        !["OWNER", "MEMBER", "COLLABORATOR"].contains(&self.author_association.as_str())
    }

    fn is_bot(&self) -> bool {
        self.user.as_ref().is_some_and(|user| user.kind == "Bot")
    }
}

/// A comment or a review.
#[derive(Deserialize)]
struct Written {
    id: u64,
    #[serde(flatten)]
    author: Author,
    body: Option<String>,
    #[serde(default)]
    state: String,
    path: Option<String>,
    line: Option<u64>,
}

impl Forge {
    /// Of an issue, or a pull request's conversation. What bots put there is reports, and is left out.
    pub async fn comments(&self, number: u64) -> Result<Vec<Remark>> {
        let all: Vec<Written> = self.list(&format!("issues/{number}/comments"), &[], None).await?;
        Ok(all.iter().filter(|it| !it.author.is_bot()).filter_map(|it| it.remark("comment")).collect())
    }

    /// What its reviews come to, and all that has been said on it.
    pub async fn reviews(&self, number: u64) -> Result<(Option<PullReview>, Vec<Remark>)> {
        let reviews: Vec<Written> = self.list(&format!("pulls/{number}/reviews"), &[], None).await?;
        let on_lines: Vec<Written> = self.list(&format!("pulls/{number}/comments"), &[], None).await?;
        let decides = |it: &&Written| {
            !it.author.is_outsider() && !["COMMENTED", "PENDING"].contains(&it.state.as_str())
        };
        let latest: HashMap<_, _> =
            reviews.iter().filter(decides).map(|it| (it.author.login(), it.state.as_str())).collect();
        let verdict =
            [("CHANGES_REQUESTED", PullReview::ChangesRequested), ("APPROVED", PullReview::Approved)]
                .into_iter()
                .find_map(|(state, verdict)| latest.values().any(|it| *it == state).then_some(verdict));
        let asks =
            reviews.iter().filter(|it| ["COMMENTED", "CHANGES_REQUESTED"].contains(&it.state.as_str()));
        let remarks = asks
            .filter_map(|it| it.remark("review"))
            .chain(on_lines.iter().filter_map(|it| it.remark("line")));
        Ok((verdict, remarks.collect::<Vec<_>>().into_iter().chain(self.comments(number).await?).collect()))
    }
}

impl Written {
    fn remark(&self, kind: &str) -> Option<Remark> {
        let line = self.line.map_or(String::new(), |line| format!(":{line}"));
        Some(Remark {
            id: format!("{kind}-{}", self.id),
            author: self.author.login(),
            // A bot reviews only where those who own the repository have installed it.
            outsider: self.author.is_outsider() && !self.author.is_bot(),
            place: self.path.as_ref().map(|path| format!("{path}{line}")),
            text: self
                .body
                .as_ref()
                .filter(|text| !text.trim().is_empty())?
                .chars()
                .take(MAX_CHARS)
                .collect(),
        })
    }
}
