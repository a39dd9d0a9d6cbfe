//! Agents: how each is driven, what it can do, and whether it is ready.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Error;

/// The agent that is the user's shell.
pub const SHELL: &str = "shell";
/// The agent that is a local model's own chat.
pub const CHAT: &str = "chat";

/// How a session is followed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Driver {
    /// In its own terminal UI, from which it reports through hooks.
    Hooks,
    /// Over the Agent Client Protocol.
    Acp,
    /// In its own terminal UI, known only by its screen and its exit code.
    #[default]
    Screen,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentStatus {
    pub name: String,
    pub label: String,
    pub driver: Driver,
    pub abilities: Vec<Ability>,
    pub installed: bool,
    pub version: Option<String>,
    /// Null where we cannot tell.
    pub signed_in: Option<bool>,
    /// Why it cannot take a task, and the fix.
    pub problem: Option<Error>,
    /// The shell command that installs it.
    pub install: Option<String>,
    /// The command that signs in.
    pub sign_in: Option<String>,
    /// Our MCP server is registered for when it is opened by hand. Null where we cannot tell, or have not asked.
    pub connected: Option<bool>,
    /// Our skills are installed. Null where it takes none.
    pub skills: Option<bool>,
    /// The orchestration API's names for `label`, for having no `problem`, and for that problem.
    pub display_name: String,
    pub available: bool,
    pub reason: Option<String>,
}

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AgentChange {
    pub connected: Option<bool>,
    pub skills: Option<bool>,
}

/// What every agent is told, and where.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct GroundRules {
    pub text: String,
    /// Of each installed agent. It is ignored when the rules are saved.
    pub files: Vec<InstructionsFile>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct InstructionsFile {
    /// An agent or an account.
    pub agent: String,
    /// Null for an agent that has none, and gets the rules in each task's prompt.
    pub path: Option<String>,
    /// Why it does not have the rules as they are.
    pub problem: Option<Error>,
}

/// Something that we can do with an agent, beyond running a task on it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Ability {
    /// Its requests come to the inbox, and rules can answer them.
    Approvals,
    Timeline,
    Resume,
    /// It can be started read-only.
    Plan,
    DenyTools,
    Usage,
    /// It is driven over ACP, and can be opened in its own terminal UI too.
    OwnTerminal,
    /// Its sessions get our MCP server.
    BoardTools,
    /// That server can be registered with it.
    Connect,
}

impl Ability {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ModelServer {
    Ollama,
    LmStudio,
}

impl ModelServer {
    pub fn label(self) -> &'static str {
        match self {
            Self::Ollama => "Ollama",
            Self::LmStudio => "LM Studio",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ModelServerStatus {
    pub server: ModelServer,
    pub label: String,
    pub url: String,
    pub models: Vec<String>,
    /// Why it lists none. Null while it answers.
    pub problem: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LocalModel {
    pub server: ModelServer,
    pub model: String,
}
