use std::path::PathBuf;

use agentboard_model::{Import, Imported, Result, text::listed};
use clap::Subcommand;

use super::{Context, absolute, connect};
use crate::output;

#[derive(Subcommand)]
pub enum Command {
    /// Bring over its sessions, groups, tools and MCP servers; nothing is started, and its own files stay
    AgentDeck {
        /// Which of its profiles [default: its default one]
        #[arg(long)]
        profile: Option<String>,
        /// Its folder, if that is not in the usual place
        #[arg(long, value_name = "PATH")]
        dir: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self::AgentDeck { profile, dir } = self;
        let import = Import { profile, dir: dir.as_deref().map(absolute).transpose()? };
        context.show(
            &connect()?.import_agent_deck(&import)?,
            |Imported { sessions, groups, agents, accounts, servers, left }| {
                let lists = [
                    ("Sessions", sessions),
                    ("Groups", groups),
                    ("Agents", agents),
                    ("Accounts", accounts),
                    ("MCP servers", servers),
                ];
                output::fields(
                    &lists.map(|(kind, names)| (kind, (!names.is_empty()).then(|| listed(names)))),
                );
                if lists.iter().all(|(_, names)| names.is_empty()) {
                    output::say("There was nothing new to bring over.");
                }
                output::section("Left behind", &left.join("\n"));
                output::hint("In `agentboard tui`, Enter resumes a session. Close it in Agent Deck first.");
            },
        );
        Ok(())
    }
}
