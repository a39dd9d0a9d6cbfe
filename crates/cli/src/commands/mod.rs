//! The commands, one file each. A doc comment on an argument is its help.

mod account;
mod activity;
mod add;
mod agent;
mod approval;
mod bin;
mod branch;
mod budget;
mod canvas;
mod channel;
mod clean;
mod conductor;
mod config;
mod conversation;
mod daemon;
mod demo;
mod doctor;
mod flow;
mod ground_rules;
mod group;
mod import;
mod inbox;
mod input;
mod issue;
mod login;
mod mcp;
mod note;
mod phone;
mod project;
mod queue;
mod remote;
mod rule;
mod search;
mod secret;
mod session;
mod skill;
mod split;
mod status;
mod storage;
mod task;
mod template;
mod token;
mod uninstall;
mod update;
mod url;
mod usage;
mod versions;
mod welcome;

use std::{
    io,
    path::{Path, PathBuf},
};

use agentboard_client::{Client, Within};
use agentboard_model::{Context as _, Result, Time};
use clap::{Args, CommandFactory, Parser, Subcommand};
use input::*;
use serde::Serialize;

use crate::output;

/// Runs your to-dos on the coding agents you already use, checks the work, and lands it.
///
/// With no command, it opens the web app.
#[derive(Parser)]
#[command(name = "agentboard", version, max_term_width = 100)]
#[command(
    after_help = "New here? `agentboard demo` shows a whole task, and `agentboard doctor` checks this machine."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    context: Context,
}

