use std::path::PathBuf;

use agentboard_model::{
    Result,
    rules::{ListedRule, RuleChange, RuleList},
};
use clap::{Args, Subcommand};

use super::{Context, absolute, connect};
use crate::output::{self, BAD, BOLD, DIM};

#[derive(Subcommand)]
pub enum Command {
    /// List the rules, and why any is not in use
    List,
    /// Add rules for every session or, with --project, for one project's
    #[command(after_help = "\
Rules:
  'git status'      that command and no other
  'npm test *'      with any further arguments that stay in the session's folder
  'edit: src/**'    edits of those files; `read:` is the same for reading
  'tool: WebFetch'  any use of another tool

A line with several commands is allowed only if each one is.")]
    Add {
        #[arg(required_unless_present = "read_and_test")]
        rules: Vec<String>,
        /// Add the set for commands that only read or test
        #[arg(long, conflicts_with = "dangerous")]
        read_and_test: bool,
        #[command(flatten)]
        list: Which,
    },
    /// Remove rules
    Remove {
        #[arg(required = true)]
        rules: Vec<String>,
        #[command(flatten)]
        list: Which,
    },
}

#[derive(Args)]
pub struct Which {
    /// The rules that mark a request as dangerous, in every project
    #[arg(long, conflicts_with = "folder")]
    dangerous: bool,
    /// The rules of a folder that is no project's
    #[arg(long, value_name = "PATH")]
    folder: Option<PathBuf>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        let listing = match self {
            Self::List => client.rules()?,
            Self::Add { rules: mut add, read_and_test, list } => {
                if read_and_test {
                    add.extend(client.rules()?.read_and_test);
                }
                client.change_rules(&RuleChange { list: list.of(context)?, add, remove: Vec::new() })?
            }
            Self::Remove { rules: remove, list } => {
                client.change_rules(&RuleChange { list: list.of(context)?, add: Vec::new(), remove })?
            }
        };
        context.show(&listing.rules, |rules| table(rules));
        Ok(())
    }
}

impl Which {
    fn of(self, context: &Context) -> Result<RuleList> {
        Ok(match (self.folder, context.project()) {
            _ if self.dangerous => RuleList::Dangerous,
            (Some(folder), _) => RuleList::Folder(absolute(&folder)?),
            (_, Some(project)) => RuleList::Project(project.into()),
            _ => RuleList::Everywhere,
        })
    }
}

fn table(rules: &[ListedRule]) {
    if rules.is_empty() {
        return output::hint(
            "No rules yet, so every request comes to you. Try `agentboard rule add --read-and-test`.",
        );
    }
    let row = |it: &ListedRule| match &it.problem {
        Some(problem) => [(BAD, it.rule.clone()), (BAD, format!("not in use: {}", problem.message))],
        None => [(BOLD, it.rule.clone()), (DIM, it.list.to_string())],
    };
    output::table(["RULE", "EFFECT"], rules.iter().map(row));
}
