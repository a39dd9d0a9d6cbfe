use agentboard_model::{Result, canvas::NewSticky};
use clap::Subcommand;

use super::{Context, connect, read_text};
use crate::output;

/// Each is about the canvas of `--project`, or else that of All.
#[derive(Subcommand)]
pub enum Command {
    /// Print its notes
    Notes,
    /// Put a note on it
    AddNote {
        /// Markdown, or - for standard input
        text: String,
    },
    /// Remove a note, and print what it said
    RemoveNote { id: String },
    /// Forget where everything is, so that it is laid out afresh
    Reset,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let (client, project) = (connect()?, context.project.as_deref());
        match self {
            Self::Notes => context.show(&client.canvas(project)?.stickies, |notes| {
                notes.iter().for_each(|note| output::section(&note.id, &note.text));
                if notes.is_empty() {
                    output::hint("There are no notes. Add one: `agentboard canvas add-note TEXT`.");
                }
            }),
            Self::AddNote { text } => {
                let text = if text == "-" { read_text("-".as_ref())? } else { text };
                let new = NewSticky { text, project: project.map(Into::into), previous: None };
                context.show(&client.add_sticky(&new)?, |note| {
                    output::say(format!("Added the note {}.", note.id))
                });
            }
            Self::RemoveNote { id } => {
                context.show(&client.remove_sticky(&id)?, |note| output::section("Removed", &note.text))
            }
            Self::Reset => {
                context.show(&client.reset_canvas(project)?, |_| output::say("It is laid out afresh."))
            }
        }
        Ok(())
    }
}
