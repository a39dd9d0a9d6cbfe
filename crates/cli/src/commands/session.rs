use std::path::PathBuf;

use agentboard_client::Client;
use agentboard_model::{
    Change, Error, ErrorKind, MessageState, Model, NewSession, Restart, Result, Session, SessionId, State,
    TimelineEntry,
    text::{counted, one_line},
};
use anstyle::Style;
use clap::Subcommand;

use super::{Context, absolute, connect, deadline, seconds, text_or_stdin};
use crate::{
    attach::{End, attach},
    output::{self, BAD, BOLD, DIM, NEEDS_YOU, PLAIN, Progress, WORKING},
};

#[derive(Subcommand)]
pub enum Command {
    /// Start an agent or a shell, without a task or a worktree
    Start {
        /// An agent's name, or `shell` [default: the project's, or the first one installed]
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
        /// Its first message, or - to read that from standard input
        #[arg(allow_hyphen_values = true)]
        prompt: Option<String>,
    },
    /// List sessions, each with its state and the reason for it
    List,
    /// Show a session and its undelivered messages
    Show { id: SessionId },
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
    /// End it, with everything it started
    Stop { id: SessionId },
    /// Start it again, in the same conversation
    Restart {
        id: SessionId,
        /// Its first message, or - to read that from standard input
        #[arg(allow_hyphen_values = true)]
        prompt: Option<String>,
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
            Self::Start { agent, dir, title, model, prompt } => {
                let prompt = prompt.map(text_or_stdin).transpose()?;
                started(
                    context,
                    &client.start_session(&NewSession {
                        agent,
                        dir: absolute(&dir)?,
                        title,
                        model,
                        prompt,
                    })?,
                );
            }
            Self::Restart { id, prompt } => {
                let prompt = prompt.map(text_or_stdin).transpose()?;
                started(context, &client.restart_session(&id, &Restart { prompt })?);
            }
            Self::Timeline { id } => context.show(&client.timeline(&id)?, |entries| {
                let row = |it: &TimelineEntry| {
                    [(DIM, it.at.to_string()), (BOLD, it.kind.to_string()), (PLAIN, one_line(&it.text, 200))]
                };
                output::table(["TIME", "KIND", "TEXT"], entries.iter().map(row));
            }),
            Self::Clear => context.show(&client.clear_sessions(context.project())?, |cleared| {
                output::say(format!("Cleared {}.", counted(cleared.len(), "session")))
            }),
            Self::List => context.show(&client.sessions()?, |sessions| table(sessions)),
            Self::Show { id } => context.show(&client.session(&id)?, details),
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
                send(&mut client, context, &id, text_or_stdin(text)?, wait, timeout)?
            }
            Self::Attach { id } => match (attach(&client, &id)?, client.session(&id)) {
                (End::Detached, _) => output::hint("Detached. The session keeps running."),
                (End::Closed, Ok(session)) if session.state == State::Exited => output::hint(session.reason),
                (End::Closed, _) => {
                    return Err(Error::failed("The connection to the session ended.").hint(format!(
                        "It keeps running; `agentboard session attach {id}` opens it again."
                    )));
                }
            },
        }
        Ok(())
    }
}

fn send(
    client: &mut Client,
    context: &Context,
    id: &SessionId,
    text: String,
    wait: bool,
    timeout: Option<f64>,
) -> Result<()> {
    let deadline = deadline(timeout.or((!wait).then_some(120.0)));
    let concerns_it = |change: &Change| matches!(change, Change::Session { session, .. } | Change::Message { session, .. } if session == id);
    let (mut message, progress) = (client.send_message(id, text)?, Progress::new("Sending."));
    client.watch(deadline, concerns_it, |client| {
        message = client.message(id, &message.id)?;
        if message.state == MessageState::Queued {
            progress.explain(&message.reason);
        }
        Ok((!message.state.is_pending()).then_some(()))
    })?;
    match message.state {
        MessageState::Delivered => {}
        MessageState::Unconfirmed => {
            return Err(Error::failed(format!("The message may not have arrived. {}", message.reason))
                .hint(format!("It is not sent again. Look with `agentboard session read {id}`.")));
        }
        _ => {
            return Err(Error::new(
                ErrorKind::TimedOut,
                format!("The message is not delivered yet. {}", message.reason),
            )
            .hint(format!(
                "It stays in the outbox, so do not send it again; `agentboard session show {id}` lists it."
            )));
        }
    }
    if wait {
        let ended = client.watch(deadline, concerns_it, |client| {
            let session = client.session(id)?;
            progress.set(&session.reason);
            Ok(session.at_rest.then_some(()))
        })?;
        ended.ok_or_else(|| {
            Error::new(ErrorKind::TimedOut, "The message was delivered, but the turn has not ended yet.")
        })?;
    }
    drop(progress);
    context.show(&message, |message| output::say(&message.reason));
    Ok(())
}

fn started(context: &Context, session: &Session) {
    session.warning.clone().into_iter().for_each(output::warn);
    context.show(session, |session| {
        output::say(&session.id);
        output::hint(format!("Open it with `agentboard session attach {}`; Ctrl+Q detaches.", session.id));
    });
}

fn state(session: &Session) -> (Style, String) {
    match session.state {
        State::Waiting => (NEEDS_YOU, "needs you".into()),
        state if session.failed => (BAD, state.to_string()),
        state @ (State::Starting | State::Working) => (WORKING, state.to_string()),
        state @ State::Limited => (BAD, state.to_string()),
        state @ State::Idle => (PLAIN, state.to_string()),
        state @ State::Exited => (DIM, state.to_string()),
    }
}

fn table(sessions: &[Session]) {
    if sessions.is_empty() {
        return output::hint("No sessions yet. Start one: `agentboard session start`.");
    }
    let row = |it: &Session| {
        [
            (BOLD, it.id.to_string()),
            state(it),
            (PLAIN, it.agent.clone()),
            (PLAIN, it.title.clone()),
            (DIM, it.reason.clone()),
        ]
    };
    output::table(["ID", "STATE", "AGENT", "TITLE", "REASON"], sessions.iter().map(row));
}

fn details(session: &Session) {
    let outbox: Vec<String> =
        session.outbox.iter().map(|it| format!("“{}” {}", one_line(&it.text, 60), it.reason)).collect();
    output::fields(&[
        ("Session", Some(format!("{}  {}", session.id, session.title))),
        ("State", Some(format!("{}, since {}", state(session).1, session.since))),
        ("Reason", Some(session.reason.clone())),
        ("Agent", Some(session.agent.clone())),
        ("Folder", Some(session.dir.display().to_string())),
        ("Task", session.task.as_ref().map(ToString::to_string)),
        ("Process", session.pid.map(|pid| pid.to_string())),
        ("Conversation", session.conversation.clone()),
        ("Outbox", (!outbox.is_empty()).then(|| outbox.join("\n"))),
        ("Warning", session.warning.clone()),
    ]);
}
