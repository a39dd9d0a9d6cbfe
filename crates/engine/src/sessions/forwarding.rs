//! Sending a piece of one session's output to another.

use agentboard_model::{
    Driver, EntryKind, Error, Forward, HandedOver, Message, Output, Result, SHELL, SessionId, prompt,
    status::Ending,
};

use super::Sessions;

/// Of a program that tells us no replies.
const USUAL_LINES: usize = 40;

impl Sessions {
    /// Its agent's last reply, or else the end of its terminal.
    pub async fn last_reply(&self, id: &SessionId) -> Result<Output> {
        // The timeline has only the start of a long one.
        let record = self.current(id).await?.record;
        if let Some(Ending::Said(words)) = record.heard.ending().filter(|_| record.driver != Driver::Screen)
            && !words.trim().is_empty()
        {
            return Ok(Output { text: words.clone() });
        }
        match self.entries(id).into_iter().rfind(|it| it.kind == EntryKind::Message && !it.from_subagent) {
            Some(reply) => Ok(Output { text: reply.text }),
            None => self.read(id, USUAL_LINES, 0).await,
        }
    }

    pub async fn forward(
        &self,
        id: &SessionId,
        Forward { to, text, lines, note }: Forward,
    ) -> Result<Message> {
        if self.record(&to).await?.agent == SHELL {
            return Err(Error::refused("A shell would run that output.").hint("Send it to an agent."));
        }
        let text = match (text, lines) {
            (Some(text), _) => text,
            (None, Some(lines)) => self.read(id, lines, 0).await?.text,
            (None, None) => self.last_reply(id).await?.text,
        };
        if text.trim().is_empty() {
            return Err(Error::refused(format!("The session {id} has no output to send.")));
        }
        let text = prompt::forwarded(&self.record(id).await?.title, &note.unwrap_or_default(), &text);
        let message = self.send(&to, text).await?;
        self.amend(&to, |record| record.note_handover(id, HandedOver::Forwarded)).await.map(|()| message)
    }
}
