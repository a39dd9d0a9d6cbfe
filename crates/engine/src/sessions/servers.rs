//! Which of the user's MCP servers a session gets, and how it reaches each.

use std::{collections::BTreeMap, sync::LazyLock};

use agentboard_agents::{Agent, Servers};
use agentboard_journal::SessionRecord;
use agentboard_model::{Ability, Context, Error, McpDefinition, Relayed, Result, Switching};
use agentboard_os::{environment::Environment, socket};
use regex::Regex;

use super::Sessions;

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{(\w+)\}").expect("valid"));

/// All that a pooled server inherits. Anything more would be one session's, and reach the others.
const SHARED_VARIABLES: [&str; 7] = ["HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TMPDIR", "USER"];

impl Sessions {
    /// For each server that is declared. The session's own switch wins.
    pub(crate) fn switchings(&self, record: &SessionRecord) -> BTreeMap<String, Switching> {
        let settings = self.machine.settings();
        let switching = |(name, server): (&String, &McpDefinition)| {
            let own = record.switches.get(name).map(|on| (*on, "this session".into()));
            let group = settings.inherited(record.group.as_deref(), |it| it.mcp.contains(name).then_some(()));
            let project =
                record.project.as_ref().filter(|slug| self.projects.settings(slug).mcp.contains(name));
            let (on, source) = own
                .or(group.map(|(group, ())| (true, format!("the group {group}"))))
                .or(project.map(|slug| (true, format!("the project {slug}"))))
                .unwrap_or((server.everywhere, "the setting for all sessions".into()));
            (
                name.clone(),
                Switching { on, source, loaded: record.exit.is_none() && record.servers.contains(name) },
            )
        };
        settings.mcp.iter().filter(|(_, server)| server.require_usable().is_ok()).map(switching).collect()
    }

    /// Those that it would get if it were started now.
    pub(crate) fn due_servers(&self, record: &SessionRecord, agent: &Agent) -> Vec<String> {
        let takes_them = agent.can(Ability::BoardTools) && !record.reviews && record.pane.is_none();
        self.switchings(record)
            .into_iter()
            .filter(|(_, it)| takes_them && it.on)
            .map(|(name, _)| name)
            .collect()
    }

    /// With the session's variables filled in.
    pub(super) async fn servers(&self, names: &[String], environment: &Environment) -> Result<Servers> {
        let (settings, mut servers) = (self.machine.settings(), Servers::new());
        for (name, declared) in settings.mcp.iter().filter(|(name, _)| names.contains(name)) {
            let (mut definition, mut pool) = (filled_in(name, declared.clone(), environment)?, None);
            if definition.pool {
                let users = &self.machine.surroundings().await.environment;
                for (name, value) in
                    SHARED_VARIABLES.iter().filter_map(|it| Some((it, users.get(it)?.to_str()?)))
                {
                    definition.env.entry((*name).into()).or_insert(value.into());
                }
                // Sessions share a process only if they would start the very same.
                let key = agentboard_os::digest(format!(
                    "{:?}",
                    (&self.machine.home, &definition.command, &definition.env)
                ));
                let sockets =
                    socket::private_folder(&self.machine.home.sockets()).context("pool its servers")?;
                pool = Some(sockets.join(format!("{key:.16}.pool")));
            }
            servers.insert(name.clone(), Relayed { definition, pool });
        }
        Ok(servers)
    }
}

fn filled_in(name: &str, mut server: McpDefinition, environment: &Environment) -> Result<McpDefinition> {
    let McpDefinition { command, env, url, headers, .. } = &mut server;
    for text in command.iter_mut().chain(env.values_mut()).chain(url).chain(headers.values_mut()) {
        if let Some(unset) = VARIABLE.captures_iter(text).find(|it| environment.get(&it[1]).is_none()) {
            return Err(Error::refused(format!(
                "The MCP server {name} needs the variable {}, which is not set.",
                &unset[1]
            ))
            .hint("Set it in an environment file of the session's group, or switch the server off."));
        }
        let value =
            |found: &regex::Captures| environment.get(&found[1]).unwrap_or_default().display().to_string();
        *text = VARIABLE.replace_all(text, value).into_owned();
    }
    Ok(server)
}
