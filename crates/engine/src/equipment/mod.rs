//! The user's own MCP servers and skills. Each is declared once, and named in the lists of projects and groups.

mod links;
mod servers;
mod skills;

use agentboard_config::Settings;
use agentboard_model::{Error, Result, Toggle, group};
pub use servers::McpServers;
pub(crate) use servers::declare;
pub use skills::Skills;

use crate::{Machine, Projects};

#[derive(Clone, Copy)]
enum List {
    Mcp,
    Skills,
}

impl List {
    /// The projects and the groups that have this name on it.
    fn holders(self, settings: &Settings, name: &String) -> (Vec<String>, Vec<String>) {
        let has = |mcp: &Vec<String>, skills: &Vec<String>| match self {
            Self::Mcp => mcp.contains(name),
            Self::Skills => skills.contains(name),
        };
        let projects = settings.projects.iter().filter(|(_, it)| has(&it.mcp, &it.skills));
        let groups = settings.groups.iter().filter(|(_, it)| has(&it.mcp, &it.skills));
        (projects.map(|it| it.0.clone()).collect(), groups.map(|it| it.0.clone()).collect())
    }

    /// Returns false if the switch names neither a project nor a group.
    fn switch(self, machine: &Machine, projects: &Projects, name: &str, switch: &Toggle) -> Result<bool> {
        let (table, owner) = match (&switch.project, &switch.group, &switch.session) {
            (Some(project), None, None) => ("projects", projects.find(project)?.slug),
            (None, Some(name), None) => ("groups", machine.settings().group_name(&group::name(name)?)),
            (None, None, _) => return Ok(false),
            _ => return Err(Error::usage("That names several places.").hint("Toggle it in one at a time.")),
        };
        self.change(machine, [table, &owner], name, switch.on).map(|()| true)
    }

    fn strike_off(self, machine: &Machine, name: &String) -> Result<()> {
        let (projects, groups) = self.holders(&machine.settings(), name);
        let tables = projects.iter().map(|it| ["projects", it]).chain(groups.iter().map(|it| ["groups", it]));
        tables.into_iter().try_for_each(|table| self.change(machine, table, name, false))
    }

    fn change(self, machine: &Machine, table: [&str; 2], name: &str, on: bool) -> Result<()> {
        let key = match self {
            Self::Mcp => "mcp",
            Self::Skills => "skills",
        };
        let names = [name.to_owned()];
        let (add, remove): (&[_], &[_]) = if on { (&names, &[]) } else { (&[], &names) };
        machine.config.change_list(&table, key, add, remove)
    }
}
