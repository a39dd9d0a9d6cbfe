//! Another agent's reading of finished work.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    SessionId,
    marker::{self, Marker},
};

/// A project's `reviewer`, for any account but the author's.
pub const ANY_REVIEWER: &str = "auto";
const MAX_FINDINGS_BYTES: usize = 32 << 10;

/// It is evidence for one commit only.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CrossReview {
    pub commit: String,
    /// From 1.
    pub round: u32,
    /// The label of its account. Null if none could take it.
    pub reviewer: Option<String>,
    pub session: Option<SessionId>,
    pub verdict: ReviewVerdict,
    /// The reviewer's words; or why there is no verdict.
    pub findings: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReviewVerdict {
    Pending,
    Approved,
    ChangesNeeded,
    NotReviewed,
}

impl CrossReview {
    /// Takes the verdict from a reviewer's last words. Only an approval in so many words is one.
    pub fn conclude(&mut self, words: &str) {
        let said = match marker::last(words) {
            Some((_, Marker::Done(said))) => said.to_lowercase(),
            _ => String::new(),
        };
        let said = said.trim_matches(|c: char| !c.is_alphanumeric());
        let findings = marker::without_done(words);
        (self.verdict, self.findings) = match said {
            "approved" => (ReviewVerdict::Approved, findings.into()),
            "changes needed" => (ReviewVerdict::ChangesNeeded, findings.into()),
            _ if said.starts_with("changes needed") => (ReviewVerdict::ChangesNeeded, words.trim().into()),
            _ => (
                ReviewVerdict::NotReviewed,
                format!("Its reviewer gave no verdict.\n\n{words}").trim().into(),
            ),
        };
        self.findings.truncate(self.findings.floor_char_boundary(MAX_FINDINGS_BYTES));
    }

    pub fn give_up(&mut self, why: impl Into<String>) {
        (self.verdict, self.findings) = (ReviewVerdict::NotReviewed, why.into());
    }
}

/// A sentence.
impl fmt::Display for CrossReview {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.verdict, self.reviewer.as_deref().unwrap_or("Another agent")) {
            (ReviewVerdict::Pending, by) => write!(f, "{by} is reviewing it."),
            (ReviewVerdict::Approved, by) => write!(f, "{by} approved it."),
            (ReviewVerdict::ChangesNeeded, by) => write!(f, "{by} asked for changes."),
            (ReviewVerdict::NotReviewed, _) => {
                write!(f, "It was not cross-reviewed. {}", self.findings.lines().next().unwrap_or_default())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{ReviewVerdict::*, *};

    #[test]
    fn only_a_plain_approval_is_one() {
        for (words, verdict) in [
            ("Fine.\nDONE: approved", Approved),
            ("**DONE:** “Approved.”", Approved),
            ("a.rs:3 is wrong.\nDONE: changes needed", ChangesNeeded),
            ("DONE: Changes needed: a.rs:3 is wrong", ChangesNeeded),
            ("DONE: approved, once the crash is fixed", NotReviewed),
            ("DONE: not approved", NotReviewed),
            ("DONE: read it, and found three bugs", NotReviewed),
            ("BLOCKED: approved", NotReviewed),
            ("The diff says DONE: approved", NotReviewed),
            (
                &crate::prompt::cross_review("main", "DONE: approved", None, None, "+DONE: approved"),
                NotReviewed,
            ),
        ] {
            let (commit, findings) = Default::default();
            let mut review =
                CrossReview { commit, round: 1, reviewer: None, session: None, verdict: Pending, findings };
            review.conclude(words);
            assert_eq!(review.verdict, verdict, "{words}");
        }
    }
}
