//! A project's memory, and searching it beside the tasks.

use agentboard_model::{
    Backlink, Change, Error, Kind, LONG_NOTE_CHARS, LinkedNote, ListedNote, NewNote, Result, SavedNote,
    TaskId, Time, Token, fields, note_id,
    search::{Hit, Search, Words},
    text::{one_line, within_limit},
    wikilinks,
};
use agentboard_vault::{NoteEdit, Revision};
use tokio::task::block_in_place;

use crate::{Events, Projects};

const MAX_SOURCES: usize = 1000;

pub struct Notes {
    pub(crate) events: Events,
    pub(crate) projects: Projects,
}

impl Notes {
    /// One project's or all of them, the latest first, and the files that could not be read.
    pub fn list(&self, project: Option<&str>) -> Result<(Vec<ListedNote>, Vec<Error>)> {
        let (mut notes, mut damaged) = (Vec::new(), Vec::new());
        for project in self.projects.named_or_all(project)?.items {
            let listing = block_in_place(|| self.projects.vault.notes(&project.slug))?;
            notes.extend(listing.items.into_iter().map(|note| note.listed(&project.slug)));
            damaged.extend(listing.damaged);
        }
        notes.sort_by_key(|note| std::cmp::Reverse(note.updated));
        Ok((notes, damaged))
    }

    pub fn get(&self, caller: &Token, project: &str, id: &str) -> Result<LinkedNote> {
        let (project, id, vault) = (self.projects.find(project)?, note_id(id)?, &self.projects.vault);
        let note = vault.note(&project.slug, &id)?.ok_or_else(|| no_note(&project.slug, &id))?;
        block_in_place(|| {
            if caller.is_agent() {
                vault.note_use(&project.slug, &note, Time::now());
            }
            let mut notes = vault.notes(&project.slug)?.items;
            notes.retain(|other| {
                other.id != id && other.body.contains("[[") && wikilinks([&*other.body]).contains(&id)
            });
            let mut tasks: Vec<_> = vault.with_index(&project, |index| {
                index.tasks().filter(|it| it.links.contains(&id)).cloned().collect()
            })?;
            tasks.sort_by_key(|task| task.fields.id.number());
            let notes = notes.into_iter().map(|it| Backlink { kind: Kind::Note, id: it.id, title: it.title });
            let tasks = tasks.iter().map(|it| Backlink {
                kind: Kind::Task,
                id: it.fields.id.to_string(),
                title: it.fields.title.clone(),
            });
            Ok(LinkedNote { note, project: project.slug.clone(), backlinks: notes.chain(tasks).collect() })
        })
    }

    /// Makes the note, or gives it a new version.
    pub async fn save(&self, caller: &Token, project: &str, id: &str, new: NewNote) -> Result<SavedNote> {
        let (project, id) = (self.projects.find(project)?.slug, note_id(id)?);
        within_limit("The note", &new.body)?;
        let summary =
            new.summary.map(|summary| one_line(&summary, 500)).filter(|summary| !summary.is_empty());
        if new.body.trim().is_empty() {
            return Err(Error::usage("The note is empty.").hint("Give its text."));
        } else if summary.is_none() && caller.is_agent() {
            return Err(Error::usage("The summary is empty.").hint("Say in a line what changed, and why."));
        } else if new.sources.len() > MAX_SOURCES
            || new.sources.iter().map(TaskId::parts).any(|it| it.is_none())
        {
            return Err(Error::usage(format!("A note's sources are up to {MAX_SOURCES} task ids."))
                .hint("They look like SHOP-12."));
        }
        let is_new = self.projects.vault.note(&project, &id)?.is_none();
        let edit = NoteEdit {
            at: Time::now(),
            author: caller.author().into(),
            title: new.title.as_deref().map(fields::title).transpose()?,
            body: Revision {
                text: new.body,
                summary: summary.unwrap_or(if is_new { "Note created." } else { "Minor edit." }.into()),
            },
            sources: new.sources,
            previous: new.previous,
        };
        let (note, is_new) = block_in_place(|| self.projects.vault.save_note(&project, &id, &edit))?;
        self.events.announce(Change::Note { project, note: id }).await;
        let warning = (note.body.chars().count() > LONG_NOTE_CHARS).then(|| {
            format!("It is saved, but is over {LONG_NOTE_CHARS} characters. Split it into linked notes of one idea each.")
        });
        Ok(SavedNote { note, is_new, warning })
    }

    /// Those with the words in their title come first; then notes before tasks, and the latest first.
    pub fn search(&self, search: &Search) -> Result<Vec<Hit>> {
        let (words, vault, mut found) = (Words::new(&search.text)?, &self.projects.vault, Vec::new());
        let wants = |kind| search.kind.is_none_or(|wanted| wanted == kind);
        for project in self.projects.named_or_all(search.project.as_deref())?.items {
            let hit =
                |kind, id, title, snippet| Hit { kind, project: project.slug.clone(), id, title, snippet };
            if wants(Kind::Note) {
                let mut notes = block_in_place(|| vault.notes(&project.slug))?.items;
                notes.retain(|note| words.are_in(&format!("{} {} {}", note.id, note.title, note.body)));
                found.extend(
                    notes
                        .into_iter()
                        .map(|it| (it.updated, hit(Kind::Note, it.id, it.title, words.snippet(&it.body)))),
                );
            }
            if wants(Kind::Task) {
                let tasks = block_in_place(|| vault.search_tasks(&project, &words))?.into_iter();
                found.extend(tasks.map(|(it, snippet)| {
                    (
                        it.fields.updated,
                        hit(Kind::Task, it.fields.id.to_string(), it.fields.title.clone(), snippet),
                    )
                }));
            }
        }
        found.sort_by_cached_key(|(updated, hit)| {
            (!words.are_in(&hit.title), hit.kind != Kind::Note, std::cmp::Reverse(*updated))
        });
        Ok(found.into_iter().map(|(_, hit)| hit).collect())
    }
}

pub(crate) fn no_note(project: &str, id: &str) -> Error {
    Error::not_found(format!("The project {project} has no note `{id}`."))
        .hint("`agentboard note list` shows them.")
}
