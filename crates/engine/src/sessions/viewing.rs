//! A session's terminal: reading it, watching it, and pressing its keys.

use std::pin::Pin;

use agentboard_journal::SessionRecord;
use agentboard_model::{Context, Error, KeyPresses, Output, Result, SessionId, Token, Viewing};
use agentboard_terminal::Keyboard;
use tokio::io::AsyncRead;

use super::{
    Sessions, ended,
    teamwork::{closed, outside},
};

const MAX_READ_LINES: usize = 100_000;
const MAX_KEYS: usize = 50;

pub enum Attached {
    /// A snapshot and then the live output, and the way to type.
    Live(Pin<Box<dyn AsyncRead + Send>>, Keyboard),
    /// What paints its last screen.
    Ended(String),
}

impl Sessions {
    /// A shell shows what its owner types, secrets included, so no agent may read one.
    pub(crate) fn may_read(caller: &Token, record: &SessionRecord) -> Result<()> {
        if caller.sandboxed && !record.sandboxed {
            return Err(outside(record));
        } else if !caller.is_agent()
            || record.accepts_messages()
            || caller.session.as_ref() == Some(&record.id)
        {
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
