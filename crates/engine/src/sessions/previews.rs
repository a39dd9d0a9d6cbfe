//! The last lines of each live session. They change too often for the journal, so they are only in memory.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
    time::Duration,
};

use agentboard_agents::Agent;
use agentboard_journal::SessionRecord;
use agentboard_model::{Driver, Exit, Preview, SessionId, Span, Time};
use agentboard_terminal::Look;
use parking_lot::Mutex;
use regex::Regex;
use tokio::sync::broadcast;

/// Enough for a question with its choices.
const LINES: usize = 14;
/// What changes this soon after a resize is no progress.
const REDRAW: Duration = Duration::from_secs(1);

/// What moves on a screen while nothing is getting done: timers, spinners and blinking marks.
static FIDGETING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b[\d.:]+ ?(ms|[hms])\b|\W+").expect("valid"));

#[derive(Clone, Default)]
struct Shown {
    lines: Vec<Vec<Span>>,
    /// Their words, and when those last changed.
    gist: (String, Time),
}

#[derive(Clone)]
pub struct Previews {
    lines: Arc<Mutex<HashMap<SessionId, Shown>>>,
    changed: broadcast::Sender<SessionId>,
}

impl Default for Previews {
    fn default() -> Self {
        Self { lines: Arc::default(), changed: broadcast::channel(1024).0 }
    }
}

impl Previews {
    pub fn of(&self, record: &SessionRecord) -> Preview {
        let live = self.lines.lock().get(&record.id).map(|shown| shown.lines.clone());
        Preview { session: record.id.clone(), lines: live.unwrap_or_else(|| record.last_lines.clone()) }
    }

    /// When it last reported anything, changed its state, or showed new words.
    pub fn progressed(&self, record: &SessionRecord) -> Time {
        let shown = self.lines.lock().get(&record.id).map(|shown| shown.gist.1);
        shown.unwrap_or_default().max(record.heard.latest).max(record.since)
    }

    /// That of a session on a host.
    pub fn relayed(&self, session: &SessionId) -> Preview {
        Preview {
            session: session.clone(),
            lines: self.lines.lock().get(session).map(|it| it.lines.clone()).unwrap_or_default(),
        }
    }

    pub fn relay(&self, Preview { session, lines }: Preview) {
        match lines.is_empty() {
            true => self.lines.lock().remove(&session),
            false => self.lines.lock().insert(session.clone(), Shown { lines, ..Shown::default() }),
        };
        let _ = self.changed.send(session);
    }

    pub fn subscribe(&self) -> broadcast::Receiver<SessionId> {
        self.changed.subscribe()
    }

    /// Once the session has ended, its preview moves into its record.
    pub(super) fn note(&self, record: &mut SessionRecord, agent: &Agent, Look { screen, exit, .. }: &Look) {
        let rows = agent.telling_rows(screen);
        let last = rows[rows.len().saturating_sub(LINES)..].iter();
        let lines: Vec<_> = last.filter_map(|row| screen.styled_lines.get(*row).cloned()).collect();
        let mut all = self.lines.lock();
        let Some(exit) = exit else {
            let shown = all.entry(record.id.clone()).or_default();
            if shown.lines != lines {
                let text: String = lines.iter().flatten().map(|span| span.text.as_str()).collect();
                let gist = FIDGETING.replace_all(&text, "");
                if gist != shown.gist.0 && screen.changed > screen.resized + REDRAW {
                    shown.gist.1 = screen.changed;
                }
                shown.gist.0 = gist.into_owned();
                shown.lines = lines;
                // Nobody may be listening.
                let _ = self.changed.send(record.id.clone());
            }
            return;
        };
        // A full-screen program clears its screen when it is stopped.
        let is_cleared = lines.is_empty() || (*exit == Exit::Stopped && agent.driver == Driver::Hooks);
        record.last_lines =
            all.remove(&record.id).map(|shown| shown.lines).filter(|_| is_cleared).unwrap_or(lines);
    }
}
