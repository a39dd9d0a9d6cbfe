//! Notes: a project's memory.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Error, Result, TaskId, Time, Update, text};

const MAX_ID_CHARS: usize = 120;
const MAX_HOOK_CHARS: usize = 160;
/// A longer body earns a warning.
pub const LONG_NOTE_CHARS: usize = 3500;

/// One piece of a project's memory.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Note {
    pub id: String,
    pub title: String,
    /// The tasks that it came from.
    pub sources: Vec<TaskId>,
    pub created: Time,
    pub updated: Time,
    /// When an agent last read it, to the day.
    pub last_used: Time,
    pub version: u32,
    pub body: String,
    /// Highest version first.
    pub history: Vec<Update>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LinkedNote {
    #[serde(flatten)]
    pub note: Note,
    pub project: String,
    /// The notes and tasks that link to it.
    pub backlinks: Vec<Backlink>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Backlink {
    pub kind: Kind,
    pub id: String,
    pub title: String,
}

/// A kind of thing in the vault.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Note,
    Task,
    Project,
    Template,
}

/// A line of the index.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ListedNote {
    pub id: String,
    pub title: String,
    /// Its first line that is no heading.
    pub hook: String,
    pub sources: Vec<TaskId>,
    pub updated: Time,
    pub version: u32,
    pub project: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewNote {
    /// Without it, the note keeps its own.
    pub title: Option<String>,
    pub body: String,
    /// What changed, and why. An agent must give it.
    pub summary: Option<String>,
    /// Added to those that it has.
    pub sources: Vec<TaskId>,
    /// The body that was edited, which is empty for a new note. If the note has another, this is refused.
    pub previous: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SavedNote {
    #[serde(flatten)]
    pub note: Note,
    #[serde(rename = "isNew")]
    pub is_new: bool,
    pub warning: Option<String>,
}

impl Note {
    pub fn hook(&self) -> String {
        let line = self.body.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
        text::one_line(line.unwrap_or_default(), MAX_HOOK_CHARS)
    }

    pub fn listed(self, project: &str) -> ListedNote {
        let (hook, Self { id, title, sources, updated, version, .. }) = (self.hook(), self);
        ListedNote { id, title, hook, sources, updated, version, project: project.into() }
    }
}

/// Whether this may be the id of a note or a template, and so its file's name.
pub fn is_file_id(id: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9'));
    id.len() <= MAX_ID_CHARS && id.split('-').all(is_word)
}

pub fn note_id(given: &str) -> Result<String> {
    let id = given.trim().to_ascii_lowercase();
    if is_file_id(&id) {
        return Ok(id);
    }
    let example = Some(text::slug(given)).filter(|slug| is_file_id(slug)).unwrap_or("time-zones".into());
    Err(Error::usage(format!("`{}` is no id for a note.", text::one_line(given, 60))).hint(format!(
        "Use up to {MAX_ID_CHARS} letters and digits, with single hyphens between words, such as `{example}`."
    )))
}

/// The notes that some Markdown links to outside its code, each once.
pub fn wikilinks<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let linking = texts.into_iter().filter(|text| text.contains("[["));
    let events = linking.flat_map(|text| Parser::new_ext(text, Options::ENABLE_WIKILINKS));
    let ids = events.filter_map(|event| match event {
        Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, dest_url, .. }) => {
            // In a table, the bar before a label is escaped.
            Some(dest_url.trim().trim_end_matches('\\').to_ascii_lowercase())
        }
        _ => None,
    });
    ids.filter(|id| is_file_id(id) && seen.insert(id.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_count_outside_code_only() {
        let text = "See [[Zones]], [[datum|the datum]] and `[[inline]]`.\n\n```\n[[fenced]]\n```\n[[zones]] [[../x]]";
        assert_eq!(wikilinks([text]), ["zones", "datum"]);
    }
}
