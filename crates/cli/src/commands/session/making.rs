//! The commands that make a session.

use std::path::PathBuf;

use agentboard_client::Client;
use agentboard_model::{Error, Fork, LocalModel, Model, NewSession, Result, SessionId};
use clap::{Args, Subcommand};

use super::started;
use crate::{
    commands::{Context, absolute, current_dir, not_an_option, text_or_stdin},
    output::Progress,
};

#[derive(Subcommand)]
pub enum Command {
    /// Start an agent or a shell, without a task
    Start(Box<Start>),
    /// Start another with a copy of its conversation, in a new worktree that has its uncommitted work
    Fork {
        id: SessionId,
        #[arg(long)]
        title: Option<String>,
        /// The name of the worktree's branch
        #[arg(long)]
        branch: Option<String>,
        /// Work in the same folder
        #[arg(long, conflicts_with = "branch")]
        no_worktree: bool,
        /// Its first message, or - to read that from standard input
        #[arg(allow_hyphen_values = true, value_parser = not_an_option)]
        prompt: Option<String>,
    },
    /// Start another with its settings, in its folder, in a new conversation
    Duplicate { id: SessionId },
}

#[derive(Args)]
pub struct Start {
    /// An agent's or an account's name, or `shell` [default: the group's, the project's, or the first one installed]
    #[arg(long)]
    agent: Option<String>,
    /// Where it runs [default: the group's folder, or this one]
    #[arg(long, value_name = "PATH")]
    dir: Option<PathBuf>,
    /// Such as work/billing
    #[arg(long)]
    group: Option<String>,
    /// What lists call it
    #[arg(long)]
    title: Option<String>,
    /// Give it a worktree and a branch of its own, which `session finish` lands
    #[arg(long)]
    worktree: bool,
    /// The name of that branch
    #[arg(long)]
    branch: Option<String>,
    /// The branch that it starts from and lands on
    #[arg(long, value_name = "BRANCH")]
    base: Option<String>,
    /// Arguments for its agent, as a shell would split them
    #[arg(long, allow_hyphen_values = true, value_parser = arguments)]
    args: Option<Arguments>,
    /// light, normal or heavy
    #[arg(long, default_value_t)]
    model: Model,
    /// A local model, such as ollama/qwen3:8b, for a chat or for the agent codex or aider
    #[arg(long, value_name = "SERVER/MODEL", value_parser = local_model)]
    local: Option<LocalModel>,
    /// Open an agent that is usually driven over ACP in its own terminal UI
    #[arg(long)]
    own_terminal: bool,
    /// Have the watchdog restart it if it fails
    #[arg(long)]
    critical: bool,
    /// Let it see only its folder and its own sign-in
    #[arg(long)]
    sandbox: bool,
    /// Run it on this host; --dir is then a folder there [default: the home there]
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// Its first message, or - to read that from standard input
    #[arg(allow_hyphen_values = true, value_parser = not_an_option)]
    prompt: Option<String>,
}

#[derive(Clone, Default)]
pub struct Arguments(pub Vec<String>);

pub fn arguments(line: &str) -> Result<Arguments, shell_words::ParseError> {
    agentboard_model::text::words(line).map(Arguments)
}

impl Command {
    pub fn run(self, client: &Client, context: &Context) -> Result<()> {
        let starting = || Progress::new("Starting it.");
        let session = match self {
            Self::Start(start) => {
                let mut new = start.request()?;
                if let Some(name) = context.project().filter(|_| new.dir.is_none() && new.host.is_none()) {
                    let unplaced = || {
                        Error::refused(format!("{name} has no repository on this machine."))
                            .hint("Give a folder with --dir.")
                    };
                    new.dir = Some(client.project(name)?.path.ok_or_else(unplaced)?);
                }
                (starting(), client.start_session(&new)).1
            }
            Self::Fork { id, title, branch, no_worktree, prompt } => {
                let (prompt, worktree) =
                    (prompt.map(text_or_stdin).transpose()?, no_worktree.then_some(false));
                (starting(), client.fork_session(&id, &Fork { title, prompt, worktree, branch })).1
            }
            Self::Duplicate { id } => client.duplicate_session(&id),
        };
        session.map(|session| started(context, &session))
    }
}

impl Start {
    fn request(self) -> Result<NewSession> {
        let Self {
            agent,
            dir,
            group,
            title,
            worktree,
            branch,
            base,
            args,
            model,
            local,
            own_terminal,
            critical,
            sandbox,
            host,
            prompt,
        } = self;
        Ok(NewSession {
            dir: if host.is_some() { dir } else { dir.as_deref().map(absolute).transpose()? },
            here: current_dir(),
            args: args.unwrap_or_default().0,
            prompt: prompt.map(text_or_stdin).transpose()?,
            agent,
            group,
            title,
            model,
            worktree,
            branch,
            base,
            own_terminal,
            critical,
            sandbox,
            host,
            local,
        })
    }
}

fn local_model(text: &str) -> Result<LocalModel, &'static str> {
    let named = text.split_once('/').and_then(|(server, model)| Some((server.parse().ok()?, model)));
    let (server, model) =
        named.ok_or("give ollama/MODEL or lmstudio/MODEL; `agentboard agent models` lists them")?;
    Ok(LocalModel { server, model: model.into() })
}
