//! The routes of the user's own MCP servers and skills.

use agentboard_model::{McpDefinition, McpServer, NewSkill, Result, SessionId, Skill, Switched, Toggle};
use reqwest::Method;

use crate::Client;

impl Client {
    pub fn mcp_servers(&self, session: Option<&SessionId>) -> Result<Vec<McpServer>> {
        self.fetch(self.request(Method::GET, &["mcp-servers"]).query(&[("session", session)]))
    }

    pub fn declare_mcp_server(&self, name: &str, server: &McpDefinition) -> Result<McpServer> {
        self.put(&["mcp-servers", name], server)
    }

    pub fn remove_mcp_server(&self, name: &str) -> Result<McpServer> {
        self.delete(&["mcp-servers", name])
    }

    pub fn switch_mcp_server(&self, name: &str, toggle: &Toggle) -> Result<Switched> {
        self.post(&["mcp-servers", name, "switch"], toggle)
    }

    pub fn skills(&self) -> Result<Vec<Skill>> {
        self.get(&["skills"])
    }

    pub fn add_skill(&self, new: &NewSkill) -> Result<Skill> {
        self.post(&["skills"], new)
    }

    pub fn remove_skill(&self, name: &str) -> Result<Skill> {
        self.delete(&["skills", name])
    }

    pub fn switch_skill(&self, name: &str, toggle: &Toggle) -> Result<Switched> {
        self.post(&["skills", name, "switch"], toggle)
    }
}
