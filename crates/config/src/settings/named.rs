//! The tables that there is one of for each account, group, project and secret.

use std::{collections::BTreeMap, num::NonZeroUsize, path::PathBuf};

use agentboard_model::{MergeStyle, Permissions, Priority};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AccountSettings {
    /// # Agent
    /// Left out for an agent's own account, which has that agent's name.
    pub agent: Option<String>,
    /// # Folder
    /// Where its CLI keeps its sign-in and conversations.
    pub dir: Option<PathBuf>,
    /// # Variables
    #[schemars(extend("x-secret" = true))]
    pub env: BTreeMap<String, String>,
    /// # Tasks at once
    /// In place of the queue's limit for one account.
    pub parallel: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GroupSettings {
    /// # Folder
    /// Where its sessions start.
    #[schemars(extend("format" = "folder"))]
    pub dir: Option<PathBuf>,
    /// # Account
    /// For its sessions and tasks.
    #[schemars(extend("format" = "agent"))]
    pub account: Option<String>,
    /// # Environment files
    /// Each has `NAME=value` lines.
    pub env_files: Vec<PathBuf>,
    /// # Tasks at once
    pub parallel: Option<NonZeroUsize>,
    /// # Run in a sandbox
    /// Its agents, and the commands that run their code.
    pub sandbox: bool,
    /// # MCP servers
    pub mcp: Vec<String>,
    /// # Skills
    pub skills: Vec<String>,
    /// # Place
    /// Among the groups beside it.
    pub order: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProjectSettings {
    /// # Repository
    #[schemars(extend("format" = "folder"))]
    pub path: Option<PathBuf>,
    /// # Folder in the repository
    /// The part of a monorepo that it is.
    pub folder: Option<PathBuf>,
    /// # Aliases
    /// Other names that it answers to.
    pub aliases: Vec<String>,
    /// # Base branch
    /// Without it, the repository's default.
    pub base: Option<String>,
    /// # Set-up command
    /// Runs in each new worktree before the agent starts.
    pub setup: Option<String>,
    /// # Check command
    /// Runs when the agent has finished, and a failure goes back to it.
    pub check: Option<String>,
    /// # Teardown command
    /// Runs in a worktree before that is removed.
    pub teardown: Option<String>,
    /// # Dev command
    /// Serves a preview of a task's work, on `$PORT`.
    pub dev: Option<String>,
    /// # Give each task a worktree
    /// Otherwise its tasks work in your checkout.
    #[schemars(extend("default" = true))]
    pub worktree: Option<bool>,
    /// # Folder of its worktrees
    /// Relative to the repository. Without it they are in the home folder.
    pub worktrees: Option<PathBuf>,
    /// # Check out Git LFS files
    #[schemars(extend("default" = true))]
    pub lfs: Option<bool>,
    /// # Scripts that may run
    /// The version of the repository's own that you have allowed, or `never`. `agentboard project scripts` writes it.
    pub scripts: Option<String>,
    /// # Default agent
    #[schemars(extend("format" = "agent"))]
    pub agent: Option<String>,
    /// # Accounts
    /// The only ones that its work may use. Empty allows all.
    #[schemars(extend("format" = "agent"))]
    pub accounts: Vec<String>,
    /// # Permissions
    /// In place of each agent's.
    pub permissions: Option<Permissions>,
    /// # Run in a sandbox
    /// Its agents, and the commands that run their code.
    pub sandbox: bool,
    /// # Default priority
    pub priority: Option<Priority>,
    /// # Route plain lines
    /// In place of the queue's setting.
    pub route: Option<bool>,
    /// # Agents may finish the tasks that they take
    /// Otherwise they hand them in for review.
    pub agents_finish: bool,
    /// # Reviewer
    /// The agent or account that reads finished work, or `auto`.
    #[schemars(extend("format" = "reviewer"))]
    pub reviewer: Option<String>,
    /// # How work lands
    pub merge: MergeStyle,
    /// # Land by itself
    /// Work that has passed its check and its cross-review needs no person.
    pub auto_merge: bool,
    /// # Land by pull request
    pub pull_requests: bool,
    /// # MCP servers
    pub mcp: Vec<String>,
    /// # Skills
    pub skills: Vec<String>,
    /// # Approval rules
    /// What its agents may do without asking.
    pub allow: Vec<String>,
}

/// With neither of these, its value is in the system's keychain.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SecretSettings {
    /// # Variable
    /// The one of the daemon's environment that holds it. No agent gets that variable.
    pub env: Option<String>,
    /// # Command
    /// A shell line that prints it.
    pub command: Option<String>,
}
