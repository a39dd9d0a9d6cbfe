//! Giving an agent the user's own MCP servers, for one launch. Where its CLI cannot take one as it is, and for
//! every command, it is told to run our relay.

use std::{collections::BTreeMap, path::PathBuf};

use agentboard_model::{Context, Relayed, Result};
use agentboard_os::{environment::Environment, files};
use serde_json::{Value, json};

use crate::{Agent, Launch};

pub type Servers = BTreeMap<String, Relayed>;

impl Launch<'_> {
    pub(crate) fn servers_folder(&self) -> PathBuf {
        self.folder.join("servers")
    }

    pub(crate) fn write_servers(&self) -> Result<()> {
        let write = |(name, server)| {
            files::create_private_dir(&self.servers_folder())?;
            files::write_private(&self.server_file(name), serde_json::to_vec::<Relayed>(server)?)
        };
        self.servers
            .iter()
            .map(|(name, server)| (name.as_str(), server))
            .try_for_each(write)
            .context("list its MCP servers")
    }

    fn server_file(&self, name: &str) -> PathBuf {
        self.servers_folder().join(format!("{name}.json"))
    }

    fn relay(&self, name: &str) -> (String, [String; 2]) {
        (self.binary.display().to_string(), ["relay".into(), self.server_file(name).display().to_string()])
    }

    /// Codex's arguments. Headers go by variables, which keeps them out of the list of processes.
    pub(crate) fn codex_servers(&self, environment: &mut Environment) -> Vec<String> {
        let mut arguments = Vec::new();
        for (number, (name, Relayed { definition, .. })) in self.servers.iter().enumerate() {
            let mut headers = toml::Table::new();
            for (header, value) in &definition.headers {
                let variable = format!("AGENTBOARD_MCP_SECRET_{number}_{}", headers.len());
                environment.set(&variable, value);
                headers.insert(header.clone(), variable.into());
            }
            let (program, args) = self.relay(name);
            let server = match (definition.url.clone(), args.to_vec()) {
                (Some(url), _) => toml::toml! { url = url env_http_headers = headers },
                (None, args) => toml::toml! { command = program args = args },
            };
            arguments.extend(["-c".into(), format!("mcp_servers.{name}={}", toml::Value::from(server))]);
        }
        arguments
    }
}

impl Agent {
    /// For the file of servers that its CLI is given.
    pub(crate) fn server_entries(&self, launch: &Launch) -> serde_json::Map<String, Value> {
        let registration = self.manifest().server.as_ref();
        let entry = |(name, Relayed { definition, .. }): (&String, &Relayed)| {
            let mut entry = Value::from(registration.map(|it| it.extra.clone()).unwrap_or_default());
            match definition.url.as_ref().zip(registration.and_then(|it| it.url_key.as_ref())) {
                Some((url, key)) => {
                    (entry["type"], entry[key]) = ("http".into(), json!(url));
                    entry["headers"] = json!(definition.headers);
                }
                None => {
                    let (program, args) = launch.relay(name);
                    (entry["command"], entry["args"]) = (json!(program), json!(args));
                }
            }
            (name.clone(), entry)
        };
        launch.servers.iter().map(entry).collect()
    }

    /// As ACP lists them. Only of a built-in agent do we know that it speaks HTTP.
    pub(crate) fn acp_servers(&self, launch: &Launch) -> Vec<Value> {
        let entry = |(name, Relayed { definition, .. }): (&String, &Relayed)| {
            let headers =
                definition.headers.iter().map(|(name, value)| json!({"name": name, "value": value}));
            match (definition.url.as_ref().filter(|_| self.is_built_in()), launch.relay(name)) {
                (Some(url), _) => {
                    json!({"type": "http", "name": name, "url": url, "headers": Value::from_iter(headers)})
                }
                (None, (program, args)) => json!({"name": name, "command": program, "args": args, "env": []}),
            }
        };
        launch.servers.iter().map(entry).collect()
    }
}