#[derive(Subcommand)]
enum Command {
    /// Print a link that opens the web app, signed in
    Url(url::Url),
    /// Open the terminal app: sessions, the inbox, the board and reviews
    Tui,
    /// Print one line about what needs you and what runs, for a prompt or a status bar
    Status,
    /// List all that needs you, in every project, the most urgent first
    Inbox,
    /// Add tasks from to-do lines, and queue them
    Add(add::Add),
    /// Have a light model propose tasks for a pasted text; none is started
    Split(split::Split),
    /// Follow, review and land tasks
    #[command(subcommand)]
    Task(task::Command),
    /// List the repository's open issues on GitHub, and queue them
    #[command(subcommand)]
    Issue(issue::Command),
    /// Read and write a project's memory
    #[command(subcommand)]
    Note(note::Command),
    /// Find words in tasks and notes
    Search(search::Search),
    /// Print what was done today and what is pending, as Markdown
    Summary {
        /// A date or a time in UTC, in place of your own midnight
        #[arg(long, value_name = "TIME")]
        since: Option<Time>,
    },
    /// Keep tasks and to-do lines that you write often
    #[command(subcommand)]
    Template(template::Command),
    /// List and restore what has been deleted
    #[command(subcommand)]
    Bin(bin::Command),
    /// Answer what agents ask permission for
    #[command(subcommand)]
    Approval(approval::Command),
    /// Allow requests without being asked, or mark more as dangerous
    #[command(subcommand)]
    Rule(rule::Command),
    /// List who or what approved, denied, merged, ran a command, or changed a rule or a secret
    Activity(activity::Activity),
    /// Run automations, and make them from a template or a description
    #[command(subcommand)]
    Flow(flow::Command),
    /// Keep secrets for flows and channels
    #[command(subcommand)]
    Secret(secret::Command),
    /// Hear on your desktop, your phone or in a chat of what needs you
    #[command(subcommand)]
    Channel(channel::Command),
    /// Have an agent answer the routine questions of other agents
    #[command(subcommand)]
    Conductor(conductor::Command),
    /// List, install, sign in to and connect agents, and list local models
    #[command(subcommand)]
    Agent(agent::Command),
    /// Add accounts of an agent, and see how full each is
    #[command(subcommand)]
    Account(account::Command),
    /// Show tokens and estimated cost, or export them
    Usage(usage::Usage),
    /// Limit what work may spend
    #[command(subcommand)]
    Budget(budget::Command),
    /// Show or set the rules that every agent is given
    GroundRules(ground_rules::GroundRules),
    /// Serve the board's tools to an agent; or, with a command, manage your own MCP servers
    Mcp(mcp::Mcp),
    /// Keep a pool of skills, and attach them to projects and groups
    #[command(subcommand)]
    Skill(skill::Command),
    /// Start, watch and talk to agents and shells
    #[command(subcommand)]
    Session(session::Command),
    /// Nest sessions and tasks in groups, and give those settings
    #[command(subcommand)]
    Group(group::Command),
    /// Keep notes on the canvas, or lay it out afresh
    #[command(subcommand)]
    Canvas(canvas::Command),
    /// Show and change any setting of config.toml
    #[command(subcommand)]
    Config(config::Command),
    /// Search every conversation on this machine, and resume one
    #[command(subcommand)]
    Conversation(conversation::Command),
    /// Add, list and delete projects, and set their statuses
    #[command(subcommand)]
    Project(project::Command),
    /// Show the queue, switch it on or off, pause all work, or set its limits
    Queue(queue::Queue),
    /// List branches with their tasks, make one, or switch to one
    #[command(subcommand)]
    Branch(branch::Command),
    /// Remove the worktrees and branches whose work has landed
    Clean(clean::Clean),
    /// Check git, the agents and the settings, and say how to fix what is wrong
    Doctor,
    /// Try agentboard on a throwaway repository, with a scripted agent
    Demo(demo::Demo),
    /// Make tokens for the HTTP API
    #[command(subcommand)]
    Token(token::Command),
    /// Start, stop and inspect the background process
    #[command(subcommand)]
    Daemon(daemon::Command),
    /// Use the board from your phone
    Phone(phone::Phone),
    /// Run agents on other machines, through ssh
    #[command(subcommand)]
    Remote(remote::Command),
    /// Save the vault, the settings and the journal in one file
    Backup(storage::Backup),
    /// Put such a file in place
    Restore(storage::Restore),
    /// Keep the record of what happened in a file or in PostgreSQL
    #[command(subcommand)]
    Journal(storage::Journal),
    /// Bring over what another program has
    #[command(subcommand)]
    Import(import::Command),
    /// Install the latest release; sessions keep running
    Update(update::Update),
    /// Take back all that agentboard has written; it refuses to remove unmerged work
    Uninstall(uninstall::Uninstall),
    /// Print a completion script for your shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    #[command(hide = true)]
    Manual { folder: PathBuf },
    #[command(hide = true)]
    Relay { file: PathBuf },
    #[command(hide = true)]
    Pool { file: PathBuf },
    #[command(hide = true)]
    Mirror { socket: String, pane: String, pid: u32 },
    #[command(hide = true)]
    DemoAgent { prompt: String },
    #[command(hide = true)]
    GeminiTrust {
        list: PathBuf,
        repository: PathBuf,
        #[arg(last = true)]
        command: Vec<String>,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
struct Context {
    /// Print what the API returns, as JSON
    #[arg(long, global = true)]
    json: bool,
    /// A project's slug, key, name or alias [default: the one you are in, or the only one]
    #[arg(long, short, global = true)]
    project: Option<String>,
}

impl Cli {
    pub fn run(self) -> Result<()> {
        let context = &self.context;
        match self.command {
            None => welcome::run(context),
            Some(Command::Url(url)) => url.run(context),
            Some(Command::Add(add)) => add.run(context),
            Some(Command::Task(command)) => command.run(context),
            Some(Command::Issue(command)) => command.run(context),
            Some(Command::Note(command)) => command.run(context),
            Some(Command::Search(search)) => search.run(context),
            Some(Command::Summary { since }) => {
                context.show(&connect()?.summary(context.project(), since)?, |it| {
                    output::say(it.markdown.trim_end())
                });
                Ok(())
            }
            Some(Command::Template(command)) => command.run(context),
            Some(Command::Bin(command)) => command.run(context),
            Some(Command::GroundRules(command)) => command.run(context),
            Some(Command::Mcp(mcp)) => mcp.run(context),
            Some(Command::Skill(command)) => command.run(context),
            Some(Command::Canvas(command)) => command.run(context),
            Some(Command::Config(command)) => command.run(context),
            Some(Command::Group(command)) => command.run(context),
            Some(Command::Conversation(command)) => command.run(context),
            Some(Command::Phone(phone)) => phone.run(context),
            Some(Command::Remote(command)) => command.run(context),
            Some(Command::Backup(backup)) => backup.run(context),
            Some(Command::Restore(restore)) => restore.run(context),
            Some(Command::Journal(command)) => command.run(context),
            Some(Command::Import(command)) => command.run(context),
            Some(Command::Uninstall(uninstall)) => uninstall.run(context),
            Some(Command::Update(update)) => update.run(context),
            Some(Command::Manual { folder }) => {
                let mut all = Self::command().disable_help_subcommand(true);
                all.build();
                write_manual(&all, &folder).context("write the manual")
            }
            Some(Command::Tui) => agentboard_tui::run(context.project()),
            Some(Command::Inbox) => inbox::run(context),
            Some(Command::Status) => status::run(context),
            Some(Command::Relay { file }) => agentboard_mcp::relay::run(&file),
            Some(Command::Pool { file }) => {
                agentboard_mcp::relay::pool::run(&file);
                Ok(())
            }
            Some(Command::Mirror { socket, pane, pid }) => {
                agentboard_terminal::tmux::mirror::run(&socket, &pane, pid).context("follow the pane")
            }
            Some(Command::Approval(command)) => command.run(context),
            Some(Command::Flow(command)) => command.run(context),
            Some(Command::Secret(command)) => command.run(context),
            Some(Command::Channel(command)) => command.run(context),
            Some(Command::Conductor(command)) => command.run(context),
            Some(Command::Rule(command)) => command.run(context),
            Some(Command::Activity(activity)) => activity.run(context),
            Some(Command::Agent(command)) => command.run(context),
            Some(Command::Account(command)) => command.run(context),
            Some(Command::Usage(usage)) => usage.run(context),
            Some(Command::Budget(command)) => command.run(context),
            Some(Command::Split(split)) => split.run(context),
            Some(Command::Session(command)) => command.run(context),
            Some(Command::Project(command)) => command.run(context),
            Some(Command::Queue(queue)) => queue.run(context),
            Some(Command::Branch(command)) => command.run(context),
            Some(Command::Clean(clean)) => clean.run(context),
            Some(Command::Doctor) => doctor::run(context),
            Some(Command::Demo(demo)) => demo.run(),
            Some(Command::Token(command)) => command.run(context),
            Some(Command::Daemon(command)) => command.run(context),
            Some(Command::DemoAgent { prompt }) => demo::agent::run(&prompt),
            Some(Command::GeminiTrust { list, repository, command }) => {
                agentboard_agents::gemini::trust::ask(&list, &repository, &command)
                    .context("start Gemini CLI")
            }
            Some(Command::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "agentboard", &mut script);
                output::raw(&String::from_utf8_lossy(&script));
                Ok(())
            }
        }
    }
}

impl Context {
    fn project(&self) -> Option<&str> {
        self.project.as_deref()
    }

    fn within<'a>(&'a self, dir: Option<&'a Path>) -> Within<'a> {
        Within { project: self.project(), dir }
    }

    /// Of the project that is meant.
    fn slug(&self, client: &Client) -> Result<String> {
        Ok(client.project_within(self.within(current_dir().as_deref()))?.file.slug)
    }

    /// Prints the value as JSON, or has `for_people` print it.
    fn show<T: Serialize>(&self, value: &T, for_people: impl FnOnce(&T)) {
        match serde_json::to_string_pretty(value) {
            Ok(json) if self.json => output::raw(&format!("{json}\n")),
            _ => for_people(value),
        }
    }
}

fn write_manual(command: &clap::Command, folder: &Path) -> io::Result<()> {
    let source = format!("agentboard {}", agentboard_model::VERSION);
    clap_mangen::Man::new(command.clone()).source(source).generate_to(folder)?;
    command.get_subcommands().filter(|it| !it.is_hide_set()).try_for_each(|it| write_manual(it, folder))
}

fn connect() -> Result<Client> {
    Client::connect(output::warn)
}
