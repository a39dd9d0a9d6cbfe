//! Declaring MCP servers, and switching them on and off.

use std::{collections::BTreeMap, sync::Arc};

use agentboard_config::Value;
use agentboard_journal::SessionRecord;
use agentboard_model::{
    Ability, Change, Error, McpDefinition, McpServer, Restart, Result, SessionId, Switched, Toggle, fields,
    group,
};

use super::List;
use crate::{Events, Machine, Projects, Runs, Sessions};

/// That of our own server.
const RESERVED: &str = "agentboard";

#[derive(Clone)]
pub struct McpServers {
    pub(crate) machine: Arc<Machine>,
    pub(crate) events: Events,
    pub(crate) projects: Projects,
    pub(crate) sessions: Sessions,
    pub(crate) runs: Runs,
}

impl McpServers {
    pub async fn list(&self, session: Option<&SessionId>) -> Result<Vec<McpServer>> {
        let mut switchings = match session {
            Some(id) => self.sessions.switchings(&self.sessions.record(id).await?),
            None => BTreeMap::new(),
        };
        let (settings, path) =
            (self.machine.settings(), self.machine.surroundings().await.environment.get("PATH"));
        let view = |(name, server): (&String, &McpDefinition)| {
            let (projects, groups) = List::Mcp.holders(&settings, name);
            // A relative path or a variable is only known in a session.
            let is_missing = |program: &&String| {
                !program.contains("${")
                    && !program.starts_with('.')
                    && which::which_in(program, path, "/").is_err()
            };
            let missing =
                server.command.first().filter(is_missing).map(|it| format!("`{it}` is not installed."));
            McpServer {
                name: name.clone(),
                command: server.command.clone(),
                url: server.url.clone(),
                variables: server.env.keys().cloned().collect(),
                headers: server.headers.keys().cloned().collect(),
                pool: server.pool,
                everywhere: server.everywhere,
                projects,
                groups,
                problem: server.require_usable().err().map(|error| error.message).or(missing),
                session: switchings.remove(name),
            }
        };
        Ok(settings.mcp.iter().map(view).collect())
    }

    /// One of that name is replaced, and stays on where it was.
    pub async fn declare(&self, name: &str, server: McpDefinition) -> Result<McpServer> {
        let name = self.name(name).or_else(|_| fields::key("server", name))?;
        declare(&self.machine, &name, server)?;
        self.events.announce(Change::Settings).await;
        self.get(&name).await
    }

    pub async fn remove(&self, name: &str) -> Result<McpServer> {
        let server = self.get(name).await?;
        List::Mcp.strike_off(&self.machine, &server.name)?;
        self.sessions.amend_all(|record| _ = record.switches.remove(&server.name)).await?;
        self.machine.config.set(&["mcp"], [(&*server.name, None)])?;
        self.events.announce(Change::Settings).await;
        Ok(server)
    }

    pub async fn switch(&self, name: &str, switch: Toggle) -> Result<Switched> {
        let (name, mut switched) = (self.name(name)?, Switched::default());
        let is_listed = List::Mcp.switch(&self.machine, &self.projects, &name, &switch)?;
        if let Some(id) = &switch.session {
            let record = self.sessions.record(id).await?;
            let agent = self.sessions.agent_of(&record).await?;
            if !agent.can(Ability::BoardTools) || record.pane.is_some() {
                return Err(Error::refused(format!(
                    "We have no way to give this session of {} a server.",
                    agent.label()
                ))
                .hint("Add it in that program's own settings."));
            }
            self.sessions.amend(id, |record| _ = record.switches.insert(name.clone(), switch.on)).await?;
        } else if !is_listed {
            self.machine.config.set(&["mcp", &name], [("everywhere", switch.on.then(|| true.into()))])?;
        }
        if !switch.on && switch.session.is_none() {
            switched.notes.extend(self.get(&name).await.map(|server| still_on(&server, &switch))?);
        }
        self.events.announce(Change::Settings).await;
        let is_meant = |record: &SessionRecord| switch.session.as_ref().is_none_or(|id| *id == record.id);
        for record in self.sessions.live().await?.into_iter().filter(|it| it.exit.is_none() && is_meant(it)) {
            let agent = self.sessions.agent_of(&record).await?;
            if self.sessions.due_servers(&record, &agent).contains(&name) == record.servers.contains(&name) {
                continue;
            }
            // A restart must cost neither a turn, a draft nor a conversation.
            let now = self.sessions.current(&record.id).await?;
            let is_free = now.record.at_rest && !now.has_draft() && !now.record.heard.background_commands;
            let would_forget = now.record.heard.cannot_resume && now.record.heard.prompted;
            if !(switch.restart && is_free && agent.can(Ability::Resume)) || would_forget {
                switched.behind.push(record.id);
            } else if let Err(error) = self.runs.restart_session(&record.id, Restart::default()).await {
                switched.notes.push(format!("{}: {error}", record.id));
                switched.behind.push(record.id);
            } else {
                switched.restarted.push(record.id);
            }
        }
        Ok(switched)
    }

    async fn get(&self, name: &str) -> Result<McpServer> {
        let name = self.name(name)?;
        self.list(None).await?.into_iter().find(|it| it.name == name).ok_or_else(|| unknown(&name))
    }

    fn name(&self, given: &str) -> Result<String> {
        let known = self.machine.settings().mcp.keys().find(|it| it.eq_ignore_ascii_case(given)).cloned();
        known.ok_or_else(|| unknown(given))
    }
}

/// What keeps it on where it has just been switched off.
fn still_on(server: &McpServer, switch: &Toggle) -> Option<String> {
    let is_everywhere = switch.project.is_none() && switch.group.is_none();
    let covers = |outer: &&String| {
        is_everywhere || switch.group.as_ref().is_some_and(|it| group::beneath(it, outer).is_some())
    };
    let places = (server.everywhere.then(|| "everywhere".to_owned()).into_iter())
        .chain(server.groups.iter().filter(covers).map(|name| format!("in the group {name}")))
        .chain(server.projects.iter().filter(|_| is_everywhere).map(|slug| format!("in the project {slug}")));
    Some(format!(
        "{} stays on, as it is on {}.",
        server.name,
        places.reduce(|all, place| format!("{all} and {place}"))?
    ))
}

pub fn declare(machine: &Machine, name: &str, server: McpDefinition) -> Result<()> {
    if name == RESERVED {
        return Err(Error::usage("agentboard's own server has that name.").hint("Give another."));
    }
    server.require_usable()?;
    let table = |pairs: BTreeMap<String, String>| (!pairs.is_empty()).then(|| Value::from_iter(pairs));
    let values = [
        ("command", (!server.command.is_empty()).then(|| Value::from_iter(server.command))),
        ("env", table(server.env)),
        ("url", server.url.map(Value::from)),
        ("headers", table(server.headers)),
        ("pool", server.pool.then(|| true.into())),
    ];
    let everywhere = server.everywhere.then(|| ("everywhere", Some(true.into())));
    machine.config.set(&["mcp", name], values.into_iter().chain(everywhere))
}

fn unknown(name: &str) -> Error {
    Error::not_found(format!("There is no MCP server `{name:.60}`."))
        .hint("`agentboard mcp list` shows them.")
}
