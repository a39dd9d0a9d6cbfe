//! Ending the turn that is under way, as Esc does in the agent's terminal.

use std::time::Duration;

use agentboard_model::{
    Change, Driver, Error, Key, KeyPresses, Result, Session, SessionId, State, status::Activity,
};
use tokio::time::{Instant, timeout_at};

use super::{Observed, Sessions, dialogs::PRESS_AGAIN};

/// How long an interrupt waits for the turn of a message that has only just been sent.
const TURN_PATIENCE: Duration = Duration::from_secs(5);
const PRESSES: usize = 6;

impl Sessions {
    /// Returns once the agent has stopped. A dialog that is just closing swallows the key, so that is
    /// pressed again while the agent still shows that it works. At rest, a second one would open a menu.
    pub async fn interrupt(&self, id: &SessionId) -> Result<Session> {
        let is_due = |Observed { record, .. }: &Observed| {
            !matches!(record.state, State::Starting | State::Working)
                || record.heard.is_mid_turn()
                || record.driver == Driver::Screen
        };
        let record = self.await_for(id, TURN_PATIENCE, is_due).await?.record;
        let by_hand = format!("Press it there: `agentboard session attach {id}`.");
        if record.exit.is_none() && record.driver == Driver::Screen && record.pane.is_none() {
            return Err(Error::refused("We do not know which key interrupts this program.").hint(by_hand));
        }
        if record.exit.is_none() && !record.heard.is_mid_turn() {
            return Err(
                Error::refused(format!("The session {id} has no turn under way.")).hint(record.reason)
            );
        }
        let has_stopped = |now: &Observed| {
            now.record.exit.is_some()
                || !now.record.heard.is_mid_turn()
                || now.record.heard.turns != record.heard.turns
                || now.evidence.published.is_some_and(|it| it.activity == Activity::Idle)
        };
        for _ in 0..PRESSES {
            self.press(id, KeyPresses { keys: vec![Key::Escape] }).await?;
            let now = self.await_for(id, PRESS_AGAIN, has_stopped).await?;
            if has_stopped(&now) {
                return self.view(&now.record).await;
            }
        }
        Err(Error::failed(format!("The agent in {id} ignores Esc, and works on."))
            .hint(format!("`agentboard session stop {id}` ends it.")))
    }

    /// The session as soon as it is as `wanted`, or else after `patience`.
    async fn await_for(
        &self,
        id: &SessionId,
        patience: Duration,
        wanted: impl Fn(&Observed) -> bool,
    ) -> Result<Observed> {
        let (mut listener, give_up) = (self.events.listen(), Instant::now() + patience);
        loop {
            let observed = self.current(id).await?;
            if wanted(&observed) || Instant::now() >= give_up {
                return Ok(observed);
            }
            let changed =
                listener.until(|change| matches!(change, Change::Session { session, .. } if session == id));
            let _ = timeout_at(give_up, changed).await;
        }
    }
}
