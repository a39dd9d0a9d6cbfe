use std::path::PathBuf;

use agentboard_model::{LinkedNote, ListedNote, NewNote, Result, TaskId, text::listed};
use clap::Subcommand;

use super::{Context, bin, connect, current_dir, read_text, versions};
use crate::output::{self, BOLD, DIM, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// List the notes, the latest first: every project's, unless you name one
    List,
    /// Show a note, and what links to it
    Show { id: String },
    /// Show what each version of a note changed
    History { id: String },
    /// Make a note, or give it a new version
    Write {
        /// Lower-case words joined by hyphens, by which `[[id]]` links to it
        id: String,
        /// Its text's file, or - for standard input
        file: PathBuf,
        #[arg(long)]
        title: Option<String>,
        /// What changed, and why
        #[arg(long)]
        summary: Option<String>,
        /// A task that it came from (repeatable)
        #[arg(long = "source", value_name = "ID")]
        sources: Vec<TaskId>,
    },
    /// Move a note to the bin
    Delete { id: String },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let (client, dir) = (connect()?, current_dir());
        let within = context.within(dir.as_deref());
        match self {
            Self::List => {
                context.show(&client.notes(context.project(), None, None)?.items, |notes| table(notes))
            }
            Self::Show { id } => context.show(&client.note(within, &id)?, details),
            Self::History { id } => {
                context.show(&client.note(within, &id)?.note.history, |it| versions::print(it))
            }
            Self::Write { id, file, title, summary, sources } => {
                let new = NewNote { title, body: read_text(&file)?, summary, sources, previous: None };
                let saved = client.save_note(within, &id, &new)?;
                saved.warning.clone().into_iter().for_each(output::warn);
                context.show(&saved, |it| {
                    output::say(format!("{}: Saved as version {}.", it.note.id, it.note.version))
                });
            }
            Self::Delete { id } => context.show(&client.delete_note(within, &id)?, bin::deleted),
        }
        Ok(())
    }
}

fn table(notes: &[ListedNote]) {
    if notes.is_empty() {
        return output::hint(
            "No notes yet. Agents write them as they work, and so can you: `agentboard note write ID FILE`.",
        );
    }
    let row = |it: &ListedNote| {
        [
            (BOLD, it.id.clone()),
            (PLAIN, it.project.clone()),
            (PLAIN, it.title.clone()),
            (DIM, it.hook.clone()),
        ]
    };
    output::table(["ID", "PROJECT", "TITLE", "FIRST LINE"], notes.iter().map(row));
}

fn details(LinkedNote { note, backlinks, .. }: &LinkedNote) {
    let linking: Vec<&str> = backlinks.iter().map(|link| link.id.as_str()).collect();
    output::fields(&[
        ("Note", Some(format!("{}, version {}", note.id, note.version))),
        ("Updated", Some(note.updated.local_stamp())),
        ("Sources", (!note.sources.is_empty()).then(|| listed(&note.sources))),
        ("Linked from", (!linking.is_empty()).then(|| listed(&linking))),
    ]);
    output::section(&note.title, &note.body);
}
