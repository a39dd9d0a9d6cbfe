//! Claude Code's transcripts. Each block of a response is a line with that response's id, and a fork copies
//! its parent's lines. A subagent's lines have its parent's session id.

use std::{borrow::Cow, path::PathBuf};

use agentboard_model::{
    Time, Window,
    usage::{Call, Found, Log, Tokens},
};
use serde::{Deserialize, de::IgnoredAny};

use super::{Line, Unreadable, key, mentions};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    #[serde(rename = "type", borrow, default)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    message: Option<Message<'a>>,
    timestamp: Option<Time>,
    #[serde(borrow, default)]
    session_id: Cow<'a, str>,
    #[serde(borrow, default)]
    cwd: Cow<'a, str>,
    quota_limits: Option<Quota>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow, default)]
    id: Cow<'a, str>,
    #[serde(borrow, default)]
    model: Cow<'a, str>,
    /// Null until the response is complete.
    #[serde(default = "complete")]
    stop_reason: Option<IgnoredAny>,
    usage: Option<Figures>,
}

#[derive(Deserialize)]
struct Figures {
    input_tokens: u64,
    output_tokens: u64,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_creation: Option<Written>,
    speed: Option<String>,
}

#[derive(Deserialize)]
struct Written {
    ephemeral_1h_input_tokens: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Quota {
    status: String,
    resets_at: i64,
    rate_limit_type: String,
}

fn complete() -> Option<IgnoredAny> {
    Some(IgnoredAny)
}

pub fn line(line: &[u8], log: &mut Log) -> Line {
    if !mentions(line, "\"usage\"") {
        return Ok(None);
    }
    let entry: Entry = serde_json::from_slice(line)?;
    // A tool's result may repeat what a subagent spent, which is in that one's own log.
    let Some(Message { id, model, stop_reason, usage: Some(usage) }) = entry.message else { return Ok(None) };
    let at = entry.timestamp.filter(|_| ["assistant", ""].contains(&&*entry.kind)).ok_or(Unreadable)?;
    if let Some(quota) = entry.quota_limits.filter(|quota| quota.status == "rejected") {
        let minutes = if quota.rate_limit_type.starts_with("seven_day") { 7 * 24 * 60 } else { 5 * 60 };
        let resets = Time::from_millis(quota.resets_at.saturating_mul(1000));
        log.windows = vec![Window { minutes, used: 1.0, resets, seen: at }];
    }
    if model == "<synthetic>" {
        return Ok(None);
    }
    if log.conversation != entry.session_id {
        log.conversation = entry.session_id.into();
    }
    if log.dir.is_none() && !entry.cwd.is_empty() {
        log.dir = Some(PathBuf::from(&*entry.cwd));
    }
    let tokens = Tokens {
        input: usage.input_tokens,
        cache_read: usage.cache_read_input_tokens.unwrap_or(0),
        cache_write: usage.cache_creation_input_tokens.unwrap_or(0),
        cache_write_hour: usage.cache_creation.and_then(|it| it.ephemeral_1h_input_tokens).unwrap_or(0),
        output: usage.output_tokens,
    };
    let model = log.model(&if usage.speed.as_deref() == Some("fast") { model + "-fast" } else { model });
    let key = if id.is_empty() { key(line) } else { key(&*id) };
    Ok(Some(Found {
        call: Call { key, at, model, tokens, partial: stop_reason.is_none(), cost: None },
        original: None,
    }))
}
