//! Codex's rollouts. Newer ones record each response. All hold a running total, which repeats without growing,
//! and which a fork or a subagent may replay from its parent under new timestamps.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use agentboard_model::{
    Time, Window,
    usage::{Call, Found, Log, Reading, Tokens},
};
use serde::Deserialize;
use serde_json::Value;

use super::{Format, Line, MAX_LINE_BYTES, Unreadable, key, mentions};

#[derive(Deserialize)]
struct Entry {
    timestamp: Option<Time>,
    #[serde(rename = "type")]
    kind: String,
    payload: Payload,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    #[serde(rename = "type")]
    kind: Option<String>,
    id: Option<String>,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    forked_from_id: Option<String>,
    parent_thread_id: Option<String>,
    history_base: Value,
    source: Value,
    model: Option<String>,
    response_id: Option<String>,
    usage: Option<Figures>,
    info: Option<Totals>,
    rate_limits: Option<Limits>,
}

#[derive(Deserialize)]
struct Totals {
    total_token_usage: Option<Figures>,
    last_token_usage: Option<Figures>,
}

/// The input includes what came from the cache or went to it, and the output includes reasoning.
#[derive(Clone, Copy, Deserialize)]
struct Figures {
    input_tokens: u64,
    #[serde(default)]
    cached_input_tokens: u64,
    #[serde(default)]
    cache_write_input_tokens: u64,
    output_tokens: u64,
}

#[derive(Deserialize)]
struct Limits {
    primary: Option<Limit>,
    secondary: Option<Limit>,
}

#[derive(Deserialize)]
struct Limit {
    used_percent: f64,
    window_minutes: Option<u32>,
    resets_at: Option<i64>,
}

pub fn line(line: &[u8], log: &mut Log) -> Line {
    let kinds = ["\"token_count\"", "\"token_usage_record\"", "\"turn_context\"", "\"session_meta\""];
    if !kinds.iter().any(|kind| mentions(line, kind)) {
        return Ok(None);
    }
    let Entry { timestamp, kind, payload } = serde_json::from_slice(line)?;
    match (kind.as_str(), payload.kind.as_deref()) {
        ("session_meta", _) => introduce(payload, log),
        ("turn_context", _) => log.reading.model = payload.model.unwrap_or_default(),
        ("token_usage_record", _) => {
            let (at, figures) = timestamp.zip(payload.usage).ok_or(Unreadable)?;
            log.reading.itemised = true;
            let model = log.model(&payload.model.unwrap_or(log.reading.model.clone()));
            let key = payload.response_id.filter(|id| !id.is_empty()).map_or_else(|| key(line), key);
            return Ok(Some(Found {
                call: Call { key, at, model, tokens: figures.into(), ..Call::default() },
                original: None,
            }));
        }
        ("event_msg", Some("token_count")) => {
            let at = timestamp.ok_or(Unreadable)?;
            let limits = payload.rate_limits.into_iter().flat_map(|it| [it.primary, it.secondary]).flatten();
            let windows: Vec<Window> = limits.filter_map(|limit| limit.window(at)).collect();
            if !windows.is_empty() {
                log.windows = windows;
            }
            return Ok(payload.info.and_then(|totals| growth(totals, at, log)));
        }
        _ => {}
    }
    Ok(None)
}

fn introduce(meta: Payload, log: &mut Log) {
    if !log.reading.thread.is_empty() {
        // A copy of its parent's history opens with that one's first line.
        log.reading.parent = log.reading.parent.take().or(meta.id.filter(|id| *id != log.reading.thread));
        return;
    }
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let spawner =
        meta.parent_thread_id.or(text(&meta.source["subagent"]["thread_spawn"]["parent_thread_id"]));
    let thread = meta.id.unwrap_or_default();
    log.reading.parent = meta.forked_from_id.or(text(&meta.history_base["thread_id"])).or(spawner.clone());
    let root = meta.session_id.filter(|root| *root != thread);
    log.conversation = spawner.map_or(thread.clone(), |spawner| root.unwrap_or(spawner));
    (log.reading.thread, log.dir) = (thread, meta.cwd);
}

/// Each total is entered even where it adds nothing, so that a replay of it is known for one.
fn growth(totals: Totals, at: Time, log: &mut Log) -> Option<Found> {
    let (total, last) = (Tokens::from(totals.total_token_usage?), totals.last_token_usage.map(Tokens::from));
    let tokens = match log.reading.total.replace(total) {
        Some(before) if before == total => return None,
        _ if log.reading.itemised => Tokens::default(),
        Some(before) => total.growth_from(before).or(last).unwrap_or(total),
        // A fork's total starts at its parent's.
        None => last.filter(|_| log.reading.parent.is_some()).unwrap_or(total),
    };
    let model = log.model(&log.reading.model.clone());
    let Reading { thread, parent, .. } = &log.reading;
    let key_in = |thread: &str| key(format!("{thread} {:?}", <[u64; 5]>::from(total)));
    let key = key_in(if thread.is_empty() { &log.name } else { thread });
    Some(Found {
        call: Call { key, at, model, tokens, ..Call::default() },
        original: parent.as_deref().map(key_in),
    })
}

/// A fork's rollout only points to the one that has its earlier history.
pub fn ancestors(rollout: &Path, folder: &Path) -> Vec<PathBuf> {
    let parent = |rollout: &PathBuf| {
        let first =
            BufReader::new(File::open(rollout).ok()?.take(MAX_LINE_BYTES as u64)).lines().next()?.ok()?;
        let meta = serde_json::from_str::<Entry>(&first).ok()?.payload;
        let ending = format!("{}.jsonl", meta.history_base["thread_id"].as_str()?);
        Format::Codex.logs_in(folder).find(|path| path.to_string_lossy().ends_with(&ending))
    };
    std::iter::successors(Some(rollout.to_owned()), parent).skip(1).take(100).collect()
}

impl Limit {
    fn window(self, seen: Time) -> Option<Window> {
        let (used, resets) = (
            (self.used_percent / 100.0).clamp(0.0, 1.0),
            Time::from_millis(self.resets_at?.checked_mul(1000)?),
        );
        Some(Window { minutes: self.window_minutes.unwrap_or(0), used, resets, seen })
    }
}

impl From<Figures> for Tokens {
    fn from(it: Figures) -> Self {
        let (cache_read, cache_write) = (it.cached_input_tokens, it.cache_write_input_tokens);
        let input = it.input_tokens.saturating_sub(cache_read).saturating_sub(cache_write);
        Self { input, cache_read, cache_write, cache_write_hour: 0, output: it.output_tokens }
    }
}
