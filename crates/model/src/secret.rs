use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Error, Result};

pub const MAX_SECRET_BYTES: usize = 32 << 10;

/// Never with its value.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Secret {
    pub name: String,
    /// Such as `the keychain` or `the variable NPM_TOKEN`.
    pub source: String,
    /// Such as `the flow nightly`.
    pub used_by: Vec<String>,
}

/// Exactly one of these. It has no `Debug`, so that no log can have it.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewSecret {
    /// It goes into the system's keychain.
    pub value: Option<String>,
    /// A variable of the daemon's environment.
    pub env: Option<String>,
    /// A shell line that prints it.
    pub command: Option<String>,
}

/// It is also the name of a variable.
pub fn require_secret_name(name: &str) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    if !is_plain || !name.starts_with(|c: char| c.is_ascii_uppercase()) || name.len() > 100 {
        return Err(Error::usage(format!("`{}` is no name for a secret.", crate::text::one_line(name, 60)))
            .hint("Use up to 100 capitals, digits and underscores, such as NPM_TOKEN."));
    } else if ["HOME", "PATH", "PWD", "SHELL", "USER"].contains(&name) || name.starts_with("AGENTBOARD_") {
        return Err(
            Error::usage(format!("Commands need `{name}` for something else.")).hint("Choose another name.")
        );
    }
    Ok(())
}
