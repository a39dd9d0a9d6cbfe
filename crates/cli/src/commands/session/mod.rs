mod print;
mod send;

use std::path::PathBuf;

use agentboard_client::Client;
use agentboard_model::{
    AccountSwitch, Error, LocalModel, Model, NewSession, Restart, Result, SessionChange, SessionId, State,
    text::counted,
};
use clap::Subcommand;
pub use print::started;

use super::{Context, absolute, connect, seconds, text_or_stdin};
use crate::{
    attach::{End, attach},
    output,
};

#[derive(Subcommand)]
pub enum Command {
    /// Start an agent or a shell, without a task or a worktree
    Start {
        /// An agent's or an account's name, or `shell` [default: the project's, or the first one installed]
        #[arg(long)]
        agent: Option<String>,
        /// Where it runs
        #[arg(long, value_name = "PATH", default_value = ".")]
        dir: PathBuf,
        /// What lists call it
        #[arg(long)]
        title: Option<String>,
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
        /// Its first message, or - to read that from standard input
        #[arg(allow_hyphen_values = true)]
        prompt: Option<String>,
    },
    /// List sessions, each with its state and the reason for it
    List,
    /// Show a session and its undelivered messages
    Show { id: SessionId },
    /// Say what each witness saw, and why that gave its state
    Explain { id: SessionId },
    /// Print the end of its terminal as plain text
    Read {
        id: SessionId,
        /// How many lines
        #[arg(long, value_name = "N", default_value_t = 80)]
        lines: usize,
        /// Leave out this many of the latest lines, to page back
        #[arg(long, value_name = "N", default_value_t = 0)]
        skip: usize,
    },
    /// Open its terminal here; Ctrl+Q detaches
    Attach { id: SessionId },
    /// Send a message, and exit 0 once the agent has confirmed it
    Send {
        id: SessionId,
        /// The message, or - to read it from standard input
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Also wait for the end of the turn
        #[arg(long)]
        wait: bool,
        /// Give up with exit 124 after this long; the message stays queued [default: 120, or none with --wait]
        #[arg(long, value_name = "SECONDS", value_parser = seconds)]
        timeout: Option<f64>,
    },
    /// Wait for the end of its turn; exit 1 if that failed
    Wait {
        id: SessionId,
        /// Give up with exit 124 after this long
        #[arg(long, value_name = "SECONDS", value_parser = seconds)]
        timeout: Option<f64>,
    },
    /// Answer its agent's questions
    Answer {
        id: SessionId,
        /// One for each question: an option's number, or any text
        #[arg(required = true)]
        answers: Vec<String>,
    },
    /// End the turn that is under way
    Interrupt { id: SessionId },
    /// Give it a title, which then stays
    Rename { id: SessionId, title: String },
    /// Have the watchdog restart it if it fails
    Critical {
        id: SessionId,
        /// No longer
        #[arg(long)]
        off: bool,
    },
    /// Keep other agents from messaging it and reading it
    Private {
        id: SessionId,
        /// No longer
        #[arg(long)]
        off: bool,
    },
    /// End it, with everything it started
    Stop { id: SessionId },
    /// Start it again, in the same conversation
    Restart {
        id: SessionId,
        /// Its first message, or - to read that from standard input
        #[arg(allow_hyphen_values = true)]
        prompt: Option<String>,
    },
    /// Move it to another account, with its conversation; a task's may also go to another agent
    SwitchAccount {
        id: SessionId,
        /// An account's name, or `default` for its agent's own
        account: String,
    },
    /// Print what its agent did and was told
    Timeline { id: SessionId },
    /// Remove those that have ended; a task's stays readable on the task
    Clear,
    /// Forget one that has ended, with its output
    Remove { id: SessionId },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut client = connect()?;
        match self {
            Self::Start { agent, dir, title, model, local, own_terminal, critical, prompt } => {
                let prompt = prompt.map(text_or_stdin).transpose()?;
                started(
                    context,
                    &client.start_session(&NewSession {
                        agent,
                        dir: absolute(&dir)?,
                        title,
                        model,
                        local,
                        own_terminal,
                        critical,
                        prompt,
                    })?,
                );
            }
            Self::Restart { id, prompt } => {
                let prompt = prompt.map(text_or_stdin).transpose()?;
                started(context, &client.restart_session(&id, &Restart { prompt })?);
            }
            Self::SwitchAccount { id, account } => context
                .show(&client.switch_account(&id, &AccountSwitch { account: account.clone() })?, |_| {
                    output::say(format!("Moved to {account}."))
                }),
            Self::Timeline { id } => context.show(&client.timeline(&id)?, |entries| print::timeline(entries)),
            Self::Explain { id } => context.show(&client.explain_session(&id)?, print::explanation),
            Self::Answer { id, answers } => send::answer(&client, context, &id, answers)?,
            Self::Interrupt { id } => {
                context.show(&client.interrupt_session(&id)?, |_| output::say("Asked its agent to stop."))
            }
            Self::Rename { id, title } => {
                let change = SessionChange { title: Some(title), ..SessionChange::default() };
                context.show(&client.change_session(&id, &change)?, |session| output::say(&session.title));
            }
            Self::Critical { id, off } => {
                let said = if off {
                    "It is not restarted if it fails."
                } else {
                    "The watchdog restarts it if it fails."
                };
                let change = SessionChange { critical: Some(!off), ..SessionChange::default() };
                context.show(&client.change_session(&id, &change)?, |_| output::say(said));
            }
            Self::Private { id, off } => {
                let change = SessionChange { accepts_messages: Some(off), ..SessionChange::default() };
                context.show(&client.change_session(&id, &change)?, |session| {
                    output::say(format!(
                        "Other agents {} message or read it.",
                        if session.accepts_messages { "can" } else { "cannot" }
                    ))
                });
            }
            Self::Clear => context.show(&client.clear_sessions(context.project())?, |cleared| {
                output::say(format!("Cleared {}.", counted(cleared.len(), "session")))
            }),
            Self::List => context.show(&client.sessions()?, |sessions| print::table(sessions)),
            Self::Show { id } => context.show(&client.session(&id)?, |session| {
                print::details(session, client.checkout_of(&id).ok().flatten())
            }),
            Self::Read { id, lines, skip } => {
                context.show(&client.read_session(&id, lines, skip)?, |it| output::say(&it.text))
            }
            Self::Stop { id } => {
                context.show(&client.stop_session(&id)?, |session| output::say(&session.reason))
            }
            Self::Remove { id } => {
                context.show(&client.remove_session(&id)?, |_| output::say(format!("Removed {id}.")))
            }
            Self::Send { id, text, wait, timeout } => {
                send::send(&mut client, context, &id, text_or_stdin(text)?, wait, timeout)?
            }
            Self::Wait { id, timeout } => send::wait(&mut client, context, &id, timeout)?,
            Self::Attach { id } => watch(&client, &id)?,
        }
        Ok(())
    }
}

