//! What a session's agent did and was told. It holds output, so it is a capped file beside the terminal's.

use std::{collections::HashSet, io::Write, path::PathBuf};

use agentboard_model::{
    Context, EntryKind, Result, SessionId, TimelineEntry, Token,
    status::{Ending, Heard, Turn},
};
use agentboard_os::log::CappedLog;
use tokio::task::block_in_place;

use super::Sessions;

const PART_BYTES: u64 = 4 << 20;
const MAX_SHOWN: usize = 2000;

/// The entries that one observation adds.
pub struct News {
    pub entries: Vec<TimelineEntry>,
    /// The latest turn whose end is on the timeline.
    ended: u64,
}

impl News {
    pub fn after(heard: &Heard) -> Self {
        Self { entries: Vec::new(), ended: heard.turns.saturating_sub(heard.is_mid_turn().into()) }
    }

    /// `spoken`: the agent's last words are its own, and not just the end of its screen.
    pub fn note_turn(&mut self, heard: &Heard, spoken: bool) {
        let Turn::Ended(ending) = &heard.turn else { return };
        let (kind, text) = match ending {
            Ending::Said(words) => {
                (if spoken { EntryKind::Message } else { EntryKind::Output }, words.clone())
            }
            Ending::Failed(cause) | Ending::Unavailable(cause) | Ending::SignedOut(cause) => {
                (EntryKind::Error, cause.clone())
            }
            Ending::Limited(cause) => (EntryKind::Limit, cause.clone()),
            Ending::Interrupted(how) => (EntryKind::Error, format!("Interrupted: {how}.")),
        };
        if std::mem::replace(&mut self.ended, heard.turns) != heard.turns && !text.trim().is_empty() {
            self.entries.push(TimelineEntry::new(heard.changed, kind, &text));
        }
    }
}

impl Sessions {
    /// Oldest first.
    pub async fn timeline(&self, caller: &Token, id: &SessionId) -> Result<Vec<TimelineEntry>> {
        let record = self.record(id).await?;
        Self::may_read(caller, &record)?;
        Ok(self.entries(&record.id))
    }

    pub(crate) fn entries(&self, id: &SessionId) -> Vec<TimelineEntry> {
        let log = block_in_place(|| CappedLog::read(&self.timeline_file(id)));
        // An observation that a crash cut short is made again, and then writes the same lines.
        let mut seen = HashSet::new();
        let lines = log.rsplit(|byte| *byte == b'\n').filter(|line| seen.insert(*line));
        let mut entries: Vec<TimelineEntry> =
            lines.flat_map(serde_json::from_slice).take(MAX_SHOWN).collect();
        entries.reverse();
        entries.sort_by_key(|entry| entry.at);
        entries
    }

    /// The timeline only tells; failing to write it must not hold the session up.
    pub(super) fn add_to_timeline(&self, id: &SessionId, entries: &[TimelineEntry]) {
        if entries.is_empty() {
            return;
        }
        let write = || {
            let mut log = CappedLog::open(&self.timeline_file(id), PART_BYTES)?;
            entries
                .iter()
                .try_for_each(|entry| log.write_all((serde_json::to_string(entry)? + "\n").as_bytes()))
        };
        write()
            .context("add to the timeline")
            .unwrap_or_else(|error| tracing::warn!("Session {id}: {error}"));
    }

    fn timeline_file(&self, id: &SessionId) -> PathBuf {
        self.folder(id).join("timeline.jsonl")
    }
}
