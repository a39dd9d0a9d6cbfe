use std::path::PathBuf;

use agentboard_model::{Account, AccountChange, NewAccount, Result, Time, Window};
use clap::Subcommand;

use super::{Context, absolute, agent::follow_errand, connect};
use crate::output::{self, BAD, BOLD, DIM, GOOD, NEEDS_YOU, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// List the accounts: how full each is, and whether it is parked
    List,
    /// Add another sign-in of an agent, with a folder of its own; `@NAME` in a to-do then names it
    Add {
        name: String,
        /// claude, codex, gemini, or another agent
        #[arg(long)]
        agent: String,
        /// Its folder of settings, which may exist [default: a new one]
        #[arg(long, value_name = "PATH")]
        dir: Option<PathBuf>,
        /// A variable for its sessions (repeatable)
        #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
        env: Vec<(String, String)>,
        /// How many tasks it runs at once [default: the queue's limit for an account]
        #[arg(long, value_name = "N")]
        parallel: Option<u32>,
    },
    /// Run its agent's sign-in command in a terminal
    SignIn { name: String },
    /// Set how many tasks it runs at once; 0 gives it none, and no number the queue's limit
    Limit { name: String, parallel: Option<u32> },
    /// Have a parked account take tasks again now
    Resume { name: String },
    /// Forget it; its folder stays
    Remove { name: String },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        let folder = |it: &Account| it.dir.as_ref().map(|dir| dir.display().to_string());
        match self {
            Self::List => context.show(&client.accounts()?, |accounts| table(accounts)),
            Self::Add { name, agent, dir, env, parallel } => {
                let dir =
                    dir.map(|dir| if dir.starts_with("~") { Ok(dir) } else { absolute(&dir) }).transpose()?;
                let (dir, env) = (dir.map(|dir| dir.display().to_string()), env.into_iter().collect());
                context.show(&client.add_account(&NewAccount { name, agent, dir, env, parallel })?, |it| {
                    output::say(format!(
                        "Added {}{}.",
                        it.label,
                        folder(it).map_or(String::new(), |dir| format!(", in {dir}"))
                    ));
                    output::hint(format!("`agentboard account sign-in {}` signs in to it.", it.id));
                });
            }
            Self::SignIn { name } => {
                return follow_errand(&client, context, &client.sign_in_to_agent(&name)?);
            }
            Self::Limit { name, parallel } => {
                context.show(&client.change_account(&name, &AccountChange { parallel })?, |it| {
                    output::say(match it.parallel {
                        Some(0) => format!("{} gets no tasks.", it.label),
                        Some(count) => format!("{} runs {count} at a time.", it.label),
                        None => format!("{} has no limit of its own.", it.label),
                    })
                })
            }
            Self::Resume { name } => context.show(&client.resume_account(&name)?, |it| {
                output::say(format!("Trying {} again.", it.label))
            }),
            Self::Remove { name } => context.show(&client.remove_account(&name)?, |it| {
                output::say(format!("Removed {}.", it.label));
                folder(it)
                    .iter()
                    .for_each(|dir| output::hint(format!("Its sign-in and conversations stay in {dir}.")));
            }),
        }
        Ok(())
    }
}

pub fn variable(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("give NAME=VALUE")
}

fn table(accounts: &[Account]) {
    if accounts.is_empty() {
        return output::hint("No agent is in use yet. `agentboard agent list` shows them.");
    }
    let window =
        |it: &Window| format!("{:.0}% until {}", it.used * 100.0, it.resets.local_clock(Time::now()));
    let row = |it: &Account| {
        let windows: Vec<String> = it.windows.iter().map(window).collect();
        [
            (BOLD, it.id.clone()),
            (PLAIN, it.agent.clone()),
            (PLAIN, it.parallel.map_or(it.running.to_string(), |most| format!("{} of {most}", it.running))),
            if windows.is_empty() { (DIM, "not told".into()) } else { (PLAIN, windows.join(", ")) },
            match &it.parked {
                Some(parked) => (if parked.needs_person { NEEDS_YOU } else { BAD }, parked.reason.clone()),
                None if it.parallel == Some(0) => (DIM, "gets no tasks".into()),
                None => (GOOD, "not parked".into()),
            },
        ]
    };
    output::table(["ACCOUNT", "AGENT", "RUNNING", "FULL", "STATE"], accounts.iter().map(row));
}
