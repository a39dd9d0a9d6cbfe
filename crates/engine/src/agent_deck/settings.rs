//! Agent Deck's tools, MCP servers, groups and accounts, as our settings.

use std::{collections::BTreeSet, path::Path};

use agentboard_agents::{Agent, is_built_in};
use agentboard_config::{Value, expand_tilde};
use agentboard_model::{McpDefinition, Result, SHELL, fields, group, text::slug};

use super::Importer;
use crate::equipment::declare;

impl Importer<'_> {
    pub fn tools(&mut self) -> Result<()> {
        let stored = self.stored;
        for tool in stored.keys(&["tools"]) {
            let name = slug(tool);
            let Some(line) = stored
                .text(&["tools", tool, "command"])
                .filter(|_| !name.is_empty() && name != SHELL && !is_built_in(&name))
            else {
                self.report
                    .left
                    .push(format!("The tool {tool}: it has no command, or the name of a built-in agent."));
                continue;
            };
            self.leave(
                &format!("Of the tool {tool}"),
                &["tools", tool],
                &["command", "env", "busy_patterns", "prompt_patterns"],
            );
            if self.machine.settings().agents.contains_key(&name) {
                continue;
            }
            // Agent Deck gives the line to a shell.
            let is_plain = |line: &str| !line.contains(['$', '`', '|', '&', ';', '<', '>', '*', '~', '=']);
            let words = shell_words::split(line).ok().filter(|_| is_plain(line));
            let command = words.unwrap_or(vec!["sh".into(), "-c".into(), line.into()]);
            let env = stored.pairs(&["tools", tool, "env"]);
            let values = [
                ("command", Some(Value::from_iter(command))),
                ("env", (!env.is_empty()).then(|| Value::from_iter(env))),
            ];
            self.machine.config.set(&["agents", &name], values)?;
            let patterns = |key| {
                let pattern = |it: &String| it.strip_prefix("re:").map_or(regex::escape(it), str::to_owned);
                let all: Vec<_> = stored
                    .texts(&["tools", tool, key])
                    .iter()
                    .map(pattern)
                    .filter(|it| regex::Regex::new(it).is_ok())
                    .collect();
                (!all.is_empty()).then(|| Value::from_iter(all))
            };
            let screen = [("working", patterns("busy_patterns")), ("idle", patterns("prompt_patterns"))];
            self.machine.config.set(&["agents", &name, "screen"], screen)?;
            self.report.agents.push(name);
        }
        Ok(())
    }

    pub fn servers(&mut self) -> Result<()> {
        let stored = self.stored;
        let is_on = |key| stored.get(&["mcp_pool", key]).and_then(toml::Value::as_bool) == Some(true);
        for given in stored.keys(&["mcps"]) {
            let is_listed = |key| stored.texts(&["mcp_pool", key]).iter().any(|it| it == given);
            let url = stored.text(&["mcps", given, "url"]).map(str::to_owned);
            let program =
                stored.text(&["mcps", given, "command"]).filter(|_| url.is_none()).map(str::to_owned);
            let server = McpDefinition {
                command: program
                    .iter()
                    .flat_map(|it| [vec![it.clone()], stored.texts(&["mcps", given, "args"])].concat())
                    .collect(),
                env: program.iter().flat_map(|_| stored.pairs(&["mcps", given, "env"])).collect(),
                headers: stored.pairs(&["mcps", given, "headers"]),
                pool: url.is_none()
                    && is_on("enabled")
                    && !is_listed("exclude_mcps")
                    && (is_on("pool_all") || is_listed("pool_mcps")),
                everywhere: false,
                url,
            };
            let name = fields::key("server", given).unwrap_or(slug(given));
            if stored.text(&["mcps", given, "transport"]) == Some("sse") {
                self.report.left.push(format!(
                    "The MCP server {given}: it speaks SSE, and only streamable HTTP is passed on."
                ));
            } else if let Some(own) = self.machine.settings().mcp.get(&name) {
                let differs = McpDefinition { pool: own.pool, everywhere: own.everywhere, ..server } != *own;
                self.report.left.extend(
                    differs.then(|| format!("The MCP server {given}: you have another of that name.")),
                );
            } else if let Err(error) = declare(self.machine, &name, server) {
                self.report.left.push(format!("The MCP server {given}: {}", error.message));
            } else {
                let taken = ["command", "args", "env", "url", "headers", "transport", "description"];
                self.leave(&format!("Of the MCP server {given}"), &["mcps", given], &taken);
                self.report.servers.push(name);
            }
        }
        Ok(())
    }

    pub fn groups(&mut self) -> Result<()> {
        let (stored, mut seen) = (self.stored, BTreeSet::new());
        let paths = stored.groups.iter().map(|it| it.path.as_str()).chain(stored.keys(&["groups"]));
        for (order, path) in (1..).zip(paths.filter(|path| seen.insert(*path))) {
            let Ok(name) = group::name(path) else {
                self.report.left.push(format!("The group `{path}`: that cannot be a name here."));
                continue;
            };
            self.leave(
                &format!("Of the group {path}"),
                &["groups", path],
                &["create", "default_path", "claude"],
            );
            self.leave(
                &format!("Of the group {path}"),
                &["groups", path, "claude"],
                &["config_dir", "env_file", "mcps"],
            );
            let row = stored.groups.iter().find(|it| it.path == path);
            let dir = row.map(|it| it.default_path.as_str()).filter(|dir| !dir.is_empty());
            let account = stored
                .text(&["groups", path, "claude", "config_dir"])
                .map(|dir| self.account("claude", dir, &name));
            let servers = self.known_servers(stored.texts(&["groups", path, "claude", "mcps"]));
            let (dir, account) =
                (dir.or(stored.text(&["groups", path, "default_path"])).map(expanded), account.transpose()?);
            // There a relative one is in each session's folder.
            let file = stored.text(&["groups", path, "claude", "env_file"]);
            let file = file.map(|it| Path::new(dir.as_deref().unwrap_or_default()).join(expanded(it)));
            if let Some((_, own)) = self.machine.settings().group(&name) {
                let lacks = [
                    ("folder", dir.is_some_and(|it| own.dir.as_deref() != Some(Path::new(&it)))),
                    ("account", account.is_some() && own.account != account),
                    ("environment file", file.is_some_and(|it| !own.env_files.contains(&it))),
                    ("MCP servers", servers.iter().any(|it| !own.mcp.contains(it))),
                ];
                let lacks: Vec<_> = lacks.into_iter().filter(|it| it.1).map(|it| it.0).collect();
                let note = || {
                    format!("Of the group {path}, as you have one of that name: its {}.", lacks.join(", "))
                };
                self.report.left.extend((!lacks.is_empty()).then(note));
                continue;
            }
            self.report.left.extend(file.iter().filter(|it| it.is_relative()).map(|it| {
                format!("Of the group {path}: where {} is. Its sessions do not start until you give the whole path.", it.display())
            }));
            let values = [
                ("order", Some(Value::from(order))),
                ("dir", dir.map(Value::from)),
                ("account", account.map(Value::from)),
                ("env_files", file.map(|it| Value::from_iter([it.display().to_string()]))),
                ("parallel", row.map(|it| it.max_concurrent).filter(|most| *most > 0).map(Value::from)),
                ("mcp", (!servers.is_empty()).then(|| Value::from_iter(servers))),
            ];
            self.machine.config.set(&["groups", &name], values)?;
            self.report.groups.push(name);
        }
        Ok(())
    }

    /// Under our names for them.
    pub fn known_servers(&self, names: Vec<String>) -> Vec<String> {
        let names = names.iter().map(|name| fields::key("server", name).unwrap_or(slug(name)));
        names.filter(|name| self.machine.settings().mcp.contains_key(name)).collect()
    }

    /// The id of the account with this folder, which is added if there is none.
    pub fn account(&mut self, agent: &str, dir: &str, wanted: &str) -> Result<String> {
        let (settings, dir) = (self.machine.settings(), expanded(dir));
        let folder =
            |it: &Agent| it.account_folder().unwrap_or(expand_tilde(Path::new(&format!("~/.{agent}"))));
        if let Some(known) = Agent::named(agent, &settings)
            .accounts(&settings)
            .into_iter()
            .find(|it| folder(it) == Path::new(&dir))
        {
            return Ok(known.account);
        }
        let is_free = |id: &String| {
            fields::key("account", id).is_ok() && id != "default" && Agent::find(id, &settings).is_err()
        };
        let numbered = (1..).map(|number| format!("{agent}-{number}"));
        let id = std::iter::once(slug(wanted)).chain(numbered).find(is_free).unwrap_or_default();
        self.machine
            .config
            .set(&["accounts", &id], [("agent", Some(agent.into())), ("dir", Some(dir.into()))])?;
        self.report.accounts.push(id.clone());
        Ok(id)
    }
}

fn expanded(path: &str) -> String {
    expand_tilde(Path::new(&path.replacen("${HOME}", "~", 1).replacen("$HOME", "~", 1))).display().to_string()
}
