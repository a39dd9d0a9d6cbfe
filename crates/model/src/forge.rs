//! What a repository's forge holds: pull requests and issues.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    CheckResult, TaskId, Time,
    text::{counted, listed},
};

/// Where a project's pull requests and issues are.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Hosted {
    /// Such as `team/shop`.
    pub name: String,
    pub url: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PullRequest {
    pub number: u64,
    pub url: String,
    pub state: PullState,
    /// The remote's branch that holds its work.
    pub branch: String,
    /// The branch that it asks to be merged into.
    pub base: String,
    /// Of its latest commit.
    pub checks: Vec<PullCheck>,
    pub review: Option<PullReview>,
    /// Those that its agent has not been given.
    pub new_comments: usize,
    /// Those by outsiders, which no agent is given.
    pub outside_comments: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PullState {
    Draft,
    #[default]
    Open,
    Merged,
    Closed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PullReview {
    Approved,
    ChangesRequested,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PullCheck {
    pub name: String,
    pub result: CheckResult,
    pub url: Option<String>,
}

impl PullRequest {
    pub fn failed_checks(&self) -> Vec<&str> {
        self.checks.iter().filter(|check| check.has_failed()).map(|check| check.name.as_str()).collect()
    }

    pub fn has_feedback(&self) -> bool {
        self.new_comments > 0 || !self.failed_checks().is_empty()
    }

    /// A comment on what has been approved can wait.
    pub fn needs_person(&self) -> bool {
        !self.failed_checks().is_empty()
            || (self.new_comments > 0 && self.review != Some(PullReview::Approved))
    }
}

impl PullCheck {
    pub fn has_failed(&self) -> bool {
        matches!(self.result, CheckResult::Failed | CheckResult::TimedOut)
    }
}

impl fmt::Display for PullRequest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = match self.state {
            PullState::Draft => "is a draft".into(),
            PullState::Open => "is open".into(),
            PullState::Merged => {
                return write!(out, "Pull request #{} was merged into {}.", self.number, self.base);
            }
            PullState::Closed => {
                return write!(out, "Pull request #{} was closed without a merge.", self.number);
            }
        };
        let checks = match self.failed_checks() {
            failed if !failed.is_empty() => Some(format!("{} failed", listed(&failed))),
            _ if self.checks.iter().any(|it| it.result == CheckResult::Running) => {
                Some("its checks are running".into())
            }
            _ => (!self.checks.is_empty()).then(|| "its checks passed".into()),
        };
        let review = self.review.map(|review| match review {
            PullReview::Approved => "it is approved".into(),
            PullReview::ChangesRequested => "changes are requested".into(),
        });
        let comments = (self.new_comments > 0).then(|| counted(self.new_comments, "new comment"));
        let parts: Vec<String> = [Some(state), checks, review, comments].into_iter().flatten().collect();
        write!(out, "Pull request #{} {}.", self.number, parts.join("; "))
    }
}

/// What a pull request is opened with. What is left out is as last given, or else from the task and the template.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewPullRequest {
    pub title: Option<String>,
    /// `Closes #n` is added, unless it names the task's issue.
    pub body: Option<String>,
    pub draft: Option<bool>,
    /// The `to` of the changes that were read. If the work is no longer that, nothing is pushed.
    pub to: Option<String>,
}

/// Someone's words on a pull request or an issue.
#[derive(Debug, Clone)]
pub struct Remark {
    /// No other remark of the repository has it.
    pub id: String,
    pub author: String,
    pub outsider: bool,
    /// The file and line that it is about.
    pub place: Option<String>,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Issue {
    pub number: u64,
    pub title: String,
    pub body: String,
    pub url: String,
    pub author: String,
    /// Its author is not the repository's owner, a member or a collaborator.
    pub outsider: bool,
    pub labels: Vec<String>,
    pub assignees: Vec<String>,
    pub comments: usize,
    pub created: Time,
    /// Changes with its title and body.
    pub version: String,
    /// The task that has been made of it, unless that is archived.
    pub task: Option<TaskId>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct IssueFilter {
    /// Several are separated by commas, and it has all of them.
    pub label: Option<String>,
    pub author: Option<String>,
    /// A login, or `none`.
    pub assignee: Option<String>,
    /// Words in its title or body.
    pub text: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct IssuesToQueue {
    pub issues: Vec<ChosenIssue>,
    pub agent: Option<String>,
    /// Write the tasks without queueing them.
    pub backlog: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ChosenIssue {
    pub number: u64,
    /// The `version` that was read. An outsider's issue needs it.
    #[serde(default)]
    pub read: Option<String>,
}

/// `body`, saying that it closes the issue unless it names that already.
pub fn closing(body: &str, issue: Option<u64>) -> String {
    let Some(name) = issue.map(|number| format!("#{number}")) else { return body.trim().into() };
    let is_whole =
        |(at, _): (usize, &str)| !body[at + name.len()..].starts_with(|c: char| c.is_alphanumeric());
    let closes =
        if body.match_indices(&name).any(is_whole) { String::new() } else { format!("Closes {name}") };
    format!("{}\n\n{closes}", body.trim()).trim().into()
}

#[cfg(test)]
mod tests {
    use super::closing;

    #[test]
    fn a_body_closes_its_issue_unless_it_names_that_very_one() {
        assert_eq!(closing("See #123, #12a", Some(12)), "See #123, #12a\n\nCloses #12");
        assert_eq!(closing("Part of #12.", Some(12)), "Part of #12.");
        assert_eq!(closing("", Some(12)), "Closes #12");
    }
}
