//! Saying something to a session's agent, and waiting for it.

use std::time::Instant;

use agentboard_client::Client;
use agentboard_model::{
    Change, Error, ErrorKind, Message, MessageState, Replies, Result, Session, SessionId, text::counted,
};

use crate::{
    commands::{Context, deadline},
    output::{self, Progress},
};

/// Returns once it has been delivered.
pub fn follow(
    client: &mut Client,
    context: &Context,
    mut message: Message,
    wait: bool,
    timeout: Option<f64>,
) -> Result<()> {
    let deadline = deadline(timeout.or((!wait).then_some(120.0)));
    let (id, progress) = (&message.session.clone(), Progress::new("Sending."));
    client.watch(
        deadline,
        |change| concerns(id, change),
        |client| {
            message = client.message(id, &message.id)?;
            if message.state == MessageState::Queued {
                progress.explain(&message.reason);
            }
            Ok((!message.state.is_pending()).then_some(()))
        },
    )?;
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
        at_rest(client, id, deadline, &progress)?.ok_or_else(|| {
            Error::new(ErrorKind::TimedOut, "The message was delivered, but the turn has not ended yet.")
        })?;
    }
    drop(progress);
    context.show(&message, |message| output::say(&message.reason));
    Ok(())
}

pub fn wait(client: &mut Client, context: &Context, id: &SessionId, timeout: Option<f64>) -> Result<()> {
    let session = at_rest(client, id, deadline(timeout), &Progress::new(id.as_str()))?;
    let session = session.ok_or_else(|| Error::new(ErrorKind::TimedOut, "Its turn has not ended yet."))?;
    if session.failed {
        return Err(Error::failed(session.reason));
    }
    context.show(&session, |session| output::say(&session.reason));
    Ok(())
}

fn at_rest(
    client: &mut Client,
    id: &SessionId,
    deadline: Option<Instant>,
    progress: &Progress,
) -> Result<Option<Session>> {
    client.watch(
        deadline,
        |change| concerns(id, change),
        |client| {
            let session = client.session(id)?;
            progress.set(&session.reason);
            Ok(session.at_rest.then_some(session))
        },
    )
}

fn concerns(id: &SessionId, change: &Change) -> bool {
    matches!(change, Change::Session { session, .. } | Change::Message { session, .. } if session == id)
}

pub fn answer(client: &Client, context: &Context, id: &SessionId, answers: Vec<String>) -> Result<()> {
    let questions = client.session(id)?.questions;
    if questions.len() != answers.len() {
        let error = format!(
            "The session {id} has {} open, and you gave {}.",
            counted(questions.len(), "question"),
            counted(answers.len(), "answer")
        );
        let hint = match questions.is_empty() {
            true => {
                format!("A dialog of its own is answered in its terminal: `agentboard session attach {id}`.")
            }
            false => format!("`agentboard session show {id}` lists what it asks."),
        };
        return Err(Error::refused(error).hint(hint));
    }
    let replies = Replies {
        replies: questions.iter().zip(answers).map(|(question, typed)| question.reply(&typed)).collect(),
    };
    context.show(&client.answer_questions(id, &replies)?, |_| {
        replies.replies.iter().for_each(|reply| output::say(format!("Answered: {}", reply.answer)));
    });
    Ok(())
}
