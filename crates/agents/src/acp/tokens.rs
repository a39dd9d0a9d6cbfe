//! Counting tokens, which each agent reports in its own way.

use agentboard_model::Usage;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What the figures that an agent gives cover.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counting {
    /// A turn's result has that turn's.
    #[default]
    Turn,
    /// A turn's result has only its last model call's.
    LastCall,
    /// A turn's result has all since the process started.
    Process,
    /// An update has each model call's.
    Chunks,
}

pub struct Meter {
    counting: Counting,
    so_far: Usage,
}

impl Meter {
    pub fn new(counting: Counting) -> Self {
        Self { counting, so_far: Usage::default() }
    }

    pub fn chunk(&self, figures: &Value) -> Option<Usage> {
        tokens(figures).filter(|_| self.counting == Counting::Chunks)
    }

    pub fn turn(&mut self, figures: &Value) -> Option<Usage> {
        let now = tokens(figures)?;
        match self.counting {
            Counting::Turn => Some(now),
            Counting::LastCall => Some(Usage { partial: true, ..now }),
            Counting::Chunks => None,
            Counting::Process => {
                let before = std::mem::replace(&mut self.so_far, now.clone());
                Some(Usage {
                    input_tokens: now.input_tokens.saturating_sub(before.input_tokens),
                    cache_read_tokens: now.cache_read_tokens.saturating_sub(before.cache_read_tokens),
                    cache_write_tokens: now.cache_write_tokens.saturating_sub(before.cache_write_tokens),
                    output_tokens: now.output_tokens.saturating_sub(before.output_tokens),
                    ..now
                })
            }
        }
    }
}

/// What a `usage_update` says. Its `used` is the size of the context, and not what was spent.
pub fn context(update: &Value) -> Usage {
    Usage {
        context: update["used"].as_u64().zip(update["size"].as_u64()),
        cost_usd: update["cost"]["amount"].as_f64().filter(|_| update["cost"]["currency"] == "USD"),
        ..Usage::default()
    }
}

fn tokens(figures: &Value) -> Option<Usage> {
    let count = |name: &str| figures[name].as_u64().unwrap_or(0);
    let (input, output, cached) =
        (figures["inputTokens"].as_u64()?, count("outputTokens"), count("cachedReadTokens"));
    // Only the total shows whether the cached tokens are among the input.
    let counts_cached_apart = count("totalTokens") >= input.saturating_add(output).saturating_add(cached);
    Some(Usage {
        input_tokens: if counts_cached_apart { input } else { input.saturating_sub(cached) },
        cache_read_tokens: cached,
        cache_write_tokens: count("cachedWriteTokens"),
        output_tokens: output,
        ..Usage::default()
    })
}
