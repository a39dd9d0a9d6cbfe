use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Kind, Time};

/// Something that has been deleted, and can be restored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Binned {
    /// Names it in the bin.
    pub entry: String,
    pub kind: Kind,
    /// Its own id, or a project's slug.
    pub id: String,
    pub title: String,
    /// Null for a template.
    pub project: Option<String>,
    /// The subtasks that went with a task.
    pub subtasks: Vec<crate::TaskId>,
    pub deleted: Time,
    pub by: String,
}
