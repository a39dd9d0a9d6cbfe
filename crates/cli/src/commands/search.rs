use agentboard_model::{Kind, Result, search};
use clap::Args;

use super::{Context, connect};
use crate::output::{self, BOLD, DIM, PLAIN};

#[derive(Args)]
pub struct Search {
    /// All of them must be there, in any case
    #[arg(required = true)]
    words: Vec<String>,
    /// Only `note` or `task`
    #[arg(long)]
    kind: Option<Kind>,
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

impl Search {
    pub fn run(self, context: &Context) -> Result<()> {
        let (text, project, limit) = (self.words.join(" "), context.project.clone(), Some(self.limit));
        let page =
            connect()?.search(&search::Search { text, project, kind: self.kind, offset: None, limit })?;
        let row = |it: &search::Hit| {
            [
                (BOLD, it.id.clone()),
                (PLAIN, it.project.clone()),
                (PLAIN, it.title.clone()),
                (DIM, it.snippet.clone()),
            ]
        };
        context.show(&page.items, |hits| match hits.len() {
            0 => output::hint("No task or note has all of those words."),
            _ => output::table(["ID", "PROJECT", "TITLE", "TEXT"], hits.iter().map(row)),
        });
        if page.total > page.items.len() {
            output::hint(format!("There are {} in all; --limit shows more.", page.total));
        }
        Ok(())
    }
}
