use std::path::PathBuf;

use agentboard_model::{
    Result, State,
    conductor::{Conductor, ConductorSettings, Power},
    text::{listed, one_line},
};
use clap::Subcommand;

use super::{Context, absolute, account::variable, connect, named};
use crate::output::{self, BOLD, DIM, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// Make one and start it; or change the given parts of one, and start it in a new conversation
    Setup {
        name: String,
        /// A group that it looks after, with those inside it; '*' is everything (repeatable)
        #[arg(long)]
        group: Vec<String>,
        /// An agent or an account
        #[arg(long)]
        agent: Option<String>,
        /// What it may do besides passing on, with commas between [default: answer,add_tasks]
        #[arg(long, value_delimiter = ',', num_args = 0..=1, value_parser = named::<Power>())]
        may: Option<Vec<Power>>,
        /// Where it passes things on to; '' is the default again [default: every channel that takes that event]
        #[arg(long)]
        channel: Option<String>,
        /// How long it has before your channels are told all the same [default: 180]
        #[arg(long, value_name = "SECONDS")]
        patience: Option<u32>,
        /// A variable for it alone (repeatable)
        #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
        env: Vec<(String, String)>,
        /// A file of those (repeatable)
        #[arg(long, value_name = "FILE")]
        env_file: Vec<PathBuf>,
    },
    /// List them
    List,
    /// Show what one may do, what waits in its groups, and its notes
    Status {
        /// [default: all]
        name: Option<String>,
    },
    /// Stop one and remove it; its policy and its notes stay
    Teardown { name: String },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        match self {
            Self::Setup {
                name,
                group: groups,
                agent,
                may,
                channel,
                patience: patience_seconds,
                env,
                env_file,
            } => {
                let env_files = env_file.iter().map(|file| absolute(file)).collect::<Result<_>>()?;
                let settings = ConductorSettings {
                    agent,
                    groups,
                    may,
                    channel,
                    patience_seconds,
                    env: env.into_iter().collect(),
                    env_files,
                };
                context.show(&client.set_up_conductor(&name, &settings)?, |conductor| {
                    details(conductor);
                    if conductor.settings.groups.is_empty() {
                        output::hint("With no --group, only triggers and chats wake it.");
                    }
                });
            }
            Self::List => context.show(&client.conductors()?, |all| table(all)),
            Self::Status { name: Some(name) } => context.show(&client.conductor(&name)?, details),
            Self::Status { name: None } => context.show(&client.conductors()?, |all| match &all[..] {
                [only] => details(only),
                all => table(all),
            }),
            Self::Teardown { name } => context.show(&client.tear_down_conductor(&name)?, |it| {
                output::say(format!("Removed {name}."));
                output::hint(format!("Its policy and its notes stay in {}.", it.dir));
            }),
        }
        Ok(())
    }
}

fn state(Conductor { name, session, .. }: &Conductor) -> String {
    match session {
        Some(it) if it.state == State::Starting => it.state.to_string(),
        Some(it) if it.state != State::Exited => format!("{}. {}", it.state, it.reason),
        Some(it) if it.failed || it.returns.is_some() => it.reason.clone(),
        _ => format!("stopped. `agentboard conductor setup {name}` starts it."),
    }
}

fn table(conductors: &[Conductor]) {
    if conductors.is_empty() {
        return output::hint(
            "There is no conductor yet. `agentboard conductor setup NAME --group GROUP` makes one.",
        );
    }
    let row = |it: &Conductor| {
        [
            (BOLD, it.name.clone()),
            (PLAIN, listed(&it.settings.groups)),
            (DIM, listed(it.settings.powers())),
            (PLAIN, it.needs.len().to_string()),
            (PLAIN, state(it)),
        ]
    };
    output::table(["CONDUCTOR", "GROUPS", "MAY", "WAITING", "STATE"], conductors.iter().map(row));
}

fn details(conductor: &Conductor) {
    let Conductor { name, settings, session, dir, notes, needs } = conductor;
    let given = |text: String| (!text.is_empty()).then_some(text);
    output::fields(&[
        ("Conductor", Some(name.clone())),
        ("State", Some(state(conductor))),
        ("Session", session.as_ref().map(|it| format!("{}, on {} ({})", it.id, it.agent, it.account))),
        ("Groups", given(listed(&settings.groups))),
        ("May", given(listed(settings.powers())).or(Some("only pass things on".into()))),
        ("Patience", Some(format!("{} seconds", settings.patience().as_secs()))),
        ("Variables", given(listed(&Vec::from_iter(settings.env.keys())))),
        ("Channel", settings.channel.clone()),
        ("Policy", Some(format!("{dir}/POLICY.md"))),
    ]);
    let waiting =
        needs.iter().map(|need| format!("{}: {}\n", need.notice().heading, one_line(&need.text, 100)));
    output::section("Waiting", &waiting.collect::<String>());
    output::section("Its notes", notes);
}
