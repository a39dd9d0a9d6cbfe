//! Groups of sessions and tasks. A name is a path, such as `work/billing`, and settings hold for all beneath.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_with::rust::double_option;
use utoipa::ToSchema;

use crate::{Error, Result, fields, text::slug};

const MAX_DEPTH: usize = 10;

/// With its own settings, and none that it inherits.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Group {
    /// Its parents' names and its own, with `/` between them.
    pub name: String,
    /// Where its sessions start.
    #[schema(value_type = Option<String>)]
    pub dir: Option<PathBuf>,
    /// An account, or an agent for its own.
    pub account: Option<String>,
    #[schema(value_type = Vec<String>)]
    pub env_files: Vec<PathBuf>,
    /// How many of its tasks run at once.
    pub parallel: Option<usize>,
    pub sandbox: bool,
    pub mcp: Vec<String>,
    pub skills: Vec<String>,
}

/// What is left out stays as it is. Null removes a setting.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct GroupChange {
    /// Renames or moves it, with all that is in it.
    pub name: Option<String>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub dir: Option<Option<PathBuf>>,
    #[serde(with = "double_option", skip_serializing_if = "Option::is_none")]
    pub account: Option<Option<String>>,
    #[schema(value_type = Option<Vec<String>>)]
    pub env_files: Option<Vec<PathBuf>>,
    /// 0 is no limit.
    pub parallel: Option<u32>,
    pub sandbox: Option<bool>,
    /// Among the groups beside it, from 0.
    pub place: Option<usize>,
}

/// A name as a person typed it, tidied.
pub fn name(given: &str) -> Result<String> {
    let given = fields::group(Some(given.trim().trim_start_matches('#').into()))?.unwrap_or_default();
    let parts: Vec<&str> = given.split('/').map(str::trim).filter(|part| !part.is_empty()).collect();
    if !(1..=MAX_DEPTH).contains(&parts.len()) || parts.iter().any(|part| slug(part).is_empty()) {
        return Err(Error::usage(format!("`{given}` cannot be a group's name."))
            .hint(format!("Give one such as billing or work/billing, at most {MAX_DEPTH} deep.")));
    }
    Ok(parts.join("/"))
}

/// Equal for names that differ only in case, accents or punctuation.
pub fn key(name: &str) -> String {
    name.split('/').map(slug).collect::<Vec<_>>().join("/")
}

/// Its outermost parent first, and itself last.
pub fn lineage(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.match_indices('/').map(|(at, _)| &name[..at]).chain([name])
}

pub fn parent(name: &str) -> Option<&str> {
    Some(name.rsplit_once('/')?.0)
}

/// Its own part of its name.
pub fn label(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// What follows `outer` in its name, if it is that group or inside it.
pub fn beneath<'a>(name: &'a str, outer: &str) -> Option<&'a str> {
    let outer = key(outer);
    lineage(name).find(|part| key(part) == outer).map(|part| &name[part.len()..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_is_inside_another_by_whole_names_in_any_spelling() {
        assert_eq!(name(" #Work / Bug fixes/").unwrap(), "Work/Bug fixes");
        assert_eq!(beneath("Work/Bug fixes/old", "work/bug-fixes"), Some("/old"));
        assert_eq!(beneath("workshop", "work"), None);
        assert!(["", "/", "a/!!"].iter().all(|given| name(given).is_err()));
    }
}
