//! The last lines of each live session. They change too often for the journal, so they are only in memory.

use std::{collections::HashMap, sync::Arc};

use agentboard_agents::Agent;
use agentboard_journal::SessionRecord;
use agentboard_model::{Exit, Preview, SessionId, Span};
use agentboard_terminal::Look;
use parking_lot::Mutex;
use tokio::sync::broadcast;

/// Enough for a question with its choices.
const LINES: usize = 14;

#[derive(Clone)]
pub struct Previews {
    lines: Arc<Mutex<HashMap<SessionId, Vec<Vec<Span>>>>>,
    changed: broadcast::Sender<SessionId>,
}

impl Default for Previews {
    fn default() -> Self {
        Self { lines: Arc::default(), changed: broadcast::channel(1024).0 }
    }
}

impl Previews {
    pub fn of(&self, record: &SessionRecord) -> Preview {
        let live = self.lines.lock().get(&record.id).cloned();
        Preview { session: record.id.clone(), lines: live.unwrap_or_else(|| record.last_lines.clone()) }
    }

    pub fn subscribe(&self) -> broadcast::Receiver<SessionId> {
        self.changed.subscribe()
    }

    /// Once the session has ended, its preview moves into its record.
    pub(super) fn note(&self, record: &mut SessionRecord, agent: &Agent, Look { screen, exit, .. }: &Look) {
        let rows = agent.telling_rows(&screen.lines, screen.cursor_row);
        let last = rows[rows.len().saturating_sub(LINES)..].iter();
        let lines: Vec<_> = last.filter_map(|row| screen.styled_lines.get(*row).cloned()).collect();
        let mut all = self.lines.lock();
        let Some(exit) = exit else {
            if all.insert(record.id.clone(), lines.clone()) != Some(lines) {
                // Nobody may be listening.
                let _ = self.changed.send(record.id.clone());
            }
            return;
        };
        // A full-screen program clears its screen when it is stopped.
        let is_cleared = lines.is_empty() || (*exit == Exit::Stopped && agent.has_hooks());
        record.last_lines = all.remove(&record.id).filter(|_| is_cleared).unwrap_or(lines);
    }
}
