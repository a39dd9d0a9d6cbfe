use std::path::PathBuf;

use agentboard_model::{NewSkill, Result, Skill, Toggle};
use clap::{Args, Subcommand};

use super::{Context, absolute, connect, mcp};
use crate::output::{self, BOLD, DIM, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// List the pool, and where each skill is attached
    List,
    /// Copy a folder with a SKILL.md into the pool
    Add {
        path: PathBuf,
        /// [default: the folder's]
        #[arg(long)]
        name: Option<String>,
    },
    /// Give one to the agents of a project, or of --group
    Attach(Place),
    /// Take it away there
    Detach(Place),
    /// Take one out of the pool, and away everywhere
    Remove { name: String },
}

#[derive(Args)]
pub struct Place {
    name: String,
    #[arg(long)]
    group: Option<String>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let (client, on) = (connect()?, matches!(self, Self::Attach(_)));
        match self {
            Self::List => context.show(&client.skills()?, |skills| table(skills)),
            Self::Add { path, name } => context.show(
                &client.add_skill(&NewSkill { path: absolute(&path)?, name })?,
                |Skill { name, path, .. }| {
                    output::say(format!("Copied it to {}.", path.display()));
                    output::hint(format!("`agentboard skill attach {name}` gives it to a project's agents."));
                },
            ),
            Self::Attach(Place { name, group }) | Self::Detach(Place { name, group }) => {
                let project =
                    if group.is_some() { context.project.clone() } else { Some(context.slug(&client)?) };
                let place = group.clone().or(project.clone()).unwrap_or_default();
                let done = if on {
                    format!("Attached {name} to {place}.")
                } else {
                    format!("Detached {name} from {place}.")
                };
                let toggle = Toggle { on, project, group, ..Toggle::default() };
                context.show(&client.switch_skill(&name, &toggle)?, |switched| mcp::told(&done, switched));
            }
            Self::Remove { name } => context.show(&client.remove_skill(&name)?, |it| {
                output::say(format!("Removed {}. Its files are in {}.", it.name, it.path.display()))
            }),
        }
        Ok(())
    }
}

fn table(skills: &[Skill]) {
    if skills.is_empty() {
        return output::hint("The pool is empty. Add a skill's folder: `agentboard skill add PATH`.");
    }
    let row = |it: &Skill| {
        [
            (BOLD, it.name.clone()),
            (PLAIN, mcp::places(&it.projects, &it.groups)),
            (DIM, it.description.clone()),
        ]
    };
    output::table(["SKILL", "ATTACHED", "DESCRIPTION"], skills.iter().map(row));
}
