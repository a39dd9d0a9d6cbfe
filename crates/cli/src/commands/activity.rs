use agentboard_model::{Deed, LogEntry, Result};
use clap::Args;

use super::{Context, connect, named};
use crate::output::{self, BAD, BOLD, DIM, PLAIN};

#[derive(Args)]
pub struct Activity {
    /// Only entries of this kind
    #[arg(long, value_parser = named::<Deed>())]
    deed: Option<Deed>,
    /// How many of the latest entries
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: u32,
}

impl Activity {
    pub fn run(self, context: &Context) -> Result<()> {
        let (client, limit) = (connect()?, self.limit as usize);
        let (mut entries, mut next) = (Vec::new(), Some(i64::MAX));
        while next.is_some() && entries.len() < limit {
            let page = client.activity(context.project(), self.deed, next, limit - entries.len())?;
            entries.extend(page.entries);
            next = page.next;
        }
        context.show(&entries, |entries| match entries.as_slice() {
            [] => output::hint("Nothing has been approved, denied or merged yet."),
            _ => output::table(["TIME", "WHAT", "BY", "FOR", "SUBJECT"], entries.iter().map(row)),
        });
        if next.is_some() && !context.json {
            output::hint("There are older ones; --limit shows more.");
        }
        Ok(())
    }
}

fn row(entry: &LogEntry) -> [(anstyle::Style, String); 5] {
    let place =
        entry.task.as_ref().map(ToString::to_string).or(entry.session.as_ref().map(ToString::to_string));
    let detail = entry.detail.as_ref().map_or(String::new(), |detail| format!(" ({detail})"));
    let (style, danger) = if entry.dangerous { (BAD, ", dangerous") } else { (BOLD, "") };
    [
        (DIM, entry.at.local_stamp()),
        (style, format!("{}{danger}", entry.deed).replace('_', " ")),
        (PLAIN, entry.by.clone()),
        (PLAIN, place.unwrap_or_default()),
        (PLAIN, format!("{}{detail}", entry.subject)),
    ]
}
