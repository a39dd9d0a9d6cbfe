//! The folders of this machine.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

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
