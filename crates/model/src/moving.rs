//! Moving in from another program, and moving out.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Import {
    /// Without it, the program's default profile.
    pub profile: Option<String>,
    /// The program's folder, if it is not in its usual place.
    #[schema(value_type = Option<String>)]
    pub dir: Option<PathBuf>,
}

/// Each by its name. What an earlier import brought is not listed again.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Imported {
    pub sessions: Vec<String>,
    pub groups: Vec<String>,
    pub agents: Vec<String>,
    pub accounts: Vec<String>,
    pub servers: Vec<String>,
    /// What was not brought over, and why.
    pub left: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Uninstall {
    /// Worktrees stay, and may hold unmerged work.
    pub keep_data: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Uninstalled {
    /// What was taken back.
    pub removed: Vec<String>,
    /// What stays, and why.
    pub kept: Vec<String>,
}
