use std::path::PathBuf;

use agentboard_model::{Group, GroupChange, Result, text::listed};
use clap::Subcommand;

use super::{Context, absolute, connect};
use crate::output::{self, BOLD, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// List the groups, each with its own settings
    List,
    /// Make a group or change its settings, which hold for all inside it; an empty value removes one
    #[command(visible_alias = "add")]
    Set {
        /// Such as billing, or work/billing for one inside another
        name: String,
        /// Where its sessions start
        #[arg(long, value_name = "PATH")]
        dir: Option<String>,
        /// The account for its sessions and tasks
        #[arg(long)]
        account: Option<String>,
        /// A file of NAME=value lines (repeatable); together they replace those it had
        #[arg(long, value_name = "PATH")]
        env_file: Option<Vec<String>>,
        /// How many of its tasks run at once; 0 is no limit
        #[arg(long, value_name = "N")]
        parallel: Option<u32>,
        /// Whether its agents, and the commands that run their code, are in a sandbox
        #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
        sandbox: Option<bool>,
        /// Its place among the groups beside it, from 1
        #[arg(long, value_name = "N")]
        place: Option<usize>,
    },
    /// Rename it or move it into another, with all that is in it
    Rename { name: String, new_name: String },
    /// Remove it; its sessions and tasks go to the group around it
    Remove { name: String },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        let path = |given: &String| (!given.is_empty()).then(|| absolute(given.as_ref())).transpose();
        let (name, change) = match self {
            Self::List => {
                context.show(&client.groups()?, |groups| table(groups));
                return Ok(());
            }
            Self::Remove { name } => {
                context.show(&client.remove_group(&name)?, |it| output::say(format!("Removed {}.", it.name)));
                return Ok(());
            }
            Self::Rename { name, new_name } => {
                (name, GroupChange { name: Some(new_name), ..GroupChange::default() })
            }
            Self::Set { name, dir, account, env_file, parallel, sandbox, place } => {
                let files = env_file.map(|all| {
                    all.iter().filter_map(|it| path(it).transpose()).collect::<Result<Vec<PathBuf>>>()
                });
                let change = GroupChange {
                    name: None,
                    dir: dir.as_ref().map(path).transpose()?,
                    account: account.map(Some),
                    env_files: files.transpose()?,
                    parallel,
                    sandbox,
                    place: place.map(|place| place.saturating_sub(1)),
                };
                (name, change)
            }
        };
        context.show(&client.change_group(&name, &change)?, |group| {
            output::fields(&[vec![("Group", Some(group.name.clone()))], settings(group)].concat())
        });
        Ok(())
    }
}

fn settings(group: &Group) -> Vec<(&'static str, Option<String>)> {
    let list = |items: Vec<String>| (!items.is_empty()).then(|| listed(&items));
    vec![
        ("Folder", group.dir.as_ref().map(|dir| dir.display().to_string())),
        ("Account", group.account.clone()),
        ("Environment", list(group.env_files.iter().map(|file| file.display().to_string()).collect())),
        ("Tasks at once", group.parallel.map(|most| most.to_string())),
        ("Sandbox", group.sandbox.then(|| "yes".into())),
        ("MCP servers", list(group.mcp.clone())),
        ("Skills", list(group.skills.clone())),
    ]
}

fn table(groups: &[Group]) {
    if groups.is_empty() {
        return output::hint("There are no groups. Make one: `agentboard group set work --dir .`");
    }
    let row = |it: &Group| {
        let settings =
            settings(it).into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", value?)));
        [(BOLD, it.name.clone()), (PLAIN, settings.collect::<Vec<_>>().join("; "))]
    };
    output::table(["GROUP", "SETTINGS"], groups.iter().map(row));
}