pub fn watch(client: &Client, id: &SessionId) -> Result<()> {
    match (attach(client, id)?, client.session(id)) {
        (End::Detached, _) => output::hint("Detached. The session keeps running."),
        (End::Closed, Ok(session)) if session.state == State::Exited => output::hint(session.reason),
        (End::Closed, _) => {
            return Err(Error::failed("The connection to the session ended.")
                .hint(format!("It keeps running; `agentboard session attach {id}` opens it again.")));
        }
    }
    Ok(())
}

/// Attaches to a command that may be over already, and fails if it does.
pub fn watch_errand(client: &Client, id: &SessionId) -> Result<()> {
    let (watched, session) = (watch(client, id), client.session(id)?);
    if session.state != State::Exited {
        return watched;
    }
    if watched.is_err() {
        output::say(client.read_session(id, 20, 0)?.text);
    }
    if session.failed { Err(Error::failed(session.reason).hint("Its last lines are above.")) } else { Ok(()) }
}

fn local_model(text: &str) -> Result<LocalModel, &'static str> {
    let named = text.split_once('/').and_then(|(server, model)| Some((server.parse().ok()?, model)));
    let (server, model) =
        named.ok_or("give ollama/MODEL or lmstudio/MODEL; `agentboard agent models` lists them")?;
    Ok(LocalModel { server, model: model.into() })
}
