use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Time;

/// The most that an entry keeps of each of its two texts.
const MAX_BYTES: usize = 8 << 10;

/// One thing that an agent did or was told, in the vocabulary that all agents share.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TimelineEntry {
    pub at: Time,
    pub kind: EntryKind,
    pub text: String,
    pub detail: Option<String>,
    pub from_subagent: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EntryKind {
    Prompt,
    Message,
    Thinking,
    Command,
    FileRead,
    FileEdit,
    Tool,
    Output,
    Approval,
    Question,
    Subagent,
    Limit,
    Error,
}

impl TimelineEntry {
    pub fn new(at: Time, kind: EntryKind, text: &str) -> Self {
        Self { at, kind, text: shortened(text), detail: None, from_subagent: false }
    }

    #[must_use]
    pub fn detailed(self, detail: &str) -> Self {
        Self { detail: Some(shortened(detail)).filter(|it| !it.is_empty() && *it != self.text), ..self }
    }
}

/// The start and the end tell the most.
pub(crate) fn shortened(text: &str) -> String {
    let text = text.trim_end();
    if text.len() <= MAX_BYTES {
        return text.to_owned();
    }
    let start = text.floor_char_boundary(MAX_BYTES / 2);
    let end = text.ceil_char_boundary(text.len() - MAX_BYTES / 2);
    format!("{}\n[{} bytes left out]\n{}", &text[..start], end - start, &text[end..])
}
