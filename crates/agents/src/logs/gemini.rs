//! Gemini CLI's chats, in `PROJECT/chats`. A message is written again under its id as its tool calls progress.
//! A subagent's chat is in a folder named for its parent's. Older chats are one JSON document each.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use agentboard_model::{
    Time,
    usage::{Call, Found, Log, Tokens},
};
use serde::Deserialize;

use super::{Line, MAX_LINE_BYTES, Unreadable, key, mentions, note};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    session_id: Option<String>,
    messages: Vec<Entry>,
    id: Option<String>,
    timestamp: Option<Time>,
    model: Option<String>,
    tokens: Option<Figures>,
}

/// The input includes what came from the cache. Thoughts are billed as output, and tools' prompts as input.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Figures {
    input: u64,
    output: u64,
    cached: u64,
    thoughts: u64,
    tool: u64,
}

fn chats(log: &Path) -> Option<&Path> {
    log.ancestors().skip(1).take(2).find(|folder| folder.ends_with("chats"))
}

pub fn is_log(path: &Path) -> bool {
    chats(path).is_some() && path.extension().is_some_and(|it| it == "jsonl" || it == "json")
}

pub fn is_one_document(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "json")
}

/// The file that names the folder which these chats are about.
pub fn project_marker(log: &Path) -> Option<PathBuf> {
    Some(chats(log)?.with_file_name(".project_root"))
}

pub fn place(path: &Path, log: &mut Log) {
    if log.dir.is_none() {
        log.dir =
            project_marker(path).and_then(|it| fs::read_to_string(it).ok()).map(|dir| dir.trim().into());
    }
    if let Some(parent) =
        path.parent().filter(|folder| Some(*folder) != chats(path)).and_then(Path::file_name)
    {
        log.conversation = parent.to_string_lossy().into();
    }
}

pub fn line(line: &[u8], log: &mut Log) -> Line {
    if !mentions(line, "\"tokens\"") && !log.conversation.is_empty() {
        return Ok(None);
    }
    call(serde_json::from_slice(line)?, log)
}

pub fn read_document(file: File, log: &mut Log) -> io::Result<Vec<Found>> {
    let (mut text, mut found) = (Vec::new(), Vec::new());
    file.take(MAX_LINE_BYTES as u64).read_to_end(&mut text)?;
    let chat = serde_json::from_slice::<Entry>(&text);
    (log.reading.offset, log.reading.skipped) = (log.reading.length, chat.is_err().into());
    let mut chat = chat.unwrap_or_default();
    let messages = std::mem::take(&mut chat.messages);
    for entry in std::iter::once(chat).chain(messages) {
        let line = call(entry, log);
        note(line, log, &mut found);
    }
    Ok(found)
}

fn call(entry: Entry, log: &mut Log) -> Line {
    if log.conversation.is_empty() {
        log.conversation = entry.session_id.unwrap_or_default();
    }
    let Some(Figures { input, output, cached, thoughts, tool }) = entry.tokens else { return Ok(None) };
    let (id, at) = entry.id.zip(entry.timestamp).ok_or(Unreadable)?;
    let tokens = Tokens {
        input: input.saturating_sub(cached).saturating_add(tool),
        cache_read: cached,
        output: output.saturating_add(thoughts),
        ..Tokens::default()
    };
    let model = log.model(&entry.model.unwrap_or_default());
    Ok(Some(Found { call: Call { key: key(id), at, model, tokens, ..Call::default() }, original: None }))
}
