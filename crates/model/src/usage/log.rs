//! A log of model calls, and how far it has been read.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{SessionId, TaskId, Time, Window};

/// One file that a CLI writes, or what one ACP session has reported.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Log {
    /// A file's path.
    pub name: String,
    pub agent: String,
    pub account: String,
    /// For a subagent's log, its parent's.
    pub conversation: String,
    /// Where its agent worked.
    pub dir: Option<PathBuf>,
    /// What each call's `model` stands for.
    pub models: Vec<String>,
    /// The latest that it says of its account's plan.
    pub windows: Vec<Window>,
    pub reading: Reading,
}

/// What reading on needs. A file that has been replaced is read again from none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// When the file was made, where the system tells.
    pub born: Option<Time>,
    /// How long it was.
    pub length: u64,
    /// Where its next line starts.
    pub offset: u64,
    /// The line there is too long, and its start has been passed over.
    pub in_huge_line: bool,
    /// Lines that were cut, too long or not understood.
    pub skipped: u64,
    /// For Codex: its own id, and that of the log whose history it may open with.
    pub thread: String,
    pub parent: Option<String>,
    /// For Codex: the model of the turn, and the running total.
    pub model: String,
    pub total: Option<Tokens>,
    /// For Codex: it records each response, so its totals say nothing new.
    pub itemised: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u64; 5]", into = "[u64; 5]")]
pub struct Tokens {
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// The part of `cache_write` that is kept for an hour, which costs more.
    pub cache_write_hour: u64,
    pub output: u64,
}

/// One response of a model. One without tokens only marks its key as seen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Row", into = "Row")]
pub struct Call {
    /// The same wherever this response is logged.
    pub key: u64,
    pub at: Time,
    pub model: u16,
    pub tokens: Tokens,
    /// These are not its final figures.
    pub partial: bool,
    /// In dollars, where its agent says.
    pub cost: Option<f32>,
}

/// A call as a log's reader finds it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Found {
    pub call: Call,
    /// If a call has this key, this one is only a copy of it.
    pub original: Option<u64>,
}

/// The session of ours that a conversation belongs to. It outlasts the session's own record.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Owner {
    pub conversation: String,
    pub session: SessionId,
    pub title: String,
    pub project: Option<String>,
    pub task: Option<TaskId>,
    pub group: Option<String>,
}

impl Log {
    pub fn model(&mut self, name: &str) -> u16 {
        let name = &name[..name.floor_char_boundary(200)];
        let at = self.models.iter().position(|known| known == name).unwrap_or(self.models.len());
        // Past so many it is no real log, and the rest have no name.
        if at == self.models.len() && at < 1000 {
            self.models.push(name.into());
        }
        at as u16
    }
}

impl Tokens {
    pub fn sum(self) -> u64 {
        [self.input, self.cache_read, self.cache_write, self.output].into_iter().fold(0, u64::saturating_add)
    }

    /// None if any count has fallen.
    pub fn growth_from(self, earlier: Self) -> Option<Self> {
        let (mut counts, earlier) = (<[u64; 5]>::from(self), <[u64; 5]>::from(earlier));
        for (count, earlier) in counts.iter_mut().zip(earlier) {
            *count = count.checked_sub(earlier)?;
        }
        Some(counts.into())
    }
}

impl Call {
    /// One response may be logged several times, with growing figures.
    pub fn outdoes(&self, other: &Self) -> bool {
        (self.tokens.sum(), !self.partial) > (other.tokens.sum(), !other.partial)
    }
}

/// There are many calls, so they are stored without their fields' names.
type Row = (u64, i64, u16, Tokens, u8, Option<f32>);

impl From<Row> for Call {
    fn from((key, at, model, tokens, partial, cost): Row) -> Self {
        Self { key, at: Time::from_millis(at), model, tokens, partial: partial > 0, cost }
    }
}

impl From<Call> for Row {
    fn from(Call { key, at, model, tokens, partial, cost }: Call) -> Self {
        (key, at.millis(), model, tokens, partial.into(), cost)
    }
}

impl From<[u64; 5]> for Tokens {
    fn from([input, cache_read, cache_write, cache_write_hour, output]: [u64; 5]) -> Self {
        Self { input, cache_read, cache_write, cache_write_hour, output }
    }
}

impl From<Tokens> for [u64; 5] {
    fn from(it: Tokens) -> Self {
        [it.input, it.cache_read, it.cache_write, it.cache_write_hour, it.output]
    }
}
