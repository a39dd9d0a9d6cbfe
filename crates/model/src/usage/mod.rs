//! What agents have spent: model calls, the book that holds each once, prices, and reports.

mod book;
mod log;
mod overview;
mod prices;
mod report;

use std::ops::AddAssign;

pub use book::*;
pub use log::*;
pub use overview::*;
pub use prices::*;
pub use report::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Without those that were read from a cache.
    pub input_tokens: u64,
    pub cache_read_tokens: u64,
    pub cache_write_tokens: u64,
    pub output_tokens: u64,
    /// Some model calls have no final figures, so the true ones are higher.
    pub partial: bool,
    /// An estimate at API prices, of the tokens that have a price. Null if none has.
    pub cost_usd: Option<f64>,
    /// How many of all its tokens have no price.
    #[serde(default)]
    #[schema(required)]
    pub unpriced_tokens: u64,
    /// For a session: how many tokens its context holds now, and how many it can.
    #[schema(value_type = Option<Vec<u64>>)]
    pub context: Option<(u64, u64)>,
}

impl Usage {
    /// Of every kind.
    pub fn tokens(&self) -> u64 {
        [self.input_tokens, self.cache_read_tokens, self.cache_write_tokens, self.output_tokens]
            .into_iter()
            .fold(0, u64::saturating_add)
    }

    pub fn cost(&self) -> String {
        match self.cost_usd {
            None if self.tokens() > 0 => "no price".into(),
            cost if self.unpriced_tokens > 0 => format!("{} + no price", dollars(cost.unwrap_or(0.0))),
            cost => dollars(cost.unwrap_or(0.0)),
        }
    }
}

impl AddAssign<&Self> for Usage {
    fn add_assign(&mut self, more: &Self) {
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.cache_read_tokens = self.cache_read_tokens.saturating_add(more.cache_read_tokens);
        self.cache_write_tokens = self.cache_write_tokens.saturating_add(more.cache_write_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.unpriced_tokens = self.unpriced_tokens.saturating_add(more.unpriced_tokens);
        self.partial = self.partial || more.partial;
        self.cost_usd = self.cost_usd.into_iter().chain(more.cost_usd).reduce(|sum, cost| sum + cost);
    }
}

/// None for nothing.
pub fn sum(usages: impl IntoIterator<Item = Usage>) -> Option<Usage> {
    usages.into_iter().reduce(|mut sum, usage| {
        sum += &usage;
        sum
    })
}

pub fn dollars(amount: f64) -> String {
    if amount > 0.0 && amount < 0.005 { "<$0.01".into() } else { format!("${amount:.2}") }
}

/// `980`, `12.3k`, `4.5M`.
pub fn rounded(tokens: u64) -> String {
    match [(1e9, 'B'), (1e6, 'M'), (1e3, 'k')].into_iter().find(|(size, _)| tokens as f64 >= *size) {
        Some((size, letter)) => format!("{}{letter}", (tokens as f64 / size * 10.0).round() / 10.0),
        None => tokens.to_string(),
    }
}

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, .. } = self;
        let least = if self.partial { "at least " } else { "" };
        write!(f, "{least}{input_tokens} tokens in, {cache_read_tokens} from cache, ")?;
        if *cache_write_tokens > 0 {
            write!(f, "{cache_write_tokens} to cache, ")?;
        }
        write!(f, "{output_tokens} out; {}", self.cost())?;
        self.cost_usd.iter().try_for_each(|_| write!(f, " (an estimate)"))?;
        self.context.iter().try_for_each(|(used, size)| write!(f, "; context {used} of {size}"))
    }
}
