//! What `[agents.NAME]` can say. A built-in agent's manifest has the same keys, which the user's override.

use std::collections::BTreeMap;

use agentboard_model::Permissions;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

type Arguments = Option<Vec<String>>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AgentSettings {
    /// # Label
    pub label: Option<String>,
    /// # Command
    /// It may hold `{prompt}` or `{prompt_file}`; with neither, the prompt is typed in.
    #[schemars(extend("format" = "arguments"))]
    pub command: Arguments,
    /// # Permissions
    /// `own` asks what it asks when you open it by hand, `edits` asks before commands, and `ask` before edits too.
    pub permissions: Option<Permissions>,
    /// # Arguments for every launch
    #[schemars(extend("format" = "arguments"))]
    pub args: Arguments,
    /// # Arguments for the normal model
    #[schemars(extend("format" = "arguments"))]
    pub normal: Arguments,
    /// # Arguments for the light model
    /// Without them, the normal model's.
    #[schemars(extend("format" = "arguments"))]
    pub light: Arguments,
    /// # Arguments for the heavy model
    /// Without them, the normal model's.
    #[schemars(extend("format" = "arguments"))]
    pub heavy: Arguments,
    /// # Variables
    #[schemars(extend("x-secret" = true))]
    pub env: BTreeMap<String, String>,
    /// # Denied tools
    /// By its own names for them. If it has no way to deny one, it does not start.
    pub denied_tools: Vec<String>,
    /// # It speaks ACP
    /// The Agent Client Protocol, on its standard input and output.
    pub acp: Option<bool>,
    /// # Arguments for a new conversation
    /// `{id}` is that conversation's id. Not used over ACP.
    #[schemars(extend("format" = "arguments"))]
    pub start: Arguments,
    /// # Arguments to resume a conversation
    /// `{id}` is that conversation's id. Not used over ACP.
    #[schemars(extend("format" = "arguments"))]
    pub resume: Arguments,
    /// # Arguments that let it only read
    /// Without them it takes no task that plans first.
    #[schemars(extend("format" = "arguments"))]
    pub plan: Arguments,
    /// # Arguments that deny tools
    /// `{tools}` is all of them with commas between, and an argument with `{tool}` is repeated.
    #[schemars(extend("format" = "arguments"))]
    pub deny: Arguments,
    /// # Arguments that give it our MCP server
    /// The JSON file `{mcp_config}` lists that under `mcpServers`.
    #[schemars(extend("format" = "arguments"))]
    pub mcp: Arguments,
    pub screen: Option<ScreenPatterns>,
    /// # Accept start-up hooks
    /// Only for Hermes, which then runs hooks that you have not seen.
    pub accept_hooks: bool,
    pub gateway: Gateway,
}

// What the lines of an agent's screen mean.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ScreenPatterns {
    /// # Screen lines that mean waiting
    /// Regular expressions.
    #[schemars(with = "Vec<String>")]
    pub waiting: Vec<Pattern>,
    /// # Screen lines that mean a usage limit
    /// Regular expressions.
    #[schemars(with = "Vec<String>")]
    pub limited: Vec<Pattern>,
    /// # Screen lines that mean working
    /// Regular expressions.
    #[schemars(with = "Vec<String>")]
    pub working: Vec<Pattern>,
    /// # Screen lines that mean idle
    /// Regular expressions.
    #[schemars(with = "Vec<String>")]
    pub idle: Vec<Pattern>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Gateway {
    /// # Gateway's address
    /// Only for OpenClaw.
    pub url: Option<String>,
    /// # Gateway's token
    /// Only for OpenClaw.
    #[schemars(extend("x-secret" = true))]
    pub token: Option<String>,
    /// # Gateway's password
    /// Only for OpenClaw.
    #[schemars(extend("x-secret" = true))]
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

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.as_str())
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
