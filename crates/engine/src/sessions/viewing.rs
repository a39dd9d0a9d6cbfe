//! A session's terminal: reading it, watching it, and pressing its keys.

use std::{pin::Pin, time::Duration};

use agentboard_journal::SessionRecord;
use agentboard_model::{
    Change, Context, Driver, Error, Key, KeyPresses, Output, Result, Session, SessionId, State, Token,
    Viewing,
};
use agentboard_terminal::Keyboard;
use tokio::{
    io::AsyncRead,
    time::{Instant, timeout_at},
};

use super::{Sessions, ended, teamwork::closed};

const MAX_READ_LINES: usize = 100_000;
const MAX_KEYS: usize = 50;
/// How long an interrupt waits for the turn of a message that has only just been sent.
const TURN_PATIENCE: Duration = Duration::from_secs(5);

pub enum Attached {
    /// A snapshot and then the live output, and the way to type.
    Live(Pin<Box<dyn AsyncRead + Send>>, Keyboard),
    /// What paints its last screen.
    Ended(String),
}

impl Sessions {
    /// A shell shows what its owner types, secrets included, so no agent may read one.
    pub(crate) fn may_read(caller: &Token, record: &SessionRecord) -> Result<()> {
        if !caller.is_agent() || record.accepts_messages() || caller.session.as_ref() == Some(&record.id) {
            return Ok(());
        }
        Err(closed(record))
    }

    pub async fn read_as(&self, caller: &Token, id: &SessionId, lines: usize, skip: usize) -> Result<Output> {
        Self::may_read(caller, &self.record(id).await?)?;
        self.read(id, lines, skip).await
    }

    /// `lines` lines, ending `skip` lines before the last.
    pub(crate) async fn read(&self, id: &SessionId, lines: usize, skip: usize) -> Result<Output> {
        if lines.saturating_add(skip) > MAX_READ_LINES {
            return Err(Error::usage(format!("Only the last {MAX_READ_LINES} lines can be read."))
                .hint("Ask for fewer."));
        }
        let text = self.holder(&self.record(id).await?).read(lines, skip).await;
        Ok(Output { text: text.context("read the session")? })
    }

    /// Only a passive viewer is shown a session that has ended.
    pub async fn attach(&self, id: &SessionId, viewing: Viewing) -> Result<Attached> {
        let holder = self.holder(&self.current(id).await?.record);
        match holder.attach(viewing).await.context("attach to the session")? {
            Some((output, keyboard)) => Ok(Attached::Live(Box::pin(output), keyboard)),
            None if viewing.passive => Ok(Attached::Ended(holder.last_screen())),
            None => Err(ended(id)),
        }
    }

    /// Ends the turn that is under way, as Esc does in its terminal.
    pub async fn interrupt(&self, id: &SessionId) -> Result<Session> {
        let (mut listener, give_up) = (self.events.listen(), Instant::now() + TURN_PATIENCE);
        let mut record = self.current(id).await?.record;
        while matches!(record.state, State::Starting | State::Working)
            && !record.heard.is_mid_turn()
            && record.driver != Driver::Screen
        {
            let changed =
                listener.until(|change| matches!(change, Change::Session { session, .. } if session == id));
            if timeout_at(give_up, changed).await.is_err() {
                break;
            }
            record = self.current(id).await?.record;
        }
        if record.exit.is_none() && record.driver == Driver::Screen {
            return Err(Error::refused("We do not know which key interrupts this program.")
                .hint(format!("Press it there: `agentboard session attach {id}`.")));
        }
        if record.exit.is_none() && !record.heard.is_mid_turn() {
            return Err(
                Error::refused(format!("The session {id} has no turn under way.")).hint(record.reason)
            );
        }
        self.press(id, KeyPresses { keys: vec![Key::Escape] }).await?;
        self.get(id).await
    }

    /// As if a person pressed them in its terminal.
    pub async fn press(&self, id: &SessionId, KeyPresses { keys }: KeyPresses) -> Result<()> {
        if keys.len() > MAX_KEYS {
            return Err(Error::usage(format!("At most {MAX_KEYS} keys can be pressed at once."))
                .hint("Send text as a message."));
        }
        let taken = self.holder(&self.record(id).await?).keys(keys).await.context("press the keys")?;
        if taken { Ok(()) } else { Err(ended(id)) }
    }
}
