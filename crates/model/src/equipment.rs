//! The user's own MCP servers and skills, and where each is switched on.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Error, Result, SessionId};

/// How to reach a server: by a command or at a URL. In any value, `${NAME}` is the session's variable.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema, ToSchema)]
#[serde(default)]
pub struct McpDefinition {
    /// # Command
    /// In any value of a server, `${NAME}` is the session's variable.
    #[schemars(extend("format" = "arguments", "x-secret" = true))]
    pub command: Vec<String>,
    /// # Variables
    #[schemars(extend("x-secret" = true))]
    pub env: BTreeMap<String, String>,
    /// # URL
    /// In place of a command, for a server that speaks streamable HTTP.
    #[schemars(extend("x-secret" = true))]
    pub url: Option<String>,
    /// # Headers
    #[schemars(extend("x-secret" = true))]
    pub headers: BTreeMap<String, String>,
    /// # Sessions share one process of it
    pub pool: bool,
    /// # On in every session
    pub everywhere: bool,
}

impl McpDefinition {
    pub fn require_usable(&self) -> Result<()> {
        let is_http = |url: &str| ["http://", "https://", "${"].iter().any(|start| url.starts_with(start));
        let cause = match (self.command.first(), self.url.as_deref()) {
            (Some(_), Some(_)) | (None, None) => "A server has either a command or a URL.",
            (Some(program), _) if program.trim().is_empty() => "Its command is empty.",
            (Some(_), _) if !self.headers.is_empty() => "Only a server with a URL has headers.",
            (_, Some(url)) if !is_http(url) => "Its URL does not start with http:// or https://.",
            (_, Some(_)) if self.pool || !self.env.is_empty() => {
                "Only a server with a command has variables, or can be pooled."
            }
            _ => return Ok(()),
        };
        Err(Error::usage(cause).hint("`agentboard mcp add --help` has examples."))
    }
}

/// The values of its variables and headers are left out.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct McpServer {
    pub name: String,
    pub command: Vec<String>,
    pub url: Option<String>,
    pub variables: Vec<String>,
    pub headers: Vec<String>,
    pub pool: bool,
    pub everywhere: bool,
    pub projects: Vec<String>,
    pub groups: Vec<String>,
    /// Why it will not start.
    pub problem: Option<String>,
    /// For the session that was asked about.
    pub session: Option<Switching>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Switching {
    pub on: bool,
    /// What decides that, such as "the group work".
    pub source: String,
    /// Its agent was started with it.
    pub loaded: bool,
}

/// A folder of the pool, with a `SKILL.md`.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Skill {
    pub name: String,
    pub description: String,
    #[schema(value_type = String)]
    pub path: PathBuf,
    pub projects: Vec<String>,
    pub groups: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewSkill {
    /// The folder to copy into the pool.
    #[schema(value_type = String)]
    pub path: PathBuf,
    /// Without it, the folder's.
    pub name: Option<String>,
}

/// Switches a server or a skill in one place. A server without a place is switched everywhere.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Toggle {
    pub on: bool,
    pub project: Option<String>,
    pub group: Option<String>,
    /// Only for a server.
    pub session: Option<SessionId>,
    /// Restart the sessions whose servers this changes, if they are at rest and can keep their conversations.
    pub restart: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Switched {
    pub restarted: Vec<SessionId>,
    /// They get the change when they are next started.
    pub behind: Vec<SessionId>,
    /// What could not be done, and why.
    pub notes: Vec<String>,
}

/// What `agentboard relay` is given. It keeps secrets off the agent's command line.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Relayed {
    pub definition: McpDefinition,
    /// The socket of its pool. Its `env` is then its whole environment.
    pub pool: Option<PathBuf>,
}
