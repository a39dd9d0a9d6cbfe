//! What this machine has: agents and folders.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Error;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentStatus {
    pub name: String,
    pub label: String,
    pub installed: bool,
    pub version: Option<String>,
    /// Null where we cannot tell.
    pub signed_in: Option<bool>,
    /// Why it cannot take a task, and the fix.
    pub problem: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Folder {
    pub name: String,
    #[schema(value_type = String)]
    pub path: PathBuf,
    pub is_repository: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FolderListing {
    #[serde(flatten)]
    pub folder: Folder,
    #[schema(value_type = Option<String>)]
    pub parent: Option<PathBuf>,
    /// The folders in it, by name, without hidden ones.
    pub folders: Vec<Folder>,
    /// It has more than are listed.
    pub more: bool,
    /// Where sessions have run and projects are, latest first.
    pub recent: Vec<Folder>,
}
