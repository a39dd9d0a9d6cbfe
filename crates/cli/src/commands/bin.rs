use agentboard_model::{Binned, Error, Result, text::counted};
use clap::Subcommand;

use super::{Context, connect};
use crate::output::{self, BOLD, DIM, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// List what has been deleted, the latest first
    List,
    /// Put it back
    Restore {
        /// The id of what was deleted, or its entry
        name: String,
    },
    /// Remove all that is in the bin, for good
    Empty {
        /// This cannot be undone
        #[arg(long)]
        yes: bool,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        match self {
            Self::List => context.show(&client.bin()?, |entries| table(entries)),
            Self::Restore { name } => {
                context.show(&client.restore(&name)?, |it| output::say(format!("Restored {}.", named(it))))
            }
            Self::Empty { yes: true } => context.show(&client.empty_bin()?, |all| {
                output::say(format!("Removed {}.", counted(all.len(), "item")))
            }),
            Self::Empty { yes: false } => {
                return Err(Error::usage("Emptying the bin cannot be undone.")
                    .hint("`agentboard bin list` shows what it has; add --yes to go ahead."));
            }
        }
        Ok(())
    }
}

pub fn deleted(binned: &Binned) {
    output::say(format!("Moved {} to the bin.", named(binned)));
    output::hint(format!("`agentboard bin restore {}` brings it back.", binned.id));
}

fn named(Binned { kind, id, subtasks, .. }: &Binned) -> String {
    let with = if subtasks.is_empty() {
        String::new()
    } else {
        format!(" with {}", counted(subtasks.len(), "subtask"))
    };
    format!("the {kind} {id}{with}")
}

fn table(entries: &[Binned]) {
    if entries.is_empty() {
        return output::hint("The bin is empty.");
    }
    let row = |it: &Binned| {
        let deleted = format!("{} by {}", it.deleted.local_stamp(), it.by);
        [
            (BOLD, it.id.clone()),
            (PLAIN, it.kind.to_string()),
            (PLAIN, it.title.clone()),
            (DIM, deleted),
            (DIM, it.entry.clone()),
        ]
    };
    output::table(["ID", "KIND", "TITLE", "DELETED", "ENTRY"], entries.iter().map(row));
}
