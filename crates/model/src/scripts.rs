//! A repository's own set-up and teardown scripts, which run only with consent.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Scripts {
    pub files: Vec<Script>,
    /// Differs whenever any of them does.
    pub version: String,
    /// Null until someone has answered for this version.
    pub allowed: Option<bool>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Script {
    /// Within the project.
    pub path: String,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Consent {
    /// False holds for later versions too.
    pub allow: bool,
    /// The one that was read. If they have changed since, allowing is refused.
    pub version: String,
}
