use agentboard_model::{McpDefinition, McpServer, Result, SessionId, Switched, Toggle, text::listed};
use clap::{ArgGroup, Args, Subcommand};

use super::{Context, connect};
use crate::output::{self, BAD, BOLD, DIM, PLAIN, Progress};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Mcp {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the reference of the board's tools as Markdown, and exit
    #[arg(long)]
    reference: bool,
    #[arg(long, hide = true)]
    only_in_session: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List your own servers, and where each is on
    List {
        /// Say which are on for this session
        #[arg(long, value_name = "ID")]
        session: Option<SessionId>,
    },
    /// Declare a server, or replace one; it is off until you switch it on
    #[command(group(ArgGroup::new("reach").required(true)), after_help = EXAMPLES)]
    Add {
        name: String,
        /// Of a server that speaks streamable HTTP
        #[arg(long, group = "reach")]
        url: Option<String>,
        /// A header for it (repeatable)
        #[arg(long, value_name = "NAME: VALUE", value_parser = |text: &str| pair(text, ':'))]
        header: Vec<(String, String)>,
        /// A variable for its command (repeatable)
        #[arg(long, value_name = "NAME=VALUE", value_parser = |text: &str| pair(text, '='))]
        env: Vec<(String, String)>,
        /// Have sessions share one process of it
        #[arg(long)]
        pool: bool,
        /// Its command, after --
        #[arg(last = true, group = "reach")]
        command: Vec<String>,
    },
    /// Switch one on: for --session, --group or --project, or else everywhere
    On(Place),
    /// Switch one off there; a session's own switch wins over the others
    Off(Place),
    /// Remove one, from every list too
    Remove { name: String },
}

const EXAMPLES: &str = "Examples:
  agentboard mcp add files --pool -- npx -y @modelcontextprotocol/server-filesystem /srv/docs
  agentboard mcp add tracker --url https://mcp.example.com --header 'Authorization: Bearer ${TRACKER_TOKEN}'

${NAME} is the session's variable, which may come from its group's environment files.";

#[derive(Args)]
struct Place {
    name: String,
    #[arg(long, value_name = "ID")]
    session: Option<SessionId>,
    #[arg(long)]
    group: Option<String>,
    /// Restart the sessions that this changes, in their conversations, if they are at rest
    #[arg(long)]
    restart: bool,
}

impl Mcp {
    pub fn run(self, context: &Context) -> Result<()> {
        match self.command {
            Some(command) => command.run(context),
            None if self.reference => {
                output::raw(&agentboard_mcp::reference());
                Ok(())
            }
            None => agentboard_mcp::serve(self.only_in_session),
        }
    }
}

impl Command {
    fn run(self, context: &Context) -> Result<()> {
        let (client, on) = (connect()?, matches!(self, Self::On(_)));
        match self {
            Self::List { session } => context.show(&client.mcp_servers(session.as_ref())?, |it| table(it)),
            Self::Add { name, url, header, env, pool, command } => {
                let (env, headers) = (env.into_iter().collect(), header.into_iter().collect());
                let server = McpDefinition { command, env, url, headers, pool, everywhere: false };
                context.show(&client.declare_mcp_server(&name, &server)?, |McpServer { name, problem, .. }| {
                    output::say(format!("Declared {name}."));
                    problem.clone().into_iter().for_each(output::warn);
                    output::hint(format!("`agentboard mcp on {name}` switches it on, with --project, --group or --session for less than everywhere."));
                });
            }
            Self::On(Place { name, session, group, restart })
            | Self::Off(Place { name, session, group, restart }) => {
                let progress = Progress::new("Switching it.");
                let toggle = Toggle { on, project: context.project.clone(), group, session, restart };
                let switched = client.switch_mcp_server(&name, &toggle)?;
                drop(progress);
                context.show(&switched, |switched| {
                    told(&format!("Switched {name} {}.", if on { "on" } else { "off" }), switched)
                });
            }
            Self::Remove { name } => context
                .show(&client.remove_mcp_server(&name)?, |it| output::say(format!("Removed {}.", it.name))),
        }
        Ok(())
    }
}

pub fn told(done: &str, Switched { restarted, behind, notes }: &Switched) {
    output::say(done);
    if !restarted.is_empty() {
        output::say(format!("Restarted {}.", listed(restarted)));
    }
    if !behind.is_empty() {
        output::hint(format!("These get it at their next `agentboard session restart`: {}.", listed(behind)));
    }
    notes.iter().cloned().for_each(output::warn);
}

/// Where a server or a skill is on.
pub fn places(projects: &[String], groups: &[String]) -> String {
    let projects = projects.iter().map(|slug| format!("+{slug}"));
    projects.chain(groups.iter().map(|name| format!("#{name}"))).collect::<Vec<_>>().join(", ")
}

fn pair(text: &str, between: char) -> Result<(String, String), String> {
    let (name, value) = text
        .split_once(between)
        .filter(|(name, _)| !name.trim().is_empty())
        .ok_or(format!("give a name, `{between}` and a value"))?;
    Ok((name.trim().into(), value.trim_start().into()))
}

fn table(servers: &[McpServer]) {
    if servers.is_empty() {
        return output::hint("You have no MCP servers. Declare one: `agentboard mcp add NAME -- COMMAND`.");
    }
    let row = |it: &McpServer| {
        let on = match &it.session {
            Some(own) => format!("{}, by {}", if own.on { "yes" } else { "no" }, own.source),
            None if it.everywhere => "everywhere".into(),
            None => places(&it.projects, &it.groups),
        };
        let reach = it.url.clone().unwrap_or(it.command.join(" ")) + if it.pool { " (pooled)" } else { "" };
        [
            (BOLD, it.name.clone()),
            (PLAIN, on),
            it.problem.clone().map_or((DIM, reach), |problem| (BAD, problem)),
        ]
    };
    output::table(["SERVER", "ON", "RUNS"], servers.iter().map(row));
}
