use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What an agent says that it has spent.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Without those that were read from a cache.
    pub input_tokens: u64,
    pub cache_read_tokens: u64,
    pub cache_write_tokens: u64,
    pub output_tokens: u64,
    /// The agent counts only some of its model calls, so the true figures are higher.
    pub partial: bool,
    /// For the whole conversation.
    pub cost_usd: Option<f64>,
    /// How many tokens its context holds now, and how many it can.
    #[schema(value_type = Option<Vec<u64>>)]
    pub context: Option<(u64, u64)>,
}

impl Usage {
    /// Tokens add up. The cost and the context are replaced, as the agent reports them whole.
    pub fn add(&mut self, more: &Self) {
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.cache_read_tokens = self.cache_read_tokens.saturating_add(more.cache_read_tokens);
        self.cache_write_tokens = self.cache_write_tokens.saturating_add(more.cache_write_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.partial |= more.partial;
        (self.cost_usd, self.context) = (more.cost_usd.or(self.cost_usd), more.context.or(self.context));
    }
}

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { input_tokens, cache_read_tokens, output_tokens, .. } = self;
        let least = if self.partial { "at least " } else { "" };
        write!(f, "{least}{input_tokens} tokens in, {cache_read_tokens} from cache, {output_tokens} out")?;
        self.cost_usd.iter().try_for_each(|cost| write!(f, "; ${cost:.2}"))?;
        self.context.iter().try_for_each(|(used, size)| write!(f, "; context {used} of {size}"))
    }
}
