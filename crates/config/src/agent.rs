//! What `[agents.NAME]` can say. A built-in agent's manifest has the same keys, which the user's override.

use std::collections::BTreeMap;

use agentboard_model::Permissions;
use regex::Regex;
use serde::{Deserialize, Deserializer, de::Error};

type Arguments = Option<Vec<String>>;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct AgentSettings {
    pub label: Option<String>,
    /// May hold `{prompt}` or `{prompt_file}`; with neither, the prompt is typed in.
    pub command: Arguments,
    /// Drive it over the Agent Client Protocol.
    pub acp: Option<bool>,
    /// For every launch.
    pub args: Arguments,
    pub normal: Arguments,
    pub light: Arguments,
    pub heavy: Arguments,
    /// For a new conversation, to which `{id}` gives its id.
    pub start: Arguments,
    /// To carry on the conversation `{id}`.
    pub resume: Arguments,
    /// To let it only read.
    pub plan: Arguments,
    /// To deny tools: `{tools}` is all of them with commas between, and an argument with `{tool}` is repeated.
    pub deny: Arguments,
    /// To give it our MCP server, which the JSON file `{mcp_config}` lists under `mcpServers`.
    pub mcp: Arguments,
    pub denied_tools: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub permissions: Option<Permissions>,
    pub screen: Option<ScreenPatterns>,
    /// Hermes runs start-up hooks that the user has not seen.
    pub accept_hooks: bool,
    /// OpenClaw's.
    pub gateway: Gateway,
}

/// What the lines of an agent's screen mean.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ScreenPatterns {
    pub waiting: Vec<Pattern>,
    pub limited: Vec<Pattern>,
    pub working: Vec<Pattern>,
    pub idle: Vec<Pattern>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Gateway {
    pub url: Option<String>,
    pub token: Option<String>,
    pub password: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Pattern(pub Regex);

impl AgentSettings {
    #[must_use]
    pub fn over(self, defaults: Self) -> Self {
        Self {
            label: self.label.or(defaults.label),
            command: self.command.or(defaults.command),
            acp: self.acp.or(defaults.acp),
            args: self.args.or(defaults.args),
            normal: self.normal.or(defaults.normal),
            light: self.light.or(defaults.light),
            heavy: self.heavy.or(defaults.heavy),
            start: self.start.or(defaults.start),
            resume: self.resume.or(defaults.resume),
            plan: self.plan.or(defaults.plan),
            deny: self.deny.or(defaults.deny),
            mcp: self.mcp.or(defaults.mcp),
            screen: self.screen.or(defaults.screen),
            ..self
        }
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(text: D) -> Result<Self, D::Error> {
        let text = String::deserialize(text)?;
        Regex::new(&text).map(Self).map_err(|cause| {
            let cause = cause.to_string();
            D::Error::custom(format!(
                "`{text}` is no regular expression ({})",
                cause.lines().last().unwrap_or_default()
            ))
        })
    }
}
