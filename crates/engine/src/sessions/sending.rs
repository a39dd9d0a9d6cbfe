//! Giving a session a message. The outbox does the typing.

use agentboard_hosts::Method;
use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{
    Error, Message, MessageId, NewMessage, Result, SessionId, Token, host::on_host, text::within_limit,
};

use super::{Sessions, ended, new_id, outbox};

impl Sessions {
    /// Puts a message in the outbox. It is typed as soon as the session can take it.
    pub async fn send(&self, id: &SessionId, text: String) -> Result<Message> {
        within_limit("The message", &text)?;
        if text.trim().is_empty() {
            return Err(Error::usage("The message is empty.").hint("Give its text."));
        } else if on_host(id.as_str()).is_some() {
            return self
                .hosts
                .pass_on(None, Method::POST, ["sessions", id.as_str(), "/messages"], &NewMessage { text })
                .await;
        }
        let _turn = self.turns.take(id).await;
        let record = self.observe(id).await?.record;
        if record.exit.is_some() {
            return Err(ended(id));
        }
        self.require_leave(&record).await?;
        let message = new_id().into();
        self.enqueue(record, &message, text).await?;
        self.message(id, &message).await
    }

    /// Whoever may not read the session is told only how the message stands.
    pub async fn message_as(&self, caller: &Token, session: &SessionId, id: &MessageId) -> Result<Message> {
        let message = self.message(session, id).await?;
        Ok(match Self::may_read(caller, &self.record(session).await?) {
            Ok(()) => message,
            Err(_) => Message { text: String::new(), reason: String::new(), ..message },
        })
    }

    pub(super) async fn message(&self, session: &SessionId, id: &MessageId) -> Result<Message> {
        let message = self.events.journal.message(id).await?.filter(|message| message.session == *session);
        message.ok_or_else(|| Error::not_found(format!("The session {session} has no message {id}.")))
    }

    /// Gives a run's agent a message, once however often it is called with this id. If the session has
    /// ended or never was, it is started from `fresh`; `opening` is then the text, unless it can resume.
    /// Returns whether it was started.
    pub(crate) async fn deliver(
        &self,
        fresh: SessionRecord,
        id: MessageId,
        text: String,
        opening: String,
    ) -> Result<bool> {
        let _turn = self.turns.take(&fresh.id).await;
        if self.events.journal.message(&id).await?.is_some() {
            return Ok(false);
        }
        let (text, opening) =
            (self.with_attachments(&fresh.id, &text)?, self.with_attachments(&fresh.id, &opening)?);
        if self.events.journal.session(&fresh.id).await?.is_none() {
            return self.launch(fresh, Some((id, opening)), None).await.map(|()| true);
        }
        let record = SessionRecord { plan: None, ..self.observe(&fresh.id).await?.record };
        if record.exit.is_none() {
            return self.enqueue(record, &id, text).await.map(|()| false);
        }
        let SessionRecord { dir, port, permissions, planning, sandboxed, .. } = fresh;
        let record = SessionRecord {
            dir,
            port,
            permissions,
            planning,
            sandboxed: sandboxed || record.sandboxed,
            ..record
        };
        self.launch(record, Some((id, text)), Some(opening)).await.map(|()| true)
    }

    pub(super) async fn enqueue(
        &self,
        mut record: SessionRecord,
        id: &MessageId,
        text: String,
    ) -> Result<()> {
        (record.at_rest, record.unconfirmed) = (false, None);
        let mut batch = Batch::default();
        batch.session(&record).message(&outbox::queued(&record, id.clone(), text));
        self.events.commit_batch(batch).await?;
        self.observe(&record.id).await.map(drop)
    }
}
