//! What models cost through their makers' APIs.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::Tokens;

/// A provider before a model's name, and a date or a context size after it.
static TRIMMINGS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^.*/|^(?:[a-z]+\.)?anthropic\.|[-@]\d{4}-?\d\d-?\d\d(?:-v\d:\d)?|\[\w+\]").expect("valid")
});

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Prices {
    /// When they were taken.
    pub date: String,
    pub models: BTreeMap<String, Price>,
}

/// In dollars for a million tokens. A cache price that is left out is the input's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema, ToSchema)]
pub struct Price {
    /// # Input
    /// In dollars for a million tokens.
    pub input: f64,
    /// # Output
    pub output: f64,
    /// # Reading the cache
    /// A cache price that is left out is the input's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_read: Option<f64>,
    /// # Writing the cache
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_write: Option<f64>,
    /// # Writing the cache for an hour
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_write_hour: Option<f64>,
    /// # Long prompts
    /// The price of a call whose prompt has more than so many tokens: `[200000, { input = 6, output = 22.5 }]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<(u64, Object)>)]
    #[schemars(with = "Option<(u64, serde_json::Value)>")]
    pub above: Option<(u64, Box<Price>)>,
}

impl Prices {
    pub fn shipped() -> Self {
        serde_json::from_str(include_str!("../../prices.json")).expect("the shipped prices are valid")
    }

    /// A model that is only like a known one has none.
    pub fn of(&self, model: &str) -> Option<&Price> {
        self.models.get(model).or_else(|| self.models.get(TRIMMINGS.replace_all(model, "").as_ref()))
    }

    /// The prices of the three makers' own APIs, from LiteLLM's list. None if that has none.
    pub fn from_list(list: &str, date: String) -> Option<Self> {
        let mut models = BTreeMap::new();
        for (name, entry) in serde_json::from_str::<Map<String, Value>>(list).ok()? {
            let is_any = |key: &str, wanted: &[&str]| wanted.iter().any(|it| entry[key] == *it);
            let is_wanted = is_any("litellm_provider", &["anthropic", "openai", "gemini"])
                && is_any("mode", &["chat", "responses"]);
            let Some(price) = Price::listed(&entry, "").filter(|_| is_wanted) else { continue };
            let name = name.rsplit('/').next().unwrap_or_default();
            if let Some(factor) = entry["provider_specific_entry"]["fast"].as_f64() {
                models.insert(format!("{name}-fast"), price.times(factor));
            }
            let tier = |key: &String| {
                let suffix = key.strip_prefix("input_cost_per_token")?;
                let thousands: u64 =
                    suffix.strip_prefix("_above_")?.strip_suffix("k_tokens")?.parse().ok()?;
                Some((thousands.checked_mul(1000)?, Box::new(Price::listed(&entry, suffix)?)))
            };
            models.insert(name.into(), Price { above: entry.as_object()?.keys().find_map(tier), ..price });
        }
        (!models.is_empty()).then_some(Self { date, models })
    }
}

impl Price {
    pub fn is_valid(&self) -> bool {
        let caches = [self.cache_read, self.cache_write, self.cache_write_hour];
        caches.into_iter().flatten().chain([self.input, self.output]).all(|it| it.is_finite() && it >= 0.0)
    }

    pub fn cost(&self, tokens: Tokens) -> f64 {
        let prompt = tokens.sum().saturating_sub(tokens.output);
        let price = self.above.as_ref().filter(|(size, _)| prompt > *size).map_or(self, |(_, price)| price);
        let (write, hour) =
            (price.cache_write.unwrap_or(price.input), tokens.cache_write_hour.min(tokens.cache_write));
        let parts = [
            (tokens.input, price.input),
            (tokens.cache_read, price.cache_read.unwrap_or(price.input)),
            (tokens.cache_write - hour, write),
            (hour, price.cache_write_hour.unwrap_or(write)),
            (tokens.output, price.output),
        ];
        parts.into_iter().map(|(count, price)| count as f64 * price / 1e6).sum()
    }

    /// Against the same call without a cache.
    pub fn saved(&self, tokens: Tokens) -> f64 {
        let input = tokens.sum().saturating_sub(tokens.output);
        self.cost(Tokens { input, output: tokens.output, ..Tokens::default() }) - self.cost(tokens)
    }

    fn listed(entry: &Value, suffix: &str) -> Option<Self> {
        let per_million = |key: &str| Some((entry[format!("{key}{suffix}")].as_f64()? * 1e12).round() / 1e6);
        let price = Self {
            input: per_million("input_cost_per_token").filter(|price| *price > 0.0)?,
            output: per_million("output_cost_per_token")?,
            cache_read: per_million("cache_read_input_token_cost"),
            cache_write: per_million("cache_creation_input_token_cost"),
            cache_write_hour: per_million("cache_creation_input_token_cost_above_1hr"),
            above: None,
        };
        Some(price).filter(Self::is_valid)
    }

    fn times(&self, factor: f64) -> Self {
        let [cache_read, cache_write, cache_write_hour] =
            [self.cache_read, self.cache_write, self.cache_write_hour].map(|price| Some(price? * factor));
        Self {
            input: self.input * factor,
            output: self.output * factor,
            cache_read,
            cache_write,
            cache_write_hour,
            above: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_is_known_under_its_dated_names_and_a_similar_one_is_not() {
        let prices = Prices::shipped();
        let haiku = prices.of("claude-haiku-4-5").unwrap();
        for name in [
            "claude-haiku-4-5-20251001",
            "us.anthropic.claude-haiku-4-5-20251001-v1:0",
            "x/claude-haiku-4-5[1m]",
        ] {
            assert_eq!(prices.of(name), Some(haiku), "{name}");
        }
        assert_eq!(prices.of("claude-haiku-4-5-turbo"), None);
    }

    #[test]
    fn each_kind_of_token_has_its_price_and_a_long_prompt_another() {
        let list = r#"{"m": {"litellm_provider": "openai", "mode": "chat", "input_cost_per_token": 1e-6,
            "output_cost_per_token": 1e-5, "cache_read_input_token_cost": 1e-7, "cache_creation_input_token_cost": 2e-6,
            "cache_creation_input_token_cost_above_1hr": 4e-6, "input_cost_per_token_above_200k_tokens": 3e-6,
            "output_cost_per_token_above_200k_tokens": 2e-5}, "other": 1}"#;
        let prices = Prices::from_list(list, String::new()).unwrap();
        let microdollars = |tokens: [u64; 5]| (prices.of("m").unwrap().cost(tokens.into()) * 1e6).round();
        assert_eq!(microdollars([1000, 100, 30, 10, 2]), 1000.0 + 10.0 + 40.0 + 40.0 + 20.0);
        assert_eq!(microdollars([200_001, 0, 0, 0, 1]), 600_003.0 + 20.0);
    }
}
