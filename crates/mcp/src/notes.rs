//! Tools for a project's memory.

use agentboard_client::{Client, Within};
use agentboard_model::{Kind, NewNote, Result, search};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{
    Tool, entry,
    shapes::picked,
    tasks::ids,
    tool::{Answer, Effect, Entry, limit},
};

pub fn tools() -> Vec<Entry> {
    vec![entry::<ListNotes>(), entry::<GetNote>(), entry::<UpsertNote>(), entry::<Search>()]
}

/// The index of a project's memory, the latest first. Read it before you start work, then open the notes that
/// bear on it and follow their [[links]].
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListNotes {
    /// The project's slug.
    project: String,
    /// 200 without it; at most 500.
    limit: Option<usize>,
    offset: Option<usize>,
}

impl Tool for ListNotes {
    const NAME: &str = "list_notes";
    const EFFECT: Effect = Effect::Reads;

    fn call(self, board: &Client) -> Result<Answer> {
        let page = board.notes(Some(&self.project), self.offset, limit(self.limit.or(Some(200))))?;
        Answer::page(page, self.offset, |note| picked(note, "id title hook sources updated version", ""))
    }
}

/// Read a note, with its history and what links to it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GetNote {
    /// The project's slug.
    project: String,
    id: String,
    /// Also the text of each earlier version.
    include_snapshots: Option<bool>,
}

impl Tool for GetNote {
    const NAME: &str = "get_note";
    const EFFECT: Effect = Effect::Reads;

    fn call(self, board: &Client) -> Result<Answer> {
        let note = board.note(Within::project(&self.project), &self.id)?;
        let history = match self.include_snapshots {
            Some(true) => json!(note.note.history),
            _ => note
                .note
                .history
                .iter()
                .map(|it| picked(it, "version timestamp author summary", ""))
                .collect(),
        };
        let mut shown = picked(note, "id title sources created updated lastUsed version body backlinks", "");
        shown["history"] = history;
        Answer::json(shown)
    }
}

/// Write a note, or a new version of one, as soon as something is settled: a decision, a constraint, a hard-
/// won fact. One idea per note, with the conclusion in its first line and [[links]] to others. No work logs.
/// Give a rejected approach one line: why not, and when to look again. Change a note that exists rather than
/// add a second.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct UpsertNote {
    /// The project's slug.
    project: String,
    /// Lower-case words joined by hyphens. It never changes.
    id: String,
    title: String,
    /// The whole text, in Markdown; best under 3,500 characters.
    body: String,
    /// What changed in the note, and why.
    summary: String,
    /// The tasks that it came from.
    sources: Option<Vec<String>>,
}

impl Tool for UpsertNote {
    const NAME: &str = "upsert_note";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        let new = NewNote {
            title: Some(self.title),
            body: self.body,
            summary: Some(self.summary),
            sources: ids(self.sources.unwrap_or_default()),
            previous: None,
        };
        let saved = board.save_note(Within::project(&self.project), &self.id, &new)?;
        let mut shown = picked(&saved, "version", "warning");
        shown[if saved.is_new { "created" } else { "updated" }] = saved.note.id.into();
        Answer::json(shown)
    }
}

/// Find the notes and tasks that hold all these words, in any case. Search before you work something out, or
/// add a task, that may be there already.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    query: String,
    /// Without it, every project.
    project: Option<String>,
    kind: Option<Found>,
    /// 50 without it; at most 500.
    limit: Option<usize>,
    offset: Option<usize>,
}

impl Tool for Search {
    const NAME: &str = "search";
    const EFFECT: Effect = Effect::Reads;

    fn call(self, board: &Client) -> Result<Answer> {
        let kind = self.kind.map(|kind| [Kind::Note, Kind::Task][kind as usize]);
        let search = search::Search {
            text: self.query,
            project: self.project,
            kind,
            offset: self.offset,
            limit: limit(self.limit),
        };
        Answer::page(board.search(&search)?, self.offset, |hit| json!(hit))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Found {
    Note,
    Task,
}
