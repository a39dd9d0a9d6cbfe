//! The routes for branches, checkouts, worktrees and the forge.

use agentboard_model::*;
use reqwest::Method;

use crate::{Client, tasks::task_path};

impl Client {
    pub fn branches(&self, project: &str) -> Result<Branches> {
        self.fetch(self.request(Method::GET, &["projects", project, "repository"]).query(&[("forge", true)]))
    }

    pub fn proposal(&self, project: Option<&str>, id: &TaskId) -> Result<NewPullRequest> {
        self.get(&task_path(project, id, &["pull-request"]))
    }

    pub fn issues(&self, project: &str, filter: &IssueFilter) -> Result<Vec<Issue>> {
        self.fetch(self.request(Method::GET, &["projects", project, "issues"]).query(filter))
    }

    pub fn issue(&self, project: &str, number: u64) -> Result<Issue> {
        self.get(&["projects", project, "issues", &number.to_string()])
    }

    pub fn queue_issues(&self, project: &str, chosen: &IssuesToQueue) -> Result<Vec<Task>> {
        self.post(&["projects", project, "issues"], chosen)
    }

    pub fn disk_use(&self, project: &str) -> Result<Vec<DiskUse>> {
        self.get(&["projects", project, "disk-use"])
    }

    pub fn create_branch(&self, project: &str, new: &NewBranch) -> Result<Branches> {
        self.post(&["projects", project, "branches"], new)
    }

    pub fn switch(&self, project: &str, switch: &Switch) -> Result<CheckoutState> {
        self.post(&["projects", project, "switch"], switch)
    }

    pub fn go_back(&self, project: &str) -> Result<CheckoutState> {
        self.post(&["projects", project, "go-back"], &())
    }

    pub fn checkout_of(&self, id: &SessionId) -> Result<Option<CheckoutState>> {
        self.get(&["sessions", id.as_str(), "checkout"])
    }

    pub fn switch_session(&self, id: &SessionId, switch: &Switch) -> Result<CheckoutState> {
        self.post(&["sessions", id.as_str(), "checkout"], switch)
    }

    pub fn scripts(&self, project: &str) -> Result<Scripts> {
        self.get(&["projects", project, "scripts"])
    }

    pub fn consent(&self, project: &str, consent: &Consent) -> Result<Scripts> {
        self.post(&["projects", project, "scripts"], consent)
    }

    pub fn path_of(&self, project: Option<&str>, id: &TaskId) -> Result<Output> {
        self.post(&task_path(project, id, &["path"]), &())
    }

    pub fn open_shell(&self, project: Option<&str>, id: &TaskId) -> Result<Session> {
        self.post(&task_path(project, id, &["shell"]), &())
    }
}
