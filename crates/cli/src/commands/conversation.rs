use std::path::PathBuf;

use agentboard_model::{ConversationHit, ConversationSearch, Result, Resume, on_account, text::counted};
use anstream::println;
use clap::Subcommand;

use super::{Context, absolute, connect, session};
use crate::output::{self, BOLD, DIM, Progress, styled};

#[derive(Subcommand)]
pub enum Command {
    /// Find what was said, by any agent and on any account, the latest first
    Search {
        /// All of them are in one message; the last may be the start of one, and "double quotes" make a phrase
        #[arg(required = true)]
        words: Vec<String>,
        /// Only this agent's or account's
        #[arg(long)]
        agent: Option<String>,
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: usize,
    },
    /// Carry one on, in the session that has it or in a new one
    Resume {
        /// Its id, or the start of that
        id: String,
        /// Where, if not in its own folder
        #[arg(long, value_name = "PATH")]
        dir: Option<PathBuf>,
        #[arg(long)]
        group: Option<String>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        match self {
            Self::Search { words, agent, limit } => {
                let search = ConversationSearch { text: words.join(" "), agent, limit: Some(limit) };
                let (progress, mut found) =
                    (Progress::new("Searching."), client.search_conversations(&search)?);
                while found.unread > 0 {
                    progress.set(&format!("Indexing; {} to go.", counted(found.unread, "conversation")));
                    found = client.search_conversations(&search)?;
                }
                drop(progress);
                context.show(&found.hits, |hits| list(hits));
            }
            Self::Resume { id, dir, group } => {
                let resume = Resume { dir: dir.as_deref().map(absolute).transpose()?, group };
                session::started(context, &client.resume_conversation(&id, &resume)?);
            }
        }
        Ok(())
    }
}

fn list(hits: &[ConversationHit]) {
    for hit in hits {
        let (agent, dir) = (on_account(&hit.agent, &hit.account), hit.dir.clone().unwrap_or_default());
        println!(
            "{}\n{}",
            styled(BOLD, &hit.title),
            styled(DIM, format!("{}  {agent}  {}  {}", hit.conversation, hit.at.local_date(), dir.display()))
        );
        output::say(format!("{}: {}\n", if hit.by_person { "You" } else { &hit.agent }, hit.snippet));
    }
    output::hint(if hits.is_empty() {
        "No conversation has that."
    } else {
        "`agentboard conversation resume ID` carries one on."
    });
}
