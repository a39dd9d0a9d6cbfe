mod changing;
mod making;
mod print;
mod send;

use agentboard_client::Client;
use agentboard_model::{
    AccountSwitch, Error, Finish, Forward, Restart, Result, SessionId, State, text::counted,
};
use clap::Subcommand;
pub use print::started;

use super::{Context, connect, seconds, text_or_stdin};
use crate::{
    attach::{End, attach},
    output::{self, Progress},
};

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Making(making::Command),
    /// List sessions, each with its state and the reason for it
    List {
        /// Those that are archived
        #[arg(long)]
        archived: bool,
        /// Only those in this state
        #[arg(long, value_parser = super::named::<State>())]
        state: Option<State>,
    },
    /// Show a session and its undelivered messages
    Show { id: SessionId },
    /// Say why it is in its state, and where each of its settings came from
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
    /// Send its last reply, or its last lines, to another session's agent
    Forward {
        id: SessionId,
        to: SessionId,
        /// So many lines from the end of its terminal, in place of the reply
        #[arg(long, value_name = "N")]
        lines: Option<usize>,
        /// What the other is to do with it
        #[arg(long)]
        note: Option<String>,
    },
    #[command(flatten)]
    Changing(changing::Command),
    /// End it, with everything it started
    Stop {
        #[arg(value_name = "ID", required = true)]
        ids: Vec<SessionId>,
    },
    /// Start it again, in the same conversation
    Restart {
        id: SessionId,
        /// Its first message, or - to read that from standard input
        #[arg(allow_hyphen_values = true, value_parser = super::not_an_option)]
        prompt: Option<String>,
        /// In a new conversation
        #[arg(long)]
        fresh: bool,
        /// Run the set-up command again first, in its own worktree
        #[arg(long)]
        set_up: bool,
    },
    /// Move it to another account, with its conversation; a task's may also go to another agent
    SwitchAccount {
        id: SessionId,
        /// An account's name, or `default` for its agent's own
        account: String,
    },
    /// Print what its agent did and was told
    Timeline { id: SessionId },
    /// Land the work in its own worktree, after the project's check, and remove that worktree
    Finish {
        id: SessionId,
        /// For the commit [default: the session's]
        #[arg(long)]
        title: Option<String>,
    },
    /// Remove those that have ended; a task's stays readable on the task
    Clear,
    /// Remove it, with its own worktree; its transcript stays, and for a day it can be restored
    Remove {
        id: SessionId,
        /// End it first, if it is running
        #[arg(long)]
        stop: bool,
    },
    /// Bring back one that was removed or archived
    Restore { id: SessionId },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut client = connect()?;
        match self {
            Self::Making(command) => command.run(&client, context)?,
            Self::Changing(command) => command.run(&client, context)?,
            Self::Restart { id, prompt, fresh, set_up } => {
                let prompt = prompt.map(text_or_stdin).transpose()?;
                started(context, &client.restart_session(&id, &Restart { prompt, fresh, set_up })?);
            }
            Self::Forward { id, to, lines, note } => {
                let message = client.forward(&id, &Forward { to, text: None, lines, note })?;
                send::follow(&mut client, context, message, false, None)?
            }
            Self::Finish { id, title } => {
                let progress = Progress::new("Checking and merging its work.");
                let task = client.finish_session(&id, &Finish { title })?;
                drop(progress);
                context.show(&task, |task| output::say(format!("{}: {}", task.fields.id, task.reason)));
            }
            Self::Restore { id } => {
                context.show(&client.restore_session(&id)?, |_| output::say(format!("{id} is back.")))
            }
            Self::SwitchAccount { id, account } => context
                .show(&client.switch_account(&id, &AccountSwitch { account: account.clone() })?, |_| {
                    output::say(format!("Moved to {account}."))
                }),
            Self::Timeline { id } => context.show(&client.timeline(&id)?, |entries| print::timeline(entries)),
            Self::Explain { id } => context.show(&client.explain_session(&id)?, print::explanation),
            Self::Answer { id, answers } => send::answer(&client, context, &id, answers)?,
            Self::Interrupt { id } => {
                context.show(&client.interrupt_session(&id)?, |_| output::say("Its agent has stopped."))
            }
            Self::Clear => context.show(&client.clear_sessions(context.project())?, |cleared| {
                output::say(format!("Cleared {}.", counted(cleared.len(), "session")))
            }),
            Self::List { archived, state } => {
                let mut sessions = if archived { client.archived_sessions()? } else { client.sessions()? };
                let project =
                    context.project().map(|name| client.project(name)).transpose()?.map(|it| it.file.slug);
                sessions.retain(|session| project.is_none() || session.project == project);
                sessions.retain(|session| state.is_none_or(|state| state == session.state));
                context.show(&sessions, |sessions| print::table(sessions))
            }
            Self::Show { id } => context.show(&client.session(&id)?, |session| {
                print::details(session, client.checkout_of(&id).ok().flatten())
            }),
            Self::Read { id, lines, skip } => {
                context.show(&client.read_session(&id, lines, skip)?, |it| output::say(&it.text))
            }
            Self::Stop { ids } => {
                for id in ids {
                    context.show(&client.stop_session(&id)?, |session| output::say(&session.reason));
                }
            }
            Self::Remove { id, stop } => context.show(&client.remove_session(&id, stop)?, |session| {
                output::say(&session.reason);
                output::hint(format!("`agentboard session restore {id}` brings it back."));
            }),
            Self::Send { id, text, wait, timeout } => {
                let message = client.send_message(&id, text_or_stdin(text)?)?;
                send::follow(&mut client, context, message, wait, timeout)?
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
