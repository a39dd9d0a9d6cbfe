use std::io::{self, IsTerminal};

use agentboard_client::Client;
use agentboard_model::{AgentChange, AgentStatus, Driver, ModelServerStatus, Result, Session};
use clap::Subcommand;

use super::{Context, connect, session};
use crate::output::{self, BOLD, DIM, GOOD, NEEDS_YOU, PLAIN, Progress};

#[derive(Subcommand)]
pub enum Command {
    /// List the agents: installed, version, signed in, and what agentboard can do with each
    List,
    /// Run its install command in a terminal
    Install { name: String },
    /// Run its sign-in command in a terminal
    SignIn { name: String },
    /// Register the board's MCP server with it, for when you open it by hand
    Connect { name: String },
    /// Take that back
    Disconnect { name: String },
    /// Install agentboard's three skills into it
    Skills {
        name: String,
        /// Remove them
        #[arg(long)]
        remove: bool,
    },
    /// List the models that Ollama and LM Studio serve
    Models,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        let change = |name: &str, connected, skills, said: &str| {
            let status = client.change_agent(name, &AgentChange { connected, skills })?;
            context.show(&status, |status| output::say(format!("{} {said}", status.label)));
            Ok(())
        };
        let errand = match self {
            Self::Connect { name } => {
                return change(&name, Some(true), None, "has the board's tools from its next start.");
            }
            Self::Disconnect { name } => {
                return change(&name, Some(false), None, "has the board's tools only in our sessions.");
            }
            Self::Skills { name, remove: false } => {
                return change(&name, None, Some(true), "has our skills from its next start.");
            }
            Self::Skills { name, remove: true } => {
                return change(&name, None, Some(false), "no longer has our skills.");
            }
            Self::List => {
                let progress = Progress::new("Asking each agent about itself.");
                let agents = client.agents()?;
                drop(progress);
                context.show(&agents, |agents| table(agents));
                return Ok(());
            }
            Self::Models => {
                return client.local_models().map(|servers| context.show(&servers, |it| models(it)));
            }
            Self::Install { name } => client.install_agent(&name)?,
            Self::SignIn { name } => client.sign_in_to_agent(&name)?,
        };
        follow_errand(&client, context, &errand)
    }
}

pub fn follow_errand(client: &Client, context: &Context, errand: &Session) -> Result<()> {
    if context.json || !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        session::started(context, errand);
        return Ok(());
    }
    session::watch_errand(client, &errand.id)
}

fn table(agents: &[AgentStatus]) {
    let row = |it: &AgentStatus| {
        let followed = match it.driver {
            Driver::Hooks => "hooks",
            Driver::Acp => "ACP",
            Driver::Screen => "screen",
        };
        let abilities: Vec<String> =
            it.abilities.iter().map(|can| can.to_string().replace('_', " ")).collect();
        [
            (if it.installed { BOLD } else { DIM }, it.name.clone()),
            if it.installed {
                (GOOD, it.version.clone().unwrap_or("yes".into()))
            } else {
                (DIM, "no".into())
            },
            match it.signed_in {
                Some(true) => (GOOD, "yes".into()),
                Some(false) => (NEEDS_YOU, "no".into()),
                None => (DIM, if it.installed { "unknown" } else { "" }.into()),
            },
            (PLAIN, followed.into()),
            (
                GOOD,
                [(it.connected, "connected"), (it.skills, "skills")]
                    .iter()
                    .filter(|it| it.0 == Some(true))
                    .map(|it| it.1)
                    .collect::<Vec<_>>()
                    .join(", "),
            ),
            (DIM, abilities.join(", ")),
        ]
    };
    output::table(["AGENT", "INSTALLED", "SIGNED IN", "STATE FROM", "SET UP", "CAN"], agents.iter().map(row));
    output::hint(
        "`agentboard agent install NAME` installs one, and `agentboard agent sign-in NAME` signs in.",
    );
}

fn models(servers: &[ModelServerStatus]) {
    for server in servers {
        server.models.iter().for_each(|model| output::say(format!("{}/{model}", server.server)));
        match &server.problem {
            Some(problem) => output::hint(problem),
            None if server.models.is_empty() => {
                output::hint(format!("{} runs, and has no models.", server.label))
            }
            None => {}
        }
    }
    if servers.iter().any(|server| !server.models.is_empty()) {
        output::hint(
            "Open one with `agentboard session start --local MODEL`; add `--agent codex` or `--agent aider` to code.",
        );
    }
}
