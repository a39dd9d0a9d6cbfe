use std::num::NonZeroUsize;

use agentboard_model::{
    Error, ErrorKind, Result,
    host::{Collected, Host, NewHost, SshTarget},
};
use clap::Subcommand;

use super::{Context, connect};
use crate::output::{self, BAD, DIM, PLAIN, Progress};

#[derive(Subcommand)]
pub enum Command {
    /// Add a machine that your `ssh` reaches without asking for anything, or change one
    Add {
        /// What this board calls it
        name: String,
        /// USER@HOST, or a name from ~/.ssh/config
        target: SshTarget,
        /// That of its sshd
        #[arg(long)]
        port: Option<u16>,
        /// How many of this board's tasks it runs at a time [default: 2]
        #[arg(long, value_name = "N")]
        parallel: Option<NonZeroUsize>,
        /// Have it take tasks that name no host, when there is no room for them here [default: false]
        #[arg(long, num_args = 0..=1, default_missing_value = "true")]
        overflow: Option<bool>,
        /// First copy this program to ~/.local/bin there
        #[arg(long)]
        install: bool,
    },
    /// List the hosts, and whether each is linked
    List,
    /// Link to it now, and list the tasks whose work has come back since the last drain; exit 3 if it is unreachable
    Drain { name: String },
    /// Forget a host; nothing is changed there
    Remove {
        name: String,
        /// Even if it has work that has not come back
        #[arg(long)]
        force: bool,
    },
    /// What another machine runs here, through ssh
    #[command(hide = true)]
    Greet,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        match self {
            Self::Add { name, target, port, parallel, overflow, install } => {
                let new = NewHost { target, port, parallel, overflow, install };
                let host = (Progress::new("Reaching it."), client.add_host(&name, &new)).1?;
                context.show(&host, |host| {
                    list(std::slice::from_ref(host));
                    output::hint(format!("`agentboard add --host {name} TEXT` runs a task there."));
                });
            }
            Self::List => context.show(&client.hosts()?, |hosts| match hosts.is_empty() {
                true => output::hint("There is no host. `agentboard remote add NAME USER@HOST` adds one."),
                false => list(hosts),
            }),
            Self::Drain { name } => {
                let as_missing = |error: Error| match error.kind {
                    ErrorKind::Unavailable => Error { kind: ErrorKind::NotFound, ..error },
                    ErrorKind::NotFound => Error { kind: ErrorKind::Usage, ..error },
                    _ => error,
                };
                context.show(&client.drain_host(&name).map_err(as_missing)?, |all| collected(all));
            }
            Self::Remove { name, force } => {
                context.show(&client.remove_host(&name, force)?, |_| {
                    output::say(format!("Removed {name}. Its sessions go on."))
                });
            }
            Self::Greet => output::raw(&format!("{}\n", serde_json::json!(client.greeting()?))),
        }
        Ok(())
    }
}

fn list(hosts: &[Host]) {
    let row = |host: &Host| {
        let state = match &host.trouble {
            Some(_) => (BAD, "unreachable".into()),
            None => (PLAIN, if host.linked { "linked" } else { "linking" }.into()),
        };
        let takes =
            format!("{} at a time{}", host.parallel, if host.overflow { ", overflow too" } else { "" });
        [
            (PLAIN, host.name.clone()),
            (PLAIN, host.target.clone()),
            state,
            (PLAIN, takes),
            (DIM, host.agents.join(", ")),
        ]
    };
    output::table(["NAME", "TARGET", "STATE", "TASKS", "AGENTS"], hosts.iter().map(row));
    hosts
        .iter()
        .filter_map(|host| host.trouble.as_ref())
        .for_each(|trouble| output::warn(trouble.to_string()));
}

fn collected(all: &[Collected]) {
    if all.is_empty() {
        return output::say("It is linked, and nothing new has come back.");
    }
    let row = |it: &Collected| {
        [(PLAIN, it.task.id.to_string()), (PLAIN, it.title.clone()), (DIM, it.reason.clone())]
    };
    output::table(["ID", "TITLE", "REASON"], all.iter().map(row));
}
