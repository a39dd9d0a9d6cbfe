//! Notes: `projects/SLUG/memory/ID.md`.

use std::{cmp::Reverse, fs, path::PathBuf, time::Duration};

use agentboard_model::{Context, Error, Note, Result, TaskId, Time, is_file_id};
use serde::Deserialize;

use crate::{
    Listing, Revision, Vault, damaged,
    frontmatter::{self, Several, Value, list, scalar},
    lock::LockFile,
    read, read_each, refuse_link,
    structure::NOTE,
    write,
};

/// A note's new version.
pub struct NoteEdit {
    pub at: Time,
    pub author: String,
    pub title: Option<String>,
    pub body: Revision,
    pub sources: Vec<TaskId>,
    /// The body that the note must have.
    pub previous: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Written {
    title: Option<String>,
    sources: Option<Several>,
    created: Option<Time>,
    updated: Option<Time>,
    last_used: Option<Time>,
    version: Option<u32>,
}

impl Vault {
    /// The latest first.
    pub fn notes(&self, slug: &str) -> Result<Listing<Note>> {
        let mut listing = read_each(&self.notes_dir(slug), parse)?;
        listing.items.sort_by_key(|note| Reverse(note.updated));
        Ok(listing)
    }

    pub fn note(&self, slug: &str, id: &str) -> Result<Option<Note>> {
        let path = self.note_path(slug, id)?;
        LockFile::around_if_needed(&path, || read(&path, |text| parse(id, text)))
    }

    /// Returns it, and whether it is new.
    pub fn save_note(&self, slug: &str, id: &str, edit: &NoteEdit) -> Result<(Note, bool)> {
        let (path, dir) = (self.note_path(slug, id)?, self.notes_dir(slug));
        fs::create_dir_all(&dir).context(format!("create {}", dir.display()))?;
        let _lock = LockFile::take(&path)?;
        let old = read(&path, |text| Ok((parse(id, text)?, text.to_owned())))?;
        let present = old.as_ref().map_or("", |(note, _)| &note.body);
        if edit.previous.as_ref().is_some_and(|previous| previous != present) {
            return Err(Error::refused(format!(
                "The note `{id}` has been written elsewhere since you began."
            ))
            .hint("Read it, and then save yours again."));
        }
        let text = match &old {
            Some((note, text)) => revised(note, text, edit).map_err(|cause| damaged(&path, &cause))?,
            None => render(id, edit),
        };
        let note = parse(id, &text).map_err(|cause| damaged(&path, &cause))?;
        write(&path, &text).map(|()| (note, old.is_none()))
    }

    /// Records that an agent has read it, once a day at most. A file that cannot be written is left as it is.
    pub fn note_use(&self, slug: &str, note: &Note, now: Time) -> Option<()> {
        let path = self.note_path(slug, &note.id).ok().filter(|_| !note.last_used.is_same_utc_day(now))?;
        let _lock = LockFile::take_within(&path, Duration::from_millis(200)).ok()?;
        let text =
            frontmatter::set(&fs::read_to_string(&path).ok()?, "lastUsed", &Value::Text(&now.to_string()))
                .ok()?;
        parse(&note.id, &text).ok().and_then(|_| write(&path, &text).ok())
    }

    pub(crate) fn note_path(&self, slug: &str, id: &str) -> Result<PathBuf> {
        let path = is_file_id(id).then(|| self.notes_dir(slug).join(format!("{id}.md")));
        refuse_link(path.ok_or_else(|| Error::usage("That is no id for a note."))?)
    }

    fn notes_dir(&self, slug: &str) -> PathBuf {
        self.projects_dir().join(slug).join("memory")
    }
}

pub(crate) fn parse(id: &str, text: &str) -> Result<Note, String> {
    let written: Written = frontmatter::parse(text)?;
    let body = text[frontmatter::locate(text)?.1..].replace("\r\n", "\n");
    let (parsed, created) = (NOTE.parse(&body), written.created.unwrap_or_default());
    let updated = written.updated.unwrap_or(created);
    Ok(Note {
        id: id.into(),
        title: written.title.unwrap_or(id.into()),
        sources: Several::collect(written.sources),
        created,
        updated,
        last_used: written.last_used.unwrap_or(updated),
        version: written.version.unwrap_or(1),
        body: parsed.text(),
        history: parsed.versions(),
    })
}

fn render(id: &str, NoteEdit { at, author, title, body, sources, .. }: &NoteEdit) -> String {
    let (body, _) = NOTE.revise("", 0, body, *at, author);
    format!(
        "---\nid: {}\ntitle: {}\nsources:{}\ncreated: '{at}'\nupdated: '{at}'\nlastUsed: '{at}'\nversion: 1\n---\n{body}",
        scalar(id),
        scalar(title.as_deref().unwrap_or(id)),
        list(&joined(&[], sources)),
    )
}

fn revised(old: &Note, text: &str, edit: &NoteEdit) -> Result<String, String> {
    let (head, body) = text.split_at(frontmatter::locate(text)?.1);
    let (body, version) = NOTE.revise(body, old.version, &edit.body, edit.at, &edit.author);
    let (title, sources) = (edit.title.as_ref().unwrap_or(&old.title), joined(&old.sources, &edit.sources));
    let changes = [
        ("title", (*title != old.title).then(|| format!(" {}", scalar(title)))),
        ("sources", (sources != old.sources).then(|| list(&sources))),
        ("updated", Some(format!(" '{}'", edit.at))),
        ("version", Some(format!(" {version}"))),
    ];
    let mut head = frontmatter::ended(head);
    for (key, yaml) in changes.iter().filter(|(_, yaml)| yaml.is_some()) {
        head = frontmatter::rewrite(&head, key, yaml.as_deref())?;
    }
    let edited = head + &body;
    let reads_back = |read: Note| read.title == *title && read.sources == sources && read.version == version;
    frontmatter::confirm(parse(&old.id, &edited).is_ok_and(reads_back)).map(|()| edited)
}

fn joined(old: &[TaskId], new: &[TaskId]) -> Vec<TaskId> {
    let mut seen: std::collections::HashSet<_> = old.iter().collect();
    old.iter().chain(new.iter().filter(|id| seen.insert(*id))).cloned().collect()
}
